"""Reads a message line by line, without knowing the game: what its writer typed, quoted or struck out."""

from turnledger.domain.orders.posts.headers import Header, is_end, read_header
from turnledger.domain.orders.posts.lines import read_post
from turnledger.domain.orders.posts.markup import strip_markup
from turnledger.domain.orders.posts.model import LineFate, PostLine, Wrapping
from turnledger.domain.orders.posts.tags import split_lines

__all__ = [
    "Header",
    "LineFate",
    "PostLine",
    "Wrapping",
    "is_end",
    "read_header",
    "read_post",
    "split_lines",
    "strip_markup",
]

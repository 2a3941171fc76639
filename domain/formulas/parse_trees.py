"""Parse trees of formulas. A front may cache them, so that the next command does not have to build the parser."""

from contextvars import ContextVar
from typing import Protocol

from msgspec import Struct

TOKEN = ""


class ParseTree(Struct, array_like=True):
    """A syntax tree that holds positions in a formula and none of its text. A word or sign has the kind `TOKEN`."""

    kind: str
    start: int
    end: int
    children: list["ParseTree"]


class ParseCache(Protocol):
    """Parse trees by a hash of the grammar and the formula, so that none can be out of date."""

    def get(self, key: bytes) -> ParseTree | None: ...

    def put(self, key: bytes, tree: ParseTree) -> None: ...


parse_cache: ContextVar[ParseCache | None] = ContextVar("parse_cache", default=None)

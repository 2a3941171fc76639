"""A line of a message, and the fates that it can have."""

from enum import StrEnum
from typing import Literal, TypeAlias

from msgspec import Struct

Wrapping: TypeAlias = Literal["", "hard", "flowed"]
"""How a mail program broke long lines: not at all, at a fixed width, or leaving a space at each break (RFC 3676)."""


class LineFate(StrEnum):
    """What a line is, as far as its form shows. Only `TEXT` can become an order or a story."""

    TEXT = "text"
    """The writer's own words."""
    QUOTED = "quoted"
    """Marked as a quotation, with `>`, a tag or a quote box."""
    EARLIER = "earlier"
    """Under a reply header or an attribution. It is probably an earlier message, but nothing marks where that ends."""
    STRUCK = "struck"
    UNTICKED = "unticked"
    COMMENT = "comment"
    CHATTER = "chatter"
    """A signature, or a line that a mail or forum program wrote."""
    UNSURE = "unsure"
    """Behind Discord's `>>>`, which quotes up to the end of a message that a paste may not show."""


class PostLine(Struct):
    """A line that is not blank, or one part of it: a list item, or words that were quoted or struck out.

    `text` has no markup and no bullet, but still has its trailing comment. `typed` has lost only its tags.
    """

    number: int
    text: str
    typed: str
    fate: LineFate = LineFate.TEXT
    indent: int = 0
    bulleted: bool = False
    after_blank: bool = False
    wrapped: bool = False
    """Whether the line above was too long to take this one's first word, at the width where mail programs wrap."""
    soft_break: bool = False
    """Whether a flowed mail says that this line continues the one before."""
    forwarded: bool = False
    boxes: tuple[int, ...] = ()
    """The lists, spoilers and code fences that hold the line, from the outermost."""
    problem: str = ""
    """Why the line cannot be trusted, such as a `[quote]` that is never closed."""
    has_unclosed_tag: bool = False
    """Whether it opens a quote, strike or comment that is never closed, and which may so cover the lines below."""

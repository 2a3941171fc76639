"""What a report says, apart from any format. Every `str` in here is untrusted, and stays text when written.

Only `Quote` and `Code` keep line breaks. Elsewhere a break becomes a space, so no name can forge a line.
"""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from turnledger.domain.display import Cell
from turnledger.domain.hints import Hint


class Strong(Struct, frozen=True):
    """Words that stand out."""

    text: str


class Mono(Struct, frozen=True):
    """An id, a hash or a command."""

    text: str


class Link(Struct, frozen=True):
    """Words that lead to the heading or item with this anchor. Plain text if the document has none."""

    text: str
    anchor: str


Span = str | Strong | Mono | Link | Hint
Inline = str | tuple[Span, ...]


class Heading(Struct, frozen=True):
    """The start of a section. Level 1 is the document's title."""

    text: Inline
    level: int = 2
    anchor: str = ""


class Paragraph(Struct, frozen=True):
    """Running text."""

    text: Inline


class Item(Struct, frozen=True):
    """A bullet with lines under it, or one that can be linked to."""

    text: Inline
    details: Sequence[Inline] = ()
    anchor: str = ""


class Bullets(Struct, frozen=True):
    """A list. One with no items is left out."""

    items: Sequence[Inline | Item]


class Table(Struct, frozen=True):
    """Rows under column names. If every name is empty there is no header."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]


class Quote(Struct, frozen=True):
    """Somebody's own words, with their line breaks."""

    text: str
    by: str = ""


class Code(Struct, frozen=True):
    """Text to be copied exactly."""

    text: str


class Fold(Struct, frozen=True):
    """Blocks that start hidden, in the formats that can hide them."""

    summary: Inline
    blocks: Sequence["Block"]


class Figure(Struct, frozen=True):
    """A picture, shown only in HTML. `svg` is trusted markup and must come from `pictures`.

    `narrow` is the same picture drawn for a phone, if it can be.
    """

    svg: str
    alt: str
    narrow: str = ""


class Slides(Struct, frozen=True):
    """(label, svg) frames under a slider that starts at the last. Shown only in HTML, like a `Figure`."""

    frames: Sequence[tuple[str, str]]
    alt: str


class Contents(Struct, frozen=True):
    """A list of the document's headings."""


Block = Heading | Paragraph | Bullets | Table | Quote | Code | Fold | Figure | Slides | Contents


class Document(Struct, frozen=True):
    """A report, audit, diff, status or chronicle. An empty title is left out."""

    title: str
    blocks: Sequence[Block]


def section(title: str, blocks: Iterable[Block], level: int = 2) -> list[Block]:
    """A heading and its blocks, or nothing if they are all empty."""
    filled = list(filter(_has_content, blocks))
    return [Heading(title, level), *filled] if filled else []


def _has_content(block: Block) -> bool:
    if isinstance(block, Fold):
        return any(map(_has_content, block.blocks))
    return bool(block.items if isinstance(block, Bullets) else block.rows if isinstance(block, Table) else True)


def spans(text: Inline) -> tuple[Span, ...]:
    """Inline text in its long form."""
    return (text,) if isinstance(text, str) else text


def code_spans(text: str) -> list[Span]:
    """Text of our own, with what is between backticks as code."""
    return [Mono(part) if place % 2 else part for place, part in enumerate(text.split("`"))]


def words(span: Span) -> str:
    """The text of one span."""
    return span if isinstance(span, str) else span.text


def plain(text: Inline) -> str:
    """Inline text without its emphasis and links."""
    return "".join(map(words, spans(text)))


def items(bullets: Bullets) -> list[Item]:
    """A list's items in their long form."""
    return [item if isinstance(item, Item) else Item(item) for item in bullets.items]


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    """Every block in reading order, those in folds included."""
    for block in blocks:
        yield block
        if isinstance(block, Fold):
            yield from walk(block.blocks)

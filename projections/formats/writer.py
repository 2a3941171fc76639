"""What all formats share: the walk through a document. A format says how each piece is spelled."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec.structs import replace

from turnledger.projections import document as doc
from turnledger.projections.formats.characters import clean, one_line


def anchor_id(anchor: str) -> str:
    """The anchor as an element id that is safe in every format. Different anchors get different ids."""
    return "at-" + re.sub(r"[^A-Za-z0-9/-]", lambda found: f"_{ord(found[0]):x}_", anchor).replace("/", ".")


def with_edges(text: str, mark: str) -> str:
    """The text between two marks, its outer spaces left outside, where Markdown needs them."""
    core = text.strip()
    return text.replace(core, f"{mark}{core}{mark}", 1) if core else text


class Writer(ABC):
    """Writes one document. The methods for spans take clean text and must escape it."""

    has_links = False

    def __init__(self, document: doc.Document) -> None:
        self.title = one_line(document.title).strip()
        blocks = list(document.blocks)
        if self.has_links and any(isinstance(block, doc.Contents) for block in doc.walk(blocks)):
            for place, block in enumerate(blocks):
                if isinstance(block, doc.Heading) and not block.anchor:
                    blocks[place] = replace(block, anchor=f"section/{place}")
        self.headings = [block for block in blocks if isinstance(block, doc.Heading)]
        self.body: list[doc.Block] = [doc.Heading(self.title, 1), *blocks]
        self.anchors = set(_anchors(blocks)) - {""} if self.has_links else set()

    def length(self, text: str) -> int:
        """Characters as the target counts them. In a browser an emoji is two."""
        return len(text.encode("utf-16-le")) // 2

    def whole(self) -> str:
        """The document in one piece."""
        text = self.blocks(self.body)
        return text and text + "\n"

    def blocks(self, blocks: Sequence[doc.Block]) -> str:
        """Blocks one after another. Those with nothing to show leave no gap."""
        pieces: list[str] = []
        last: doc.Block | None = None
        for block in blocks:
            if text := self.block(block):
                pieces += [text] if last is None else [self.gap(last, block), text]
                last = block
        return "".join(pieces)

    def gap(self, before: doc.Block, after: doc.Block) -> str:
        """What stands between two blocks."""
        return "\n\n"

    def block(self, block: doc.Block) -> str:
        """One block, or nothing if it has nothing to show."""
        match block:
            case doc.Heading(text, level, anchor) if one_line(doc.plain(text)).strip():
                return self.heading(text, min(max(level, 1), 6), anchor)
            case doc.Paragraph(text) if written := self.inline(text):
                return self.paragraph(written)
            case doc.Bullets() if block.items:
                return self.bullets(doc.items(block))
            case doc.Table(columns, rows) if columns or any(rows):
                return self.table(block)
            case doc.Quote(text, by) if text := clean(text).strip():
                lines = [self.inline(line) for line in text.split("\n")]
                return self.quote(lines, self.inline(f"— {by}") if by else "")
            case doc.Code(text) if text.strip():
                return self.code(clean(text).removesuffix("\n"))
            case doc.Fold(summary, blocks) if body := self.blocks(blocks):
                return self.fold(one_line(doc.plain(summary)).strip() or "More", body)
            case doc.Contents() if self.headings:
                return self.contents()
        return ""

    def inline(self, text: doc.Inline) -> str:
        """Inline text as one escaped line."""
        if isinstance(text, str):
            return self.escape(one_line(text).strip())
        # Neighbours of one style are joined first, or two harmless halves could meet as markup.
        runs = [
            (style, "".join(one_line(doc.words(span)) for span in run))
            for style, run in groupby((span for span in text if one_line(doc.words(span))), self._style)
        ]
        while runs and not runs[0][1].strip():
            del runs[0]
        while runs and not runs[-1][1].strip():
            del runs[-1]
        pieces = []
        for place, ((kind, anchor), words) in enumerate(runs):
            words = words.lstrip() if place == 0 else words
            words = words.rstrip() if place == len(runs) - 1 else words
            if kind is doc.Link:
                pieces.append(self.link(words, anchor_id(anchor)))
            elif kind is doc.Strong:
                pieces.append(self.strong(words))
            else:
                pieces.append(self.mono(words) if kind is doc.Mono else self.escape(words))
        return "".join(pieces)

    def _style(self, span: doc.Span) -> tuple[type, str]:
        if isinstance(span, doc.Link):
            return (doc.Link, span.anchor) if span.anchor in self.anchors else (str, "")
        return type(span), ""

    def link(self, text: str, target: str) -> str:
        return self.escape(text)

    def mono(self, text: str) -> str:
        return self.escape(text)

    def paragraph(self, written: str) -> str:
        return written

    def fold(self, summary: str, body: str) -> str:
        return f"{self.strong(summary)}\n{body}"

    def chapters(self) -> list[doc.Heading]:
        """The headings of the highest level in use."""
        top = min(heading.level for heading in self.headings)
        return [heading for heading in self.headings if heading.level == top]

    def contents_list(self) -> doc.Bullets:
        """The table of contents as an ordinary list."""
        return doc.Bullets([(doc.Link(doc.plain(each.text), each.anchor),) for each in self.chapters()])

    def contents(self) -> str:
        return self.block(self.contents_list())

    @abstractmethod
    def escape(self, text: str) -> str: ...

    @abstractmethod
    def strong(self, text: str) -> str: ...

    @abstractmethod
    def heading(self, text: doc.Inline, level: int, anchor: str) -> str: ...

    @abstractmethod
    def bullets(self, items: list[doc.Item]) -> str: ...

    @abstractmethod
    def table(self, table: doc.Table) -> str: ...

    @abstractmethod
    def quote(self, lines: list[str], by: str) -> str:
        """`lines` and `by` are escaped already."""

    @abstractmethod
    def code(self, text: str) -> str: ...

    def marked_lines(self, items: list[doc.Item], outer: str, inner: str) -> str:
        """A list for the formats that start each line with a mark."""
        lines = []
        for item in items:
            lines.append(outer + self.target(item.anchor) + self.inline(item.text))
            lines += [inner + line for line in map(self.inline, item.details) if line]
        return "\n".join(lines)

    def target(self, anchor: str) -> str:
        """An empty element for links to land on."""
        return f'<span id="{anchor_id(anchor)}"></span>' if anchor in self.anchors else ""


def _anchors(blocks: Sequence[doc.Block]) -> Iterable[str]:
    for block in doc.walk(blocks):
        if isinstance(block, doc.Heading):
            yield block.anchor
        elif isinstance(block, doc.Bullets):
            yield from (item.anchor for item in block.items if isinstance(item, doc.Item))

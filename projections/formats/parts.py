"""Splits a document into posts. It cuts the model and writes each piece anew, so markup is never cut."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from turnledger.domain.errors import Refusal
from turnledger.domain.hints import Hint
from turnledger.projections import document as doc
from turnledger.projections.formats.cells import grid
from turnledger.projections.formats.writer import Writer

SMALLEST_LIMIT = 100
_SAMPLE = "x" * 40

Fits = Callable[[Sequence[doc.Block]], bool]


def split(writer: Writer, limit: int) -> list[str]:
    """The writer's document in parts of at most `limit` characters."""
    if limit < SMALLEST_LIMIT:
        raise Refusal(f"A limit of {limit} characters leaves no room for markup.", f"Give {SMALLEST_LIMIT} or more.")

    def fits(blocks: Sequence[doc.Block]) -> bool:
        return writer.length(writer.blocks(blocks) + "\n") <= limit

    parts = map(writer.blocks, _Splitter(writer).pack(writer.body, fits))
    return [part + "\n" for part in parts if part.strip()]


class _Splitter:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer

    def pack(self, blocks: Sequence[doc.Block], fits: Fits) -> Iterator[list[doc.Block]]:
        """Runs of blocks that fit. A block is cut only if it is too long for a part of its own."""
        pieces: list[doc.Block] = []
        headings: list[doc.Block] = []
        for block in filter(self.writer.block, blocks):
            if isinstance(block, doc.Heading):
                pieces += self.cut(block, fits)
                headings = [*headings[-2:], block]
            else:
                pieces += self.cut(block, _with_headings(headings, fits))
                headings = []
        start = 0
        while start < len(pieces):
            end = max(_furthest_fit(start, len(pieces), lambda a, b: fits(pieces[a:b])), start + 1)
            # A heading goes with what follows it.
            kept = end
            while start < kept < len(pieces) and isinstance(pieces[kept - 1], doc.Heading):
                kept -= 1
            end = kept if kept > start else end
            yield pieces[start:end]
            start = end

    def cut(self, block: doc.Block, fits: Fits) -> Iterator[doc.Block]:
        """The block in pieces that each fit. What cannot fit in its own form takes a simpler one."""
        if fits([block]):
            yield block
            return
        match block:
            case doc.Contents():
                yield from self.cut(self.writer.contents_list(), fits)
            case doc.Heading(text):
                yield from self.cut(doc.Paragraph((doc.Strong(doc.plain(text)),)), fits)
            case doc.Paragraph(text):
                yield from self._words(doc.plain(text), lambda a, b: doc.Paragraph(_slice(text, a, b)), fits)
            case doc.Quote(said, by) if not by or _leaves_room([doc.Quote(_SAMPLE, by)], fits):
                yield from self._words(said, lambda a, b: doc.Quote(said[a:b], by), fits)
            case doc.Quote(_, by):
                yield from self._each([replace(block, by=""), doc.Paragraph(f"— {by}")], fits)
            case doc.Code(code):
                yield from self._words(code, lambda a, b: doc.Code(code[a:b]), fits)
            case doc.Bullets():
                items = doc.items(block)
                yield from self._rows(
                    len(items), lambda a, b: doc.Bullets(items[a:b]), lambda at: _without_nesting(items[at]), fits
                )
            case doc.Table(_, rows) if rows:
                yield from self._rows(
                    len(rows),
                    lambda a, b: replace(block, rows=rows[a:b]),
                    lambda at: [_row_as_list(replace(block, rows=[rows[at]]))],
                    fits,
                )
            case doc.Table(columns):
                yield from self.cut(doc.Bullets(columns), fits)
            case doc.Fold(summary, blocks) if _leaves_room([doc.Fold(summary, [doc.Paragraph(_SAMPLE)])], fits):
                for part in self.pack(blocks, lambda inner: fits([doc.Fold(summary, inner)])):
                    folded = doc.Fold(summary, part)
                    yield from [folded] if fits([folded]) else self._each(part, fits)
            case doc.Fold(summary, blocks):
                yield from self._each([doc.Paragraph((doc.Strong(doc.plain(summary)),)), *blocks], fits)

    def _each(self, blocks: Sequence[doc.Block], fits: Fits) -> Iterator[doc.Block]:
        for block in blocks:
            yield from self.cut(block, fits)

    def _rows(
        self, count: int, piece: Callable[[int, int], doc.Block], simpler: Callable[[int], list[doc.Block]], fits: Fits
    ) -> Iterator[doc.Block]:
        start = 0
        while start < count:
            end = _furthest_fit(start, count, lambda a, b: fits([piece(a, b)]))
            yield from [piece(start, end)] if end > start else self._each(simpler(start), fits)
            start = max(end, start + 1)

    def _words(self, text: str, piece: Callable[[int, int], doc.Block], fits: Fits) -> Iterator[doc.Block]:
        start = 0
        while start < len(text):
            end = _furthest_fit(start, len(text), lambda a, b: fits([piece(a, b)]))
            if end == start:
                end += 1
                yield doc.Paragraph(text[start])
            else:
                if end < len(text):
                    # Escaping can make a shorter piece longer, so the better place is measured too.
                    better = _break_point(text, start, end)
                    end = better if fits([piece(start, better)]) else end
                yield piece(start, end)
            start = end


def _leaves_room(sample: Sequence[doc.Block], fits: Fits) -> bool:
    """Whether a frame that every piece repeats takes no more than half of a part."""
    return fits([*sample, *sample])


def _with_headings(headings: Sequence[doc.Block], fits: Fits) -> Fits:
    """Leaves room for the headings above a block, unless they would crowd it out."""
    if not headings or not _leaves_room([*headings, doc.Paragraph(_SAMPLE)], fits):
        return fits
    return lambda blocks: fits([*headings, *blocks])


def _furthest_fit(start: int, stop: int, fits: Callable[[int, int], bool]) -> int:
    """The furthest end that fits, or `start`. Steps double, so the cost follows the part, not the whole."""
    good, step = start, 1
    while good + step <= stop and fits(start, good + step):
        good, step = good + step, step * 2
    ends = range(good + 1, min(good + step, stop + 1))
    return good + bisect_right(ends, False, key=lambda end: not fits(start, end))


def _break_point(text: str, start: int, end: int) -> int:
    """The end of the last line, or else sentence, or else word, in the second half of a stretch."""
    for mark in ("\n", ". ", "。", " "):
        if (found := text.rfind(mark, (start + end) // 2, end)) >= 0:
            return found + len(mark)
    return end


def _slice(text: doc.Inline, start: int, end: int) -> doc.Inline:
    kept: list[doc.Span] = []
    for span in doc.spans(text):
        words = doc.words(span)
        if part := words[max(start, 0) : max(end, 0)]:
            kept.append(part if isinstance(span, str | Hint) else replace(span, text=part))
        start, end = start - len(words), end - len(words)
    return tuple(kept)


def _without_nesting(item: doc.Item) -> list[doc.Block]:
    if item.details:
        return [doc.Bullets([replace(item, details=())]), doc.Bullets(item.details)]
    return [doc.Paragraph(item.text)]


def _row_as_list(table: doc.Table) -> doc.Block:
    """A table of one row as a list of its cells."""
    header, (row,), _ = grid(table)
    names = header or [""] * len(row)
    return doc.Bullets([f"{name}: {cell}" if name else cell for name, cell in zip(names, row, strict=True)])

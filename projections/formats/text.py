"""Plain text, for the terminal and for mail. Lines are never wrapped, so they can be searched and copied."""

from turnledger.projections import document as doc
from turnledger.projections.formats.cells import aligned
from turnledger.projections.formats.characters import one_line, width
from turnledger.projections.formats.writer import Writer

_LINE = 79


class TextWriter(Writer):
    """Text with no styles."""

    def gap(self, before: doc.Block, after: doc.Block) -> str:
        if isinstance(after, doc.Heading):
            return "\n\n"
        prose = [doc.plain(block.text) for block in (before, after) if isinstance(block, doc.Paragraph)]
        if len(prose) == 2 and max(map(len, prose)) > _LINE:
            return "\n\n"
        apart = (doc.Quote, doc.Table, doc.Fold, doc.Code, doc.Contents)
        if isinstance(before, doc.Heading) or not (isinstance(before, apart) or isinstance(after, apart)):
            return "\n"
        return "\n\n"

    def escape(self, text: str) -> str:
        return text

    def strong(self, text: str) -> str:
        return text

    def heading(self, text: doc.Inline, level: int, anchor: str) -> str:
        line = one_line(doc.plain(text)).strip()
        return line if level > 2 else f"{line}\n{'=-'[level - 1] * min(width(line), _LINE)}"

    def bullets(self, items: list[doc.Item]) -> str:
        return self.marked_lines(items, "- ", "    ")

    def table(self, table: doc.Table) -> str:
        return "\n".join(aligned(table))

    def quote(self, lines: list[str], by: str) -> str:
        return "\n".join([*(f"> {line}".rstrip() for line in lines), *([f"  {by}"] if by else [])])

    def code(self, text: str) -> str:
        return text


class ColourTextWriter(TextWriter):
    """The same text with ANSI styles, from the colours that suit light and dark terminals alike."""

    def strong(self, text: str) -> str:
        return _styled("1", text)

    def mono(self, text: str) -> str:
        return _styled("36", text)

    def heading(self, text: doc.Inline, level: int, anchor: str) -> str:
        line, *rule = super().heading(text, level, anchor).split("\n")
        return "\n".join([_styled("1", line), *(_styled("2", each) for each in rule)])

    def table(self, table: doc.Table) -> str:
        lines = aligned(table)
        if len(lines) > len(table.rows):
            lines[:2] = _styled("1", lines[0]), _styled("2", lines[1])
        return "\n".join(lines)


def _styled(code: str, text: str) -> str:
    return f"\x1b[{code}m{text}\x1b[0m"

"""MediaWiki markup."""

import re

from turnledger.projections import document as doc
from turnledger.projections.formats.cells import grid
from turnledger.projections.formats.writer import Writer

# Each match is one character to write as an entity. The space is that of a magic link, such as `RFC 1`.
_MARKUP = re.compile(
    r"""["'&<=>\[\]{};|]|^[!#*:]|^-(?=-)|_(?=_)|~(?=~)|!(?=!)|:(?=[^\s\d])|(?:(?<=ISBN)|(?<=PMID)|(?<=RFC))\s"""
)


class Wiki(Writer):
    """A wiki page."""

    has_links = True

    def escape(self, text: str) -> str:
        return _MARKUP.sub(_entity, text)

    def strong(self, text: str) -> str:
        return f"'''{self.escape(text)}'''"

    def mono(self, text: str) -> str:
        return f"<code>{self.escape(text)}</code>"

    def link(self, text: str, target: str) -> str:
        return f"[[#{target}|{self.escape(text)}]]"

    def heading(self, text: doc.Inline, level: int, anchor: str) -> str:
        return f"{'=' * level} {self.target(anchor)}{self.inline(text)} {'=' * level}"

    def contents(self) -> str:
        return "__TOC__"

    def bullets(self, items: list[doc.Item]) -> str:
        return self.marked_lines(items, "* ", "** ")

    def table(self, table: doc.Table) -> str:
        header, rows, right = grid(table)
        starts = ['style="text-align:right" | ' if each else "" for each in right]

        def line(mark: str, row: list[str]) -> str:
            cells = (start + self.escape(cell) for start, cell in zip(starts, row, strict=True))
            return f"|-\n{mark} " + f" {mark * 2} ".join(cells)

        top = [line("!", header)] if header else []
        return "\n".join(['{| class="wikitable"', *top, *(line("|", row) for row in rows), "|}"])

    def quote(self, lines: list[str], by: str) -> str:
        return f"<blockquote>{'<br>'.join([*lines, by] if by else lines)}</blockquote>"

    def code(self, text: str) -> str:
        # Tildes become a signature when the page is saved, even here.
        return f"<pre>\n{re.sub('[&<>~_]', _entity, text)}</pre>"

    def fold(self, summary: str, body: str) -> str:
        return (
            f'<div class="mw-collapsible mw-collapsed">\n{self.strong(summary)}\n'
            f'<div class="mw-collapsible-content">\n{body}\n</div></div>'
        )


def _entity(found: re.Match[str]) -> str:
    return f"&#{ord(found[0])};"

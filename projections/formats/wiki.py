"""MediaWiki markup."""

import re

from turnledger.projections import document as doc
from turnledger.projections.formats.cells import grid
from turnledger.projections.formats.writer import Writer

# Each match is one character to write as an entity. What is harmless where it stands is left, to be read as it is.
_MARKUP = re.compile(
    r"""[&<>\[\]{}|]
    | (?<![^'])' | '(?![^'])            # Beside another, or at an edge, where it could meet those of bold.
    | (?<![ ])= | =(?![ ])
    | [_＿](?=[_＿]) | ~(?=~) | !(?=!)  # Japanese wikis also take wide underscores for __TOC__ and its like.
    | (?<=[^\W\d]):(?=\S) | :(?=//)     # A link needs no slashes: tel:1 is one.
    | R(?=FC\s) | P(?=MID\s) | I(?=SBN\s)  # A magic link. Its space may be an entity, so a letter has to be.
    """,
    re.VERBOSE,
)
_STARTS_BLOCK = re.compile(r"^[#*:;]|^-(?=-)")
# Even in <pre>, tildes become a signature on saving, a wiki with language variants acts on -{ }-,
# and a space that French would not break becomes a no-break space.
_LIVE_IN_CODE = re.compile(r"[&<>~{}]|_(?=_)| (?=[?:;!%»›])|(?<=[«‹]) ")


class WikiWriter(Writer):
    """A wiki page."""

    has_links = True

    def escape(self, text: str) -> str:
        return _MARKUP.sub(_entity, text)

    def paragraph(self, written: str) -> str:
        # Everywhere else, markup of ours starts the line.
        return _STARTS_BLOCK.sub(_entity, written)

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
        return f"<pre>\n{_LIVE_IN_CODE.sub(_entity, text)}</pre>"

    def fold(self, summary: str, body: str) -> str:
        return (
            f'<div class="mw-collapsible mw-collapsed">\n{self.strong(summary)}\n'
            f'<div class="mw-collapsible-content">\n{body}\n</div></div>'
        )


def _entity(found: re.Match[str]) -> str:
    return f"&#{ord(found[0])};"

"""CommonMark with GitHub's tables."""

import re
from html import escape

from turnledger.projections import document as doc
from turnledger.projections.formats.cells import grid
from turnledger.projections.formats.writer import Writer, with_edges

# Each match is one character that needs a backslash. An underscore inside a word is harmless.
_MARKUP = re.compile(r"[\\`*\[\]<>&|~#$]|(?<![^\W_])_|_(?![^\W_])|!$|:(?=//)|(?<=www)\.|^[-+=]")
_NUMBERED = re.compile(r"^(\d+)([.)])(?=\s|$)")


class MarkdownWriter(Writer):
    """Markdown. Folds and link targets are HTML, which has no Markdown spelling."""

    has_links = True

    def escape(self, text: str) -> str:
        return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))

    def strong(self, text: str) -> str:
        words = text.removesuffix(".")
        if words.strip()[:1].isalnum() and words.strip()[-1:].isalnum() and not words.endswith("www"):
            return with_edges(self.escape(words), "**") + text[len(words) :]
        # Asterisks beside punctuation count as emphasis only with some neighbours.
        return f"<b>{self.escape(text)}</b>"

    def mono(self, text: str) -> str:
        fence = _fence(text, 1)
        pad = " " if text.strip(" ") and {text[0], text[-1]} & {"`", " "} else ""
        return f"{fence}{pad}{text}{pad}{fence}"

    def link(self, text: str, target: str) -> str:
        return f"[{self.escape(text)}](#{target})"

    def heading(self, text: doc.Inline, level: int, anchor: str) -> str:
        return f"{'#' * level} {self.inline(text)}{self.target(anchor)}"

    def bullets(self, items: list[doc.Item]) -> str:
        return self.marked_lines(items, "- ", "  - ")

    def table(self, table: doc.Table) -> str:
        header, rows, right = grid(table)

        def line(row: list[str]) -> str:
            # In a cell nothing starts a block, so a minus sign needs no backslash.
            return "|" + "".join(self.escape(f" {cell} ") + "|" for cell in row)

        rule = "|" + "".join(" ---: |" if each else " --- |" for each in right)
        return "\n".join([line(header or [""] * len(right)), rule, *map(line, rows)])

    def quote(self, lines: list[str], by: str) -> str:
        lines = [*lines, "", by] if by else lines
        ends = ["  " if line and after else "" for line, after in zip(lines, [*lines[1:], ""], strict=True)]
        return "\n".join(f"> {line}{end}" if line else ">" for line, end in zip(lines, ends, strict=True))

    def code(self, text: str) -> str:
        fence = _fence(text, 3)
        return f"{fence}\n{text}\n{fence}"

    def fold(self, summary: str, body: str) -> str:
        return f"<details>\n<summary>{escape(summary, quote=False)}</summary>\n\n{body}\n\n</details>"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])

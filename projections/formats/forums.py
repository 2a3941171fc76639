"""BBCode for XenForo, SMF and stock phpBB. Users' text goes into a tag's option only if harmless."""

import re

from turnledger.projections import document as doc
from turnledger.projections.formats.cells import aligned, grid
from turnledger.projections.formats.writer import Writer

# The start of a smiley or of an emoji's name, such as :100:.
_SMILEY = r"[:;](?=[^\s\d])|:(?=\w+:)"
# What a forum would turn into a tag, a smiley, a mention, a link, Markdown or SMF's /me.
_MARKUP = re.compile(rf"[\[*_~`@]|{_SMILEY}|8-?\)|www\.|^[/>#]|^[-+] ", re.IGNORECASE)
# What could end a code tag or one around it, or start an option whose quotes swallow the real end.
_BREAKS_CODE = re.compile(r"\[\s*(?:/|code|nobbc)|\[[^\[\]]*=", re.IGNORECASE)
_HARMLESS_OPTION = re.compile(r"[\w ,.:()·–—-]{1,100}")


class XenForoWriter(Writer):
    """XenForo's BBCode, of which the other two are flavours."""

    literal = "plain"
    sizes = ("6", "5", "4")
    header_cell = "[th]{}[/th]"
    list_item = "[*]{}"

    def gap(self, before: doc.Block, after: doc.Block) -> str:
        # A forum shows every line break, and adds its own space around lists, tables and boxes.
        apart = isinstance(after, doc.Heading) or type(before) is type(after) is doc.Paragraph
        return "\n\n" if apart else "\n"

    def escape(self, text: str) -> str:
        # The wrapper closes straight after every bracket, so no text can spell its closing tag.
        return "".join(
            f"[{self.literal}]{run}[/{self.literal}]" if _MARKUP.search(run) else run
            for run in re.split(r"(?<=\[)", text)
        )

    def strong(self, text: str) -> str:
        return f"[b]{self.escape(text)}[/b]"

    def mono(self, text: str) -> str:
        return f"[font=Courier New]{self.escape(text)}[/font]"

    def heading(self, text: doc.Inline, level: int, anchor: str) -> str:
        bold = f"[b]{self.inline(doc.plain(text))}[/b]"
        return f"[size={self.sizes[level - 1]}]{bold}[/size]" if level <= len(self.sizes) else bold

    def bullets(self, items: list[doc.Item]) -> str:
        def listed(lines: list[str]) -> str:
            return "\n".join(["[list]", *map(self.list_item.format, lines), "[/list]"])

        def line(item: doc.Item) -> str:
            details = [*filter(None, map(self.inline, item.details))]
            return self.inline(item.text) + (f"\n{listed(details)}" if details else "")

        return listed([*map(line, items)])

    def table(self, table: doc.Table) -> str:
        header, rows, right = grid(table)

        def line(row: list[str], cell: str) -> str:
            texts = [
                f"[right]{self.escape(text)}[/right]" if to_right and text else self.escape(text)
                for text, to_right in zip(row, right, strict=True)
            ]
            return f"[tr]{''.join(map(cell.format, texts))}[/tr]"

        top = [line(header, self.header_cell)] if header else []
        return "\n".join(["[table]", *top, *(line(row, "[td]{}[/td]") for row in rows), "[/table]"])

    def quote(self, lines: list[str], by: str) -> str:
        return "[quote]" + "\n".join([*lines, f"[i]{by}[/i]"] if by else lines) + "[/quote]"

    def code(self, text: str) -> str:
        if _BREAKS_CODE.search(text):
            return "\n".join(line and self.mono(line) for line in text.split("\n"))
        return f"[code]{text}[/code]"

    def fold(self, summary: str, body: str) -> str:
        if _HARMLESS_OPTION.fullmatch(summary):
            return f'[spoiler="{summary}"]\n{body}\n[/spoiler]'
        return f"{self.strong(summary)}\n[spoiler]\n{body}\n[/spoiler]"


class SmfWriter(XenForoWriter):
    """Simple Machines Forum, which has no header cells and no spoilers."""

    literal = "nobbc"
    sizes = ("18pt", "14pt", "12pt")
    header_cell = "[td][b]{}[/b][/td]"
    list_item = "[li]{}[/li]"
    fold = Writer.fold

    def length(self, text: str) -> int:
        # It measures a post as the browser sent it, with CRLF for each line break.
        return super().length(text) + text.count("\n")


class PhpBBWriter(XenForoWriter):
    """Stock phpBB, which has no tables, spoilers or literal tag. Zero-width spaces break up markup."""

    sizes = ("200", "150", "120")
    fold = Writer.fold
    mono = Writer.mono

    def escape(self, text: str) -> str:
        return re.sub(rf"\[|@|{_SMILEY}|8(?=-\))|(?i:www)(?=\.)", "\\g<0>\u200b", text)

    def table(self, table: doc.Table) -> str:
        return self.code("\n".join(aligned(table)))

    def code(self, text: str) -> str:
        if _BREAKS_CODE.search(text):
            text = text.replace("[", "[\u200b")
        return f"[code]{text}[/code]"

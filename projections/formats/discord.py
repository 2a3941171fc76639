"""Discord's Markdown, which has no tables and no links within a message."""

import re

from turnledger.projections import document as doc
from turnledger.projections.formats.cells import aligned
from turnledger.projections.formats.writer import Writer, with_edges

# Each match is one character that needs a backslash. The colon is that of a link or an emoji's name.
# A message that starts with a slash is a command, and one that starts with s/ edits the message before.
_MARKUP = re.compile(r"[\\`*_~|\[\]<>]|^[-+#/]|(?<=^s)/|[:&](?=\S)")
_NUMBERED = re.compile(r"^(\d+)([.)])(?=\s|$)")
_PING = re.compile(r"@(?=everyone|here)|(?<=<)@")


class DiscordWriter(Writer):
    """Messages that ping nobody."""

    def gap(self, before: doc.Block, after: doc.Block) -> str:
        # Discord spaces headings and code itself.
        close = isinstance(before, doc.Heading | doc.Table | doc.Code) or isinstance(after, doc.Table | doc.Code)
        return "\n" if close else "\n\n"

    def escape(self, text: str) -> str:
        return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text)).replace("@", "@\u200b")

    def strong(self, text: str) -> str:
        return with_edges(self.escape(text), "**")

    def mono(self, text: str) -> str:
        # Nothing can be escaped between backticks, and bars there would still end a spoiler.
        return self.escape(text) if re.search("[`@|]", text) else with_edges(text, "`")

    def heading(self, text: doc.Inline, level: int, anchor: str) -> str:
        if level > 3:
            return self.inline((doc.Strong(doc.plain(text)),))
        line = f"{'#' * level} {self.inline(text)}"
        # Discord drops the hashes that end a heading, escaped or not.
        return f"{line}\u200b" if line.endswith("#") else line

    def bullets(self, items: list[doc.Item]) -> str:
        return self.marked_lines(items, "- ", "  - ")

    def table(self, table: doc.Table) -> str:
        return self.code("\n".join(aligned(table)))

    def quote(self, lines: list[str], by: str) -> str:
        return "\n".join(f"> {line}" for line in ([*lines, by] if by else lines))

    def code(self, text: str) -> str:
        # Any three backticks end the block, whatever the length of its fence.
        text = re.sub("`(?=``)", "`\u200b", _PING.sub("@\u200b", text))
        return f"```\n{text}\n```"

    def fold(self, summary: str, body: str) -> str:
        # Two bars end a spoiler even in code, and spoilers do not nest.
        return super().fold(summary, body if "||" in body else f"||\n{body}\n||")

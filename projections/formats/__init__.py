"""Writes a `Document` for a terminal, a file, a forum, a wiki or a chat. Writers load only when used."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from turnledger.domain.errors import Refusal, did_you_mean
from turnledger.domain.lazy import LazyModule
from turnledger.projections.document import Document

if TYPE_CHECKING:
    from turnledger.projections.formats import parts
    from turnledger.projections.formats.writer import Writer
else:
    parts = LazyModule("turnledger.projections.formats.parts")


class Format(NamedTuple):
    """A format's writer, its file ending, and how many characters its target takes in one post by default."""

    writer: str
    ending: str
    limit: int | None = None


FORMATS = {
    "text": Format("text.TextWriter", ".txt"),
    "md": Format("markdown.MarkdownWriter", ".md"),
    "html": Format("html.HtmlPageWriter", ".html"),
    "bbcode": Format("forums.XenForoWriter", ".bbcode", 10_000),
    "phpbb": Format("forums.PhpBBWriter", ".bbcode", 60_000),
    "smf": Format("forums.SmfWriter", ".bbcode", 20_000),
    # MediaWiki takes 2 MiB a page, and a character may need four bytes.
    "wiki": Format("wiki.WikiWriter", ".wiki", 500_000),
    "discord": Format("discord.DiscordWriter", ".txt", 2_000),
}


def write(document: Document, format: str = "text", *, colour: bool = False) -> str:
    """The whole document, ending in a newline unless empty. `colour` adds ANSI styles, to `text` only."""
    return _writer(document, format, colour).whole()


def write_parts(document: Document, format: str, limit: int | None = None) -> list[str]:
    """The document as posts that each stand alone and fit `limit`, by default the target's own."""
    writer = _writer(document, format)
    limit = FORMATS[format].limit if limit is None else limit
    if limit is None:
        return [writer.whole()]
    if format == "html":
        raise Refusal("An HTML page is one file and cannot be split.", "Leave out the limit.")
    return parts.split(writer, limit)


def _writer(document: Document, format: str, colour: bool = False) -> "Writer":
    if format not in FORMATS:
        raise Refusal(
            f'There is no format "{format}".{did_you_mean(format, FORMATS)}', f"The formats are {', '.join(FORMATS)}."
        )
    path = "text.ColourTextWriter" if colour and format == "text" else FORMATS[format].writer
    module, name = path.split(".")
    writer: Writer = getattr(import_module(f"{__name__}.{module}"), name)(document)
    return writer

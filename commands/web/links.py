"""Documents as parts of pages, in which ids, figures and the numbers in sentences are links."""

import re
from collections.abc import Callable, Iterable, Mapping
from html import escape

from markupsafe import Markup
from msgspec import Struct

from turnledger.commands.web.context import RequestContext
from turnledger.commands.web.wording import worded_for_page
from turnledger.projections.document import Block, Document, Fold, Heading, Inline, Table, plain
from turnledger.projections.formats.html import HtmlFragmentWriter
from turnledger.projections.formats.writer import anchor_id
from turnledger.projections.why.sentence import sentence_key

_NUMBER = re.compile(r"(?<![\w-])([+−-]?\d(?:[\d,./]*\d)?%?)(?!\w)")
_TALLY = " (×"


class Links(Struct):
    """Where parts of a document lead: `rolls` by id, the `cells` of each table, `sentences` and `anchors`.

    With `is_brief`, sentences are also looked for inside longer lines, which takes longer.
    """

    rolls: Mapping[str, str] = {}
    cells: Callable[[Table, str], Mapping[tuple[int, int], str]] = lambda table, title: {}
    sentences: Mapping[str, str] = {}
    anchors: Mapping[str, str] = {}
    is_brief: bool = False

    def line(self, text: str) -> Markup:
        """Text as HTML, in which each number of a known sentence leads to the sentence's cause."""
        if (sentence := text.strip()) not in self.sentences:
            sentence = text.rpartition(_TALLY)[0]
        if sentence not in self.sentences and self.is_brief:
            sentence = max((each for each in self.sentences if each in text), key=len, default="")
        if sentence not in self.sentences:
            return Markup(escape(text, quote=False))
        before, _, after = text.partition(sentence)
        parts, url = [escape(part, quote=False) for part in _NUMBER.split(sentence)], escape(self.sentences[sentence])
        for place in range(1, len(parts), 2):
            # They all lead to one page, so the keyboard stops at the first alone.
            stop = ' tabindex="-1"' if place > 1 else ""
            parts[place] = f'<a class="cause" href="{url}"{stop}>{parts[place]}</a>'
        return self.line(before) + Markup("".join(parts)) + self.line(after)


class _LinkedFragment(HtmlFragmentWriter):
    def __init__(self, document: Document, links: Links) -> None:
        super().__init__(document)
        self.links, self.last_title = links, ""
        self.anchors |= links.anchors.keys()
        self.elsewhere = {anchor_id(anchor): url for anchor, url in links.anchors.items()}

    def link(self, text: str, target: str) -> str:
        url = self.elsewhere.get(target)
        return f'<a href="{escape(url)}">{escape(text)}</a>' if url else super().link(text, target)

    def block(self, block: Block) -> str:
        if isinstance(block, Heading):
            self.last_title = plain(block.text)
        elif isinstance(block, Fold) and " of " in plain(block.summary):
            self.last_title = plain(block.summary)
        return super().block(block)

    def cell_links(self, table: Table) -> Mapping[tuple[int, int], str]:
        return self.links.cells(table, self.last_title)

    def inline(self, text: Inline) -> str:
        return super().inline(text if isinstance(text, str) else worded_for_page(text))

    def escape(self, text: str) -> str:
        may_be_known = self.links.is_brief or text.strip() in self.links.sentences or _TALLY in text
        return str(self.links.line(text)) if may_be_known else super().escape(text)

    def mono(self, text: str) -> str:
        url = self.links.rolls.get(roll := text.strip("[]"))
        if url is None:
            return super().mono(text)
        return f'<a class="roll" href="{escape(url)}" title="{escape(roll)}">see the roll</a>'


def document_html(document: Document, links: Links | None = None) -> Markup:
    """A document as part of a page."""
    return Markup(_LinkedFragment(document, links or Links()).whole())


def roll_links(ctx: RequestContext, rolls: Iterable[str], viewer: str) -> dict[str, str]:
    return {roll: ctx.url("/audit", roll=roll, as_=viewer) for roll in rolls}


def sentence_links(ctx: RequestContext, sentences: Mapping[str, tuple[int, list[str]]], viewer: str) -> dict[str, str]:
    """The address of the cause of each sentence that has a number in it. `sentences` come from `sentences_in`."""
    return {
        text: ctx.url("/cause", turn=turn, of=[*dict.fromkeys(map(sentence_key, outcomes))], as_=viewer)
        for text, (turn, outcomes) in sentences.items()
        if _NUMBER.search(text)
    }

"""Advice that was written for a terminal, put in terms of the pages' own controls."""

import re

from msgspec.structs import replace

from turnledger.domain.errors import Problem
from turnledger.projections.document import Block, Bullets, Document, Inline, Item, Mono, Paragraph, Span, spans

_TERMINAL = re.compile(r"`turnledger |(?<![\w-])--[a-z]")
_HINTS = {
    "--reroll": "To make it canon even so, tick the box that allows other dice.",
    "Leave out --beacon": "Leave the beacon blank.",
    "with --beacon": "Type it under Beacon.",
    "--turns or --runs": "Lower the turns or the runs.",
    "--rule, --option": "Correct it with rulings, options or another setup.",
    "--as gm": "Choose other eyes under “As seen by”.",
    "turnledger unlock": "The GM can reopen them, in public.",
    "turnledger resolve --preview": "Preview shows the rolls.",
    "turnledger log --turn": "The Timeline page gives the ids.",
    "turnledger show": "The World page lists what there is.",
    "turnledger sql --schema": "The views and their columns are listed below.",
    "` and `promote`": "Make a ruling instead, or correct it with a what-if.",
    "--setup` prints": "“Edit it first” gives a setup to start from.",
    "lists the orders": "The Rules page lists the orders.",
    "lists the rulings": "The Rules page lists the rulings.",
}
"""By words in a sentence for the terminal, the sentence that takes its place."""
_PHRASES = [
    (re.compile(pattern), words)
    for pattern, words in {
        r"^Say which question this answers, with --answers.*": "Answer it under Questions, or add a note.",
        r" `turnledger why [^`]*` shows which\.$": " Follow its value on the World page to see which.",
        r"^Another setup goes with --turn 0": "Another setup goes with turn 0",
        r"Give it with `--answers`": "Give it under Questions",
        r" with --branch [\w-]+\.": " under Branches.",
        r"^--json lists (.*) more": r"There are \1 more",
        r"^--rules$": "“Run the rules again too”",
        r"^--head HASH$": "Giving a head that was published earlier",
    }.items()
]


def hint_for(hint: str, on_page: bool = True) -> str:
    """Sentences that only make sense at a terminal are left out, unless a page has its own way to do the same."""

    def sentence(text: str) -> str:
        if not _TERMINAL.search(text):
            return text
        return next((words for sign, words in _HINTS.items() if on_page and sign in text), "")

    return " ".join(filter(None, map(sentence, re.split(r"(?<=\.)\s+", hint))))


def reworded(text: str) -> str:
    for pattern, words in _PHRASES:
        text = pattern.sub(words, text)
    return text


def place_of(problem: Problem) -> str:
    """What is typed into a form is read under the name `line`."""
    return "Your text" if problem.where == "line" else re.sub("^line:", "Line ", problem.where)


def placed(problem: Problem) -> Problem:
    return replace(problem, where=place_of(problem))


def code_spans(text: str) -> list[Span]:
    """Our own help, with what is between backticks as code."""
    return [Mono(part) if place % 2 else part for place, part in enumerate(text.split("`"))]


def for_page(document: Document, help: bool = False) -> Document:
    """For documents that advise. `help` says that no user wrote any of it."""

    def span(each: Span) -> list[Span]:
        if isinstance(each, str):
            return code_spans(reworded(each)) if help else [reworded(each)]
        return [each if reworded(each.text) == each.text else reworded(each.text)]

    def inline(text: Inline) -> Inline:
        return tuple(part for each in spans(text) for part in span(each))

    def item(each: Inline | Item) -> Inline | Item:
        if isinstance(each, Item):
            return replace(each, text=inline(each.text), details=[*map(inline, each.details)])
        return inline(each)

    def block(each: Block) -> Block:
        if isinstance(each, Bullets):
            return Bullets([*map(item, each.items)])
        return Paragraph(inline(each.text)) if isinstance(each, Paragraph) else each

    return Document(document.title, [*map(block, document.blocks)])

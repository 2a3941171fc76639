"""A player's correspondence: every letter that it has sent or received."""

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain.filter import seen_by
from turnledger.domain.schema.diplomacy_facts import LETTER
from turnledger.domain.words import capitalized, listed
from turnledger.projections.document import Block, Document, Heading, Paragraph, Quote
from turnledger.projections.history import History
from turnledger.projections.search import RawEventSearch
from turnledger.projections.sentences import dated


class Letter(Struct):
    """One letter. `sender` and `readers` are names."""

    turn: int
    date: str
    sender: str
    readers: list[str]
    text: str


def letters_of(history: History, viewer: str, correspondent: str | None = None, since: int = 0) -> list[Letter]:
    """The letters that a viewer may read, oldest first. With a `correspondent`, only those from or to that actor."""
    found = []
    for entry in history.entries(max(since, 0)):
        for event in RawEventSearch(history, [entry]).of_kind(LETTER.kind):
            seen = seen_by(viewer, event)
            if isinstance(seen, ev.Outcome) and seen.kind == LETTER.kind and "readers" in seen.figures:
                readers = seen.figures["readers"]
                if correspondent in (None, seen.actor, *(reader["id"] for reader in readers)):
                    sender, date = history.now.name_of(seen.actor), history.date(entry.turn).label
                    found.append(
                        Letter(entry.turn, date, sender, [each["name"] for each in readers], seen.figures["text"])
                    )
    return found


def letters_document(letters: list[Letter]) -> Document:
    blocks: list[Block] = []
    for place, letter in enumerate(letters):
        if place == 0 or letters[place - 1].turn != letter.turn:
            blocks.append(Heading(capitalized(dated(letter.turn, letter.date)), 3))
        blocks.append(Quote(letter.text, f"{letter.sender}, to {listed(letter.readers)}"))
    return Document("", blocks or [Paragraph("There are no letters.")])

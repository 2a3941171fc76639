"""The parts of a story: deeds, and the sentences that tell them."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from turnledger.projections.document import Quote


class Deed(Struct, eq=False):
    """One thing that happened, ready to be worded. A deed with no `kind` is only somebody's words.

    `actors` and `things` are the entities in it, and `changed` those of the things that it changes.
    """

    kind: str
    actor: str
    figures: dict[str, Any]
    weight: int
    actors: frozenset[str] = frozenset()
    things: frozenset[str] = frozenset()
    changed: frozenset[str] = frozenset()
    rolls: Sequence[str] = ()
    quotes: Sequence[Quote] = ()
    remarks: Sequence["Deed"] = ()
    """What the chronicler adds straight after it."""
    war: tuple[str, ...] = ()
    """The two sides, if it is part of a war."""
    episode: str = ""
    """The question or ruling that it belongs to, if any."""
    plain: str = ""
    """In a report, its outcome's own sentence."""


class StorySentence(Struct):
    """A sentence of the story, which may tell several deeds, and the words that are quoted after it.

    `weight` is 1 for news and 2 for a turning point. `text` is empty where there are only quotes.
    """

    text: str
    kind: str
    actor: str
    weight: int
    rolls: Sequence[str] = ()
    quotes: Sequence[Quote] = ()
    outcomes: Sequence[str] = ()
    """In a report, the plain sentences of the outcomes that it tells."""

"""What a rule set may declare so that its outcomes read as a story. All of it is optional."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, Protocol

from msgspec import Struct


class PublicRecord(Protocol):
    """What everyone knows of the entities, for a sentence about one turn."""

    @property
    def named(self) -> Collection[str]:
        """The ids of the entities that have a name other than their id."""

    def public_field(self, entity: str, field: str) -> Any:
        """A field as it was before the turn was played, or None if it is not public."""


class LongWork(Struct, frozen=True):
    """Kinds of outcome that belong to one undertaking over several turns, if they agree in the figures `known_by`."""

    known_by: tuple[str, ...]
    begins: tuple[str, ...]
    ends: tuple[str, ...]
    goes_on: tuple[str, ...] = ()


class Storytelling(Struct, frozen=True, kw_only=True):
    """How the chronicle and a report's news tell a rule set's outcomes."""

    wordings: Mapping[str, tuple[str, ...]] = {}
    """By kind of outcome, sentences to use in turn. They may leave out figures, since the record keeps them all."""
    fighting: tuple[str, ...] = ()
    """The kinds of outcome that are part of a war between two actors."""
    war: str = "war"
    """What such a quarrel is called."""
    works: tuple[LongWork, ...] = ()
    place: Callable[[PublicRecord, str, str], str | None] | None = None
    """Words for an entity that has only a number for a name, from its id and that of the sentence's actor."""

"""A rule set: one value that tells the kernel everything about a game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeAlias

from msgspec import Struct

from turnledger.domain.dice import Purpose
from turnledger.domain.display import Picture, Sheet
from turnledger.domain.errors import Illegal
from turnledger.domain.events import Event, RuleSource
from turnledger.domain.schema.diplomacy_facts import DIPLOMACY, LETTER
from turnledger.domain.schema.entities import Entity, Formula, kind_name
from turnledger.domain.schema.facts import Fact
from turnledger.domain.schema.forms import Order, Ruling
from turnledger.domain.schema.shapes import Positive, shapes_of
from turnledger.domain.schema.statements import Article, Statement
from turnledger.domain.schema.treaties import Cession, Treaty
from turnledger.domain.schema.typevars import ActorType, Options, Tables
from turnledger.domain.storytelling import Storytelling

if TYPE_CHECKING:
    from turnledger.domain.engine.turn import Turn
    from turnledger.domain.engine.view import View
    from turnledger.domain.engine.world import World

Objection: TypeAlias = tuple[Order, Illegal]
"""An order and what is wrong with it. `NotNow` is a warning; any other `Illegal` is a refusal."""


class BaseOptions(Struct, frozen=True, kw_only=True):
    """The options that every rule set has."""

    question_turns: Positive = 12
    """A question that the GM has not answered after this many turns lapses."""

    if_unrecorded: ClassVar[Mapping[str, Any]] = {}
    """By option: its value in a campaign founded before the option existed, where that is not today's default."""


class Phase(Struct, frozen=True):
    """A named step of a turn, and the rule that runs it."""

    name: str
    run: "Callable[[Turn], None]"


class Treasury(Struct, frozen=True):
    """The actor's field that holds money, the money's name, and other names that players use for it."""

    field: str
    unit: str
    also: tuple[str, ...] = ()


class Date(Struct, frozen=True):
    """A turn in the game's own calendar, and the chapter of the chronicle that it falls in."""

    label: str
    chapter: str


def _turn_as_date(options: Any, turn: int) -> Date:
    first = turn - (turn - 1) % 10
    return Date(f"Turn {turn}", f"Turns {first} to {first + 9}")


class RuleFile(Struct, frozen=True):
    """What a rule set has if it was compiled from a file. `extends` names the Python rule set that it adds to, if any.

    `added_fields` are those that it gives to that rule set's kinds, declared like the GM's own.
    """

    source: RuleSource
    extends: str
    library: Any
    """The `formulas.Library` of all that formulas can name."""
    added_fields: dict[str, dict[str, Any]]
    starter: dict[str, Any]


class RuleSet(Struct, Generic[Options, Tables, ActorType], frozen=True, kw_only=True):
    """The declarations and functions that make up a game. docs/writing-a-rule-set.md explains each part."""

    name: str
    summary: str
    actor: type[ActorType]
    entities: tuple[type[Entity], ...]
    options: type[Options]
    tables: type[Tables]
    phases: tuple[Phase, ...]
    action_phase: str
    """Where orders run unless they name a phase, and so where `give`, `action` and `ask` do."""
    orders: tuple[type[Order], ...]
    facts: Mapping[str, Fact]
    purposes: Sequence[Purpose]
    standings: tuple[str, ...]
    """The actor's numeric fields that show its fortunes, the one that decides the lead first."""
    package: str = ""
    """The package that holds the rules' code and `starter.toml`.

    Without one, the starter is a sample of two actors, and each what-if runs the rules twice to see if they changed.
    """
    date: Callable[[Options, int], Date] = _turn_as_date
    """The date of the turn with a given number."""
    autoplay: "Callable[[View[Options, Tables], ActorType, Random], Iterable[Order]] | None" = None
    """The orders that an absent player would like, best first. By default they are drawn from the legal ones."""
    sample: Callable[[int, Random], dict[str, Any]] | None = None
    """A setup for a given number of actors, as TOML would give it. By default it is copies of the starter."""
    version: int = 1
    formulas: Sequence[Formula] = ()
    rulings: tuple[type[Ruling], ...] = ()
    statements: Mapping[str, Statement] = {}
    """Each rule in plain words, by the id that its outcomes cite."""
    treasury: Treasury | None = None
    actions: "Callable[[View[Options, Tables], ActorType], int] | None" = None
    """How many actions an actor has, where one number says it."""
    allow: "Callable[[World[Options, Tables], ActorType, Order], None] | None" = None
    """A check that comes before each order's own."""
    vet: "Callable[[View[Options, Tables], ActorType, Sequence[Order]], Iterable[Objection]] | None" = None
    """Objections to an actor's orders for a turn, taken together."""
    cautions: "Callable[[View[Options, Tables], ActorType, Sequence[Order]], Iterable[Objection]] | None" = None
    """Like `vet`, but only warnings, and so run only where someone will read them."""
    schedule: "Callable[[View[Options, Tables], ActorType, Sequence[Order]], Sequence[str]] | None" = None
    """The phase of each order, where that depends on its place in the list."""
    tidy: "Callable[[Turn[Options, Tables]], None] | None" = None
    """Rules that take hold at once, after the setup and after each ruling."""
    warnings: "Callable[[View[Options, Tables], ActorType], Iterable[str]] | None" = None
    """What an actor should know before the turn is resolved."""
    sheets: "Callable[[View[Options, Tables]], Iterable[Sheet]] | None" = None
    """The rule set's own tables for a report."""
    picture: "Callable[[View[Options, Tables]], Picture] | None" = None
    hostile: "Callable[[World[Options, Tables], ActorType, Order], Iterable[str | None]] | None" = None
    """The ids of the actors whom an order is aimed at, if it would breach a peace with them."""
    cessions: tuple[Cession, ...] = ()
    """What a treaty may hand over."""
    storytelling: Storytelling = Storytelling()
    """How its outcomes are worded and followed in the chronicle."""
    upcast: Callable[[Event, int], Event] | None = None
    """Takes an event and the `version` that stored it, and gives the same event under today's stored names."""
    switched_off: frozenset[str] = frozenset()
    """The stored names of the orders that are not to be had."""
    articles: Sequence[Article] = ()
    file: RuleFile | None = None

    @property
    def has_treaties(self) -> bool:
        """Whether the kernel's treaties apply. They give way to a rule set that uses their stored names itself."""
        own_kinds, own_facts = map(kind_name, self.entities), self.facts.keys() - {LETTER.kind}
        return kind_name(Treaty) not in own_kinds and own_facts.isdisjoint(DIPLOMACY)

    @property
    def all_entities(self) -> tuple[type[Entity], ...]:
        """The rule set's kinds of entity, and then the kernel's."""
        return (*self.entities, Treaty) if self.has_treaties else self.entities

    @property
    def counts_whole_money(self) -> bool:
        actor: type = self.actor
        return bool(self.treasury and shapes_of(actor)[self.treasury.field].sort == "whole")

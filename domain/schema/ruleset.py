"""A rule set: one value that tells the kernel everything about a game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, TypeAlias

from msgspec import Struct

from turnledger.domain.dice import Purpose
from turnledger.domain.display import Picture, Sheet
from turnledger.domain.errors import Illegal
from turnledger.domain.events import Event
from turnledger.domain.schema.entities import Actor, Entity, Formula
from turnledger.domain.schema.facts import Fact
from turnledger.domain.schema.forms import Order, Ruling
from turnledger.domain.schema.shapes import Positive
from turnledger.domain.schema.statements import Statement

Objection: TypeAlias = tuple[Order, Illegal]
"""An order and what is wrong with it. `NotNow` is a warning; any other `Illegal` is a refusal."""


class BaseOptions(Struct, frozen=True, kw_only=True):
    """The options that every rule set has."""

    question_turns: Positive = 12
    """A question that the GM has not answered after this many turns lapses."""

    if_unrecorded: ClassVar[Mapping[str, Any]] = {}
    """By option: its value in a campaign founded before the option existed, where that is not today's default."""


class Phase(Struct, frozen=True):
    name: str
    run: Callable[[Any], None]


class Treasury(Struct, frozen=True):
    """The actor's field that holds money, the money's name, and other names that players use for it."""

    field: str
    unit: str
    also: tuple[str, ...] = ()


class Date(Struct, frozen=True):
    """A turn in the game's own calendar, and the chapter of the chronicle that it falls in."""

    label: str
    chapter: str


class RuleSet(Struct, frozen=True, kw_only=True):
    """docs/writing-a-rule-set.md explains each part. Hooks that are given a view see one audience's world."""

    name: str
    summary: str
    package: str
    """The package that holds `starter.toml`."""
    actor: type[Actor]
    entities: tuple[type[Entity], ...]
    options: type[BaseOptions]
    tables: type[Struct]
    phases: tuple[Phase, ...]
    action_phase: str
    """Where orders run unless they name a phase, and so where `give`, `action` and `ask` do."""
    orders: tuple[type[Order], ...]
    facts: Mapping[str, Fact]
    purposes: Sequence[Purpose]
    date: Callable[[Any, int], Date]
    """(options, turn)"""
    standings: tuple[str, ...]
    """The actor's numeric fields that show its fortunes, the one that decides the lead first."""
    autoplay: Callable[[Any, Any, Any], Iterable[Order]]
    """(view, actor, random): wishes, best first. The kernel files those that are legal together."""
    sample: Callable[[int, Any], dict[str, Any]]
    """(actors, random): a setup of that size, as TOML would give it."""
    version: int = 1
    formulas: Sequence[Formula] = ()
    rulings: tuple[type[Ruling], ...] = ()
    statements: Mapping[str, Statement] = {}
    """Each rule in plain words, by the id that its outcomes cite."""
    treasury: Treasury | None = None
    actions: Callable[[Any, Any], int] | None = None
    """(view, actor): how many actions it has, where one number says it."""
    allow: Callable[[Any, Any, Order], None] | None = None
    """(world, actor, order): a check that comes before each order's own."""
    vet: Callable[[Any, Any, Sequence[Order]], Iterable[Objection]] | None = None
    """(view, actor, orders): objections to a turn's orders taken together."""
    cautions: Callable[[Any, Any, Sequence[Order]], Iterable[Objection]] | None = None
    """Like `vet`, but only warnings, and so run only where someone will read them."""
    schedule: Callable[[Any, Any, Sequence[Order]], Sequence[str]] | None = None
    """(view, actor, orders): the phase of each, where that depends on its place in the list."""
    tidy: Callable[[Any], None] | None = None
    """(turn): rules that take hold at once, after the setup and after each ruling."""
    warnings: Callable[[Any, Any], Iterable[str]] | None = None
    """(view, actor): what it should know before the turn is resolved."""
    sheets: Callable[[Any], Iterable[Sheet]] | None = None
    """(view): the rule set's own tables for a report."""
    picture: Callable[[Any], Picture] | None = None
    """(view)"""
    upcast: Callable[[Event, int], Event] | None = None
    """(event, the version that stored it): the same event under today's stored names."""

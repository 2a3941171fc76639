"""The results of many simulated runs: the spread of some fields, and the chance of notable outcomes."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import accumulate
from typing import Any

from msgspec import Struct

from turnledger.domain import hints, limits
from turnledger.domain.audience import GM
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal, Refusal
from turnledger.domain.schema.entities import Entity
from turnledger.domain.schema.facts import Weight
from turnledger.domain.schema.values import unknown
from turnledger.domain.words import counted
from turnledger.projections.dice.wording import percent
from turnledger.projections.document import Block, Bullets, Document, Heading, Paragraph, Table
from turnledger.projections.paths import key_of, read_path
from turnledger.projections.sentences import figure_text, label
from turnledger.projections.series import Quantity

PERCENTILES = (5, 25, 50, 75, 95)
_WORDING_MARK = re.compile(r"_[0-9a-f]{8}$")
"""Ends the name of a rule file's outcome, to tell one sentence of a rule from another."""
_MOST_LISTED = 15
_NUMERIC, _NAMED = ("whole", "decimal"), ("bool", "word", "ref")


class WatchedField(Struct, frozen=True):
    entity: str
    field: str
    sort: str
    key: str | None = None

    @property
    def path(self) -> str:
        return self.field if self.key is None else f"{self.field}.{self.key}"


class SimulatedRun(Struct):
    """How one run ended. `values` is by index among the watched fields, and omits those gone or hidden."""

    values: dict[int, Any]
    leaders: list[str]
    happened: dict[tuple[str, str], str]
    """A sentence for each (kind of outcome, actor)."""


class Spread(Struct):
    """How one field ended over all runs: `percentiles` and a `mean` for a number, or else `shares`."""

    entity: str
    name: str
    field: str
    now: Any
    gone: float
    percentiles: dict[int, Quantity] = {}
    mean: Decimal | None = None
    shares: dict[str, float] = {}


class OutcomeChance(Struct):
    """The chance that an actor has an outcome of this kind at least once. `example` is from one run."""

    kind: str
    actor: str
    name: str
    turning_point: bool
    chance: float
    example: str


class Odds(Struct):
    """The results of all runs. `lead` is each actor's share of first places in the field `lead_by`."""

    viewer: str
    first_turn: int
    last_turn: int
    runs: int
    fields: list[Spread]
    lead_by: str
    lead: dict[str, float]
    outcomes: list[OutcomeChance]


def watched(view: View, typed: Sequence[str]) -> list[WatchedField]:
    """Reads fields as `paths.read_path` does. With none, it gives the rule set's standings."""
    try:
        found = [each for text in typed for each in _meant(view, text)]
    except Illegal as error:
        raise Refusal(str(error), "Name fields as ENTITY.FIELD.", hints.LIST_ENTITIES) from None
    if not typed:
        found = [each for field in view.rules.standings for each in _having(view, view.actors(), field)]
    if len(found) > limits.ODDS_VALUES:
        raise Refusal(f"Odds follow at most {limits.ODDS_VALUES:,} values.", "Name fewer, as ENTITY.FIELD.")
    return list(dict.fromkeys(found))


def _meant(view: View, text: str) -> list[WatchedField]:
    path = read_path(view, text)
    entities = [view.get(Entity, path.entity)] if path.entity else [e for k in path.kinds for e in view.all(k.cls)]
    found = _having(view, entities, path.field)
    if not found:
        raise unknown("field", path.typed, {each for entity in entities for each in view.values(entity.id)})
    if path.key:
        held = {key: None for each in found for key in view.values(each.entity)[path.field] or ()}
        field = next(kind.fields[path.field] for kind in path.kinds if path.field in kind.fields)
        key, shape = key_of(view, field, path.key, held)
        found = [WatchedField(each.entity, each.field, shape.sort, key) for each in found]
    if found[0].sort not in (*_NUMERIC, *_NAMED):
        raise Illegal(f"The field {found[0].field} is neither a number nor a choice, so it has no spread.")
    return found


def _having(view: View, entities: Iterable[Entity], field: str) -> list[WatchedField]:
    return [
        WatchedField(entity.id, field, view.index.kinds[type(entity)].fields[field].shape.sort)
        for entity in entities
        if field in view.values(entity.id)
    ]


def values_of(view: View, watching: Sequence[WatchedField]) -> dict[int, Any]:
    """The watched fields' values at the end of a run: numbers exactly, and other values as words."""
    values: dict[int, Any] = {}
    for place, each in enumerate(watching):
        seen = view.values(each.entity) if view.find(Entity, each.entity) else {}
        value = seen.get(each.field)
        if each.key is not None and each.field in seen:
            value = (value or {}).get(each.key, 0 if each.sort in _NUMERIC else None)
        if each.sort in _NUMERIC:
            if value is not None:
                values[place] = value if isinstance(value, int) else Decimal(value)
        elif each.field in seen:
            values[place] = view.state.name_of(value) if value and each.sort == "ref" else figure_text(value)
    return values


def leaders(view: View) -> list[str]:
    """Who is first in the field that decides the lead. Nobody, if the viewer cannot see everyone's."""
    scores = {actor.id: view.values(actor.id).get(view.rules.standings[0]) for actor in view.actors()}
    known = {actor: Decimal(score) for actor, score in scores.items() if score is not None}
    best = max(known.values(), default=None)
    return [actor for actor, score in known.items() if score == best] if len(known) == len(scores) > 1 else []


class OddsTally:
    """Counts runs as they come in, and gives their odds at any time."""

    def __init__(self, view: View, watching: Sequence[WatchedField], turns: int) -> None:
        self.view, self.watching, self.turns = view, watching, turns
        self.runs = 0
        self._counts: list[Counter[Any]] = [Counter() for _ in watching]
        self._happened: Counter[tuple[str, str]] = Counter()
        self._examples: dict[tuple[str, str], str] = {}
        self._lead: dict[str, float] = {}

    def add(self, run: SimulatedRun) -> None:
        self.runs += 1
        for place, value in run.values.items():
            self._counts[place][value] += 1
        for actor in run.leaders:
            self._lead[actor] = self._lead.get(actor, 0) + 1 / len(run.leaders)
        self._happened.update(run.happened.keys())
        self._examples |= run.happened

    def odds(self) -> Odds:
        view, runs, lead = self.view, self.runs, self._lead
        now, name_of = values_of(view, self.watching), view.state.name_of
        turning = {kind for kind, fact in view.rules.facts.items() if fact.weight == Weight.TURNING_POINT}
        fields = [
            _spread(Spread(each.entity, name_of(each.entity), each.path, now.get(place), 0), each, seen, runs)
            for place, (each, seen) in enumerate(zip(self.watching, self._counts, strict=True))
        ]
        outcomes = [
            OutcomeChance(kind, actor, name_of(actor), kind in turning, times / runs, self._examples[kind, actor])
            for (kind, actor), times in self._happened.items()
        ]
        outcomes.sort(key=lambda each: (not each.turning_point, -each.chance, each.kind, each.actor))
        shares = {actor: round(lead[actor] / runs, 4) for actor in sorted(lead, key=lambda each: (-lead[each], each))}
        first, last = view.state.turn, view.state.turn + self.turns - 1
        return Odds(view.viewer, first, last, runs, fields, view.rules.standings[0], shares, outcomes)


def _spread(spread: Spread, watching: WatchedField, counts: Counter[Any], runs: int) -> Spread:
    there = counts.total()
    spread.gone = (runs - there) / runs
    if watching.sort in _NAMED:
        spread.shares = {value: times / runs for value, times in counts.most_common()}
    elif there:
        values = sorted(counts)
        reached = list(accumulate(100 * counts[value] for value in values))
        spread.percentiles = {rank: values[bisect_left(reached, rank * there)] for rank in PERCENTILES}
        mean = Decimal(sum(value * times for value, times in counts.items())) / there
        spread.mean = Decimal(f"{mean:.2f}")
    return spread


def odds_document(found: Odds) -> Document:
    span = f"turns {found.first_turn} to {found.last_turn}" if found.last_turn > found.first_turn else None
    blocks: list[Block] = [
        Paragraph(
            f"From {counted(found.runs, 'run')} of {span or f'turn {found.first_turn}'}, on throwaway dice. "
            "Orders that are in stand, and the autoplayer writes the rest. Nothing was recorded."
        )
    ]
    by_field: dict[tuple[str, bool], list[Spread]] = {}
    for spread in found.fields:
        by_field.setdefault((spread.field, bool(spread.shares)), []).append(spread)
    for (field, named), spreads in by_field.items():
        lead = found.lead if field == found.lead_by and any(each.entity in found.lead for each in spreads) else None
        blocks += [
            Heading(label(field).replace(".", ": ").capitalize()),
            _shares(spreads) if named else _numbers(spreads, lead),
        ]
    for title, turning in (("Turning points", True), ("News", False)):
        if listed := [each for each in found.outcomes if each.turning_point == turning]:
            rows = [
                (percent(o.chance, 0), o.name, label(_WORDING_MARK.sub("", o.kind)), o.example)
                for o in listed[:_MOST_LISTED]
            ]
            blocks += [Heading(title), Table(["Chance", "Who", "At least once", "In one run"], rows)]
            if len(listed) > _MOST_LISTED:
                blocks.append(
                    Paragraph((f"There are {len(listed) - _MOST_LISTED:,} more, none likelier. ", hints.LIST_MORE_ODDS))
                )
    notes = [
        f"A chance can be off by {100 / found.runs**0.5:.0f} points, and more if people play unlike the autoplayer."
    ]
    if found.viewer != GM:
        notes.append("Others' secret orders are left out, but hidden values, such as their money, shape these odds.")
    return Document(f"Odds after turn {found.last_turn}", [*blocks, Paragraph(" ".join(notes))])


def _numbers(spreads: list[Spread], lead: dict[str, float] | None) -> Table:
    extras = {"Leads": [lead.get(each.entity, 0) for each in spreads]} if lead else {}
    if any(each.gone for each in spreads):
        extras["Gone"] = [each.gone for each in spreads]
    rows = [
        (each.name, each.now, *map(each.percentiles.get, PERCENTILES), *(percent(e[n], 0) for e in extras.values()))
        for n, each in enumerate(spreads)
    ]
    return Table(["", "Now", *("Median" if rank == 50 else f"{rank}%" for rank in PERCENTILES), *extras], rows)


def _shares(spreads: list[Spread]) -> Bullets:
    def line(spread: Spread) -> str:
        shares = [*spread.shares.items(), *([("gone", spread.gone)] if spread.gone else ())]
        return f"{spread.name}, now {spread.now}: " + ", ".join(f"{word} {percent(part, 0)}" for word, part in shares)

    return Bullets([line(spread) for spread in spreads])

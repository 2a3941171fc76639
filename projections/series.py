"""Numeric fields turn by turn, as one audience saw them."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import groupby
from typing import Any

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Refusal
from turnledger.domain.filter import seen_by
from turnledger.domain.schema.entities import Kind
from turnledger.domain.schema.shapes import shapes_of
from turnledger.domain.schema.values import unknown
from turnledger.projections.history import History
from turnledger.projections.paths import key_of, read_path
from turnledger.projections.search import RawEventSearch
from turnledger.projections.sentences import label

Quantity = int | Decimal
Points = list[tuple[int, Quantity]]
_NUMERIC = ("whole", "decimal")


class Chart(Struct):
    """The data of a chart. `lines` are by name, and each point is a turn and the value at its end."""

    title: str
    lines: dict[str, Points]


def as_number(stored: Any) -> Quantity:
    """A stored whole number or decimal. No value counts as 0."""
    return Decimal(stored) if isinstance(stored, str) else stored or 0


class SeriesTracker:
    """Records some fields' values turn by turn, from a starting view and the filtered events after it."""

    def __init__(self, view: View, wanted: Iterable[tuple[str, str]], only: set[str] | None = None) -> None:
        """`wanted` pairs a kind with `FIELD` or `FIELD.KEY`, and `only` narrows them to some entities."""
        self.wanted, self.only = set(wanted), only
        self.keys: dict[str, set[str]] = {}
        for name, dot, key in (path.partition(".") for _, path in self.wanted):
            self.keys.setdefault(name, set()).update([key] if dot else ())
        self.fields = {ev.KIND, "name", *self.keys}
        self.kinds: dict[str, str] = {}
        self.names: dict[str, str] = {}
        self.now: dict[str, dict[str, Quantity]] = {name: {} for _, name in sorted(self.wanted)}
        """By field, and then entity, as are `points`."""
        self.points: dict[str, dict[str, Points]] = {name: {} for name in self.now}
        self.look(view)

    def look(self, view: View) -> None:
        """Takes the values as a view has them. An entity can come into sight, or leave it, with no change."""
        for held in self.now.values():
            held.clear()
        for kind in sorted({kind for kind, _ in self.wanted} & view.index.by_name.keys()):
            for entity in view.all(view.index.by_name[kind].cls):
                self.kinds[entity.id] = kind
                for name, value in view.values(entity.id).items():
                    self._set(entity.id, name, value)

    def take(self, outcome: ev.Outcome) -> None:
        for change in outcome.changes:
            if change.field == ev.KIND:
                self.kinds[change.entity] = change.after or change.before
                for held in self.now.values() if change.after is None else ():
                    held.pop(change.entity, None)
            elif change.key is not None:
                self._set(change.entity, f"{change.field}.{change.key}", change.after or 0)
            elif change.field in self.fields:
                self._set(change.entity, change.field, change.after)

    def _set(self, entity: str, name: str, value: Any) -> None:
        for key in self.keys.get(name, ()):
            self._set(entity, f"{name}.{key}", value.get(key) or 0 if isinstance(value, dict) else None)
        if name == "name":
            self.names[entity] = value or self.names.get(entity, entity)
        elif (self.kinds.get(entity), name) in self.wanted and (self.only is None or entity in self.only):
            if value is None:
                self.now[name].pop(entity, None)
            else:
                self.now[name][entity] = as_number(value)

    def mark(self, turn: int) -> None:
        """Notes every value as a turn left it."""
        for name, held in self.now.items():
            for entity, value in held.items():
                self.points[name].setdefault(entity, []).append((turn, value))

    def named(self, points: Mapping[str, Points]) -> dict[str, Points]:
        """Series by name rather than by id. Namesakes are told apart by their ids."""
        named: dict[str, Points] = {}
        for entity in sorted(points):
            name = self.names[entity]
            named[f"{name} ({entity})" if name in named else name] = points[entity]
        return named


def series(history: History, fields: Sequence[str], viewer: str) -> Chart:
    """The lines that some `ENTITY.FIELD[.KEY]`, `KIND.FIELD` or `*.FIELD` name, from the setup on."""
    view, start = history.view(viewer), history.setup_turn
    picks = [pick for spec in fields or [_default_field(view)] for pick in _selected_fields(view, spec)]
    entities = {entity for _, _, entity in picks}
    only = None if None in entities else set(filter(None, entities))
    tracker = SeriesTracker(history.view(viewer, start), [(kind, name) for kind, name, _ in picks], only)
    tracker.mark(start)
    for turn, entries in groupby(history.entries(start + 1, history.resolved), lambda entry: entry.turn):
        for outcome in RawEventSearch(history, entries).changing_any(tracker.fields):
            if isinstance(seen := seen_by(viewer, outcome), ev.Outcome):
                tracker.take(seen)
        if turn == history.resolved:
            tracker.look(history.view(viewer, turn))
        tracker.mark(turn)
    lines: dict[str, Points] = {}
    for name, held in tracker.points.items():
        own = {e: p for e, p in held.items() if any((tracker.kinds[e], name, each) in picks for each in (e, None))}
        if "." in name and not any(value for points in own.values() for _, value in points):
            raise Refusal(f"{name} has never had a value to chart.", hints.LIST_FIELDS)
        suffix = f", {_words(view, name)}" * (len(tracker.points) > 1)
        lines |= {entity + suffix: points for entity, points in tracker.named(own).items()}
    return Chart(f"{view.state.campaign['name']}: {', '.join(_words(view, name) for name in tracker.points)}", lines)


def _words(view: View, path: str) -> str:
    name, _, key = path.partition(".")
    return label(name) + (key and f" ({view.state.name_of(key) if view.lookup(key) else key})")


def _default_field(view: View) -> str:
    """The first standing that the viewer sees of anyone."""
    kind = view.index.kinds[view.rules.actor]
    seen = {name for actor in view.actors() for name in view.values(actor.id)}
    return f"{kind.name}.{next((name for name in view.rules.standings if name in seen), view.rules.standings[0])}"


def _selected_fields(view: View, spec: str) -> list[tuple[str, str, str | None]]:
    """The kind, field and entity that a user means; no entity is every one of the kind."""
    kinds, entity, name, key, path = read_path(view, spec)
    typed, dot = path.partition(".")[0], "." * bool(key)
    numeric = [kind for kind in kinds if name + ".KEY" * bool(dot) in _numbers(kind)]
    if not numeric:
        known = sorted({each for kind in kinds for each in _numbers(kind)})
        problem = f'"{path[:60]}" is not a number.' if any(name in kind.fields for kind in kinds) else None
        raise Refusal(
            problem or str(unknown("field", typed, known)), f"A chart can show: {', '.join(known) or 'none'}."
        )
    candidates = [entity] if entity else [each.id for kind in numeric for each in view.all(kind.cls)]
    private = view.viewer != GM and all(kind.fields[name].seen != PUBLIC for kind in numeric)
    if private and not any(name in view.values(each) for each in candidates):
        whose = "a public chart" if view.viewer == PUBLIC else f"a chart for {view.state.name_of(view.viewer)}"
        raise Refusal(f"{spec} is private, so {whose} does not show it.", hints.CHOOSE_VIEWER)
    if dot:
        held = {each: None for owner in candidates for each in view.values(owner).get(name) or ()}
        key, shape = key_of(view, numeric[0].fields[name], key, held)
        if shape.sort not in _NUMERIC:
            raise Refusal(f'"{path[:60]}" is not a number.')
    return [(kind.name, name + dot + key, entity) for kind in numeric]


def _numbers(kind: Kind) -> list[str]:
    """The fields that are numbers, and as `FIELD.KEY` those that hold some by key."""
    found = []
    for name, field in kind.fields.items():
        shape = field.shape
        values = shapes_of(shape.struct).values() if shape.struct else shape.parts[1:] if shape.sort == "map" else ()
        if shape.sort in _NUMERIC:
            found.append(name)
        elif any(value.sort in _NUMERIC for value in values):
            found.append(f"{name}.KEY")
    return found

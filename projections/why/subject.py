"""What `why` is asked about: an entity, living or removed, one of its fields, and perhaps one key of that."""

from collections import Counter
from typing import Any

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Refusal
from turnledger.domain.filter import seen_by
from turnledger.domain.ids import field_name, slug
from turnledger.domain.schema.entities import Entity, Field, Kind
from turnledger.domain.schema.shapes import Shape
from turnledger.domain.schema.values import unknown
from turnledger.domain.state import State
from turnledger.projections.arithmetic import number
from turnledger.projections.described import delta_of
from turnledger.projections.entities import cell, entity_id, plain_value
from turnledger.projections.history import History
from turnledger.projections.paths import key_of, split_path
from turnledger.projections.search import RawEventSearch
from turnledger.projections.sentences import label


class TracedValue(Struct):
    """The value to explain. `shape` is its field's or its key's. `removed` is the turn in which its entity left."""

    entity: str
    name: str
    field: Field
    key: str | None
    shape: Shape
    removed: int | None
    state: State

    def part(self, whole: Any) -> Any:
        """The traced value within its field's stored value."""
        return whole if self.key is None or whole is None else whole.get(self.key)

    def narrowed(self, change: ev.Change) -> ev.Change | None:
        """The part of a change that affects the traced value, or None."""
        if (change.entity, change.field) != (self.entity, self.field.name):
            return None
        if self.key is None:
            return change
        if change.key is None and (pair := (self.part(change.before), self.part(change.after)))[0] != pair[1]:
            return ev.Change(change.entity, change.field, None, *pair, change.audience)
        if change.key == self.key:
            return ev.Change(change.entity, change.field, None, change.before, change.after, change.audience)
        return None

    def shape_at(self, key: str | None) -> Shape:
        return self.shape if key is None else self.shape.parts[1]

    def words(self, value: Any, shape: Shape | None = None) -> str:
        shape = shape or self.shape
        text = cell(shape, value, self.state)
        return "none" if text in (None, "") else text if isinstance(text, str) else number(text)

    def summary(self, change: ev.Change) -> str:
        """`100 → 120 (+20)`, or for a list what joined and left it."""
        shape, before, after = self.shape_at(change.key), change.before, change.after
        key = "" if change.key is None else f"{self.words(change.key, self.shape.parts[0])} "
        if before is None and change.key is None:
            return f"starts at {self.words(after)}"
        if shape.sort == "list" and before and after:
            old, new = (Counter(self.words(item, shape.parts[0]) for item in items) for items in (before, after))
            moves = [
                f"{verb} {', '.join(by.elements())}" for verb, by in (("gains", new - old), ("loses", old - new)) if by
            ]
            if moves:
                return key + " and ".join(moves)
        delta = delta_of(plain_value(shape, before), plain_value(shape, after))
        moved = f" ({number(delta, '+')})" if delta else ""
        return f"{key}{self.words(before, shape)} → {self.words(after, shape)}{moved}"


def subject_of(history: History, view: View, entity: str, field: str | None) -> TracedValue:
    entity, field = (entity, field) if field is not None else split_path(view, entity)
    removed, state = None, view.state
    try:
        found = entity_id(view, entity)
    except Refusal:
        if (removal := _removal(history, view, entity)) is None:
            raise
        removed, changes = removal
        found, last = changes[-1].entity, {change.field: change.before for change in changes}
        kind, name = view.index.by_name[last[ev.KIND]], last.get("name", found)
        visible = [n for n, f in kind.fields.items() if n in last or f.seen == PUBLIC or view.viewer == GM]
    else:
        kind, name = view.index.kinds[type(view.get(Entity, found))], state.name_of(found)
        last = view.values(found)
        visible = list(last)
    typed, dot, key = field.partition(".")
    chosen = _field(view, kind, name, typed, visible)
    subject = TracedValue(found, name, chosen, None, chosen.shape, removed, state)
    if dot:
        subject.key, subject.shape = key_of(view, chosen, key, last.get(chosen.name) or {})
    return subject


def _field(view: View, kind: Kind, name: str, typed: str, visible: list[str]) -> Field:
    field = kind.fields.get(field_name(typed))
    if field is None or (field.is_secret and view.viewer != GM):
        raise Refusal(str(unknown(f"field of {name}", typed, visible)), hints.LIST_FIELDS)
    if field.name not in visible:
        who = "The public" if view.viewer == PUBLIC else view.state.name_of(view.viewer)
        raise Refusal(f"{who} may not see the {label(field.name)} of {name}.")
    return field


def _removal(history: History, view: View, name: str) -> tuple[int, list[ev.Change]] | None:
    """The turn in which the viewer saw an entity of this name removed, and the changes that it then saw."""
    key, kinds = slug(name), view.index.kinds
    spellings = {cls.tidy_id(key) for cls in kinds}
    ids = {id for id, last in view.state.campaign["retired"].items() if id in spellings or slug(last) == key}
    ids |= {cls.tidy_id(key) for cls in kinds if cls.recurs}
    for entry in history.log.backwards(history.log.end_of(view.number)) if ids else ():
        search = RawEventSearch(history, [entry])
        if not any(search.changing(each, ev.KIND) for each in ids):
            continue
        for event in reversed(history.events_of(entry)):
            seen = seen_by(view.viewer, event)
            changes = seen.changes if isinstance(seen, ev.Outcome) else []
            for change in changes:
                if change.entity in ids and change.field == ev.KIND and change.after is None:
                    return entry.turn, [each for each in changes if each.entity == change.entity]
    return None

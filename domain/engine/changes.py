"""Works out the changes between two versions of an entity."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from turnledger.domain.amounts import Amount, Exact, tidy
from turnledger.domain.audience import NOBODY, PUBLIC
from turnledger.domain.engine.world import E
from turnledger.domain.events import KIND, Change
from turnledger.domain.schema.entities import Entity, Field, Kind
from turnledger.domain.schema.shapes import PLAIN, Shape, stored

_NORMALISED = ("decimal", "map")
"""The sorts of value that `_as_loaded` takes."""


def stored_as(shape: Shape, value: Any) -> Any:
    """A field's value as the record holds it. A value of the wrong type would make the ledger unreadable."""
    if type(value) is Amount:
        value = value.value
    plain = PLAIN.get(shape.sort)
    if type(value) is plain or (value is None and shape.optional):
        return value
    if plain or value is None:
        raise TypeError(f"{value!r} does not fit a field of the sort {shape.sort}")
    return _spelled(value) if shape.sort == "decimal" else stored(value)


@lru_cache(maxsize=4096)
def _spelled(number: Exact) -> str:
    return format(tidy(number), "f")


def _as_loaded(shape: Shape, value: Any) -> Any:
    """A value as it would be loaded from the record: a decimal in its one spelling, or a map in key order."""
    if value is None:
        return None
    if shape.sort == "decimal":
        return tidy(value)
    items = sorted(value.items())
    return {key: tidy(item) for key, item in items} if shape.parts[1].sort == "decimal" else dict(items)


def _keyed(entity: str, field: Field, before: dict[str, Any], after: dict[str, Any], audience: str) -> list[Change]:
    """The changes that take a map field from one value to another, key by key."""
    part, changes = field.shape.parts[1], []
    for key in sorted(before | after):
        was, now = before.get(key), after.get(key)
        if was != now:
            was, now = None if was is None else stored_as(part, was), None if now is None else stored_as(part, now)
            changes.append(Change(entity, field.name, str(key), was, now, audience))
    return changes


def update(kind: Kind, old: E, new: E, fields: Iterable[Field], changes: list[Change]) -> tuple[E, bool]:
    """Appends the changes from `old` to `new` in some fields.

    Returns the entity's next revision, and whether a formula might read anything that changed.
    """
    read, loaded = False, {}
    for field in fields:
        name = field.name
        before, after = getattr(old, name), getattr(new, name)
        if not type(before) is type(after) is field.plain:
            shape = field.shape
            if shape.sort in _NORMALISED:
                loaded[name] = _as_loaded(shape, after)
            if shape.sort == "map" and before is not None and after is not None:
                changed = _keyed(new.id, field, before, after, kind.audiences[field.seen](new))
                changes += changed
                read = read or (bool(changed) and not field.inert)
                continue
            before, after = stored_as(shape, before), stored_as(shape, after)
        if before != after:
            changes.append(Change(new.id, name, None, before, after, kind.audiences[field.seen](new)))
            read = read or not field.inert
    return replace(replace(new, **loaded) if loaded else new, rev=old.rev + 1), read


def _audiences(kind: Kind, entity: Entity) -> dict[str, str]:
    return {seen: audience(entity) for seen, audience in kind.audiences.items()}


def create(kind: Kind, entity: E, changes: list[Change]) -> E:
    """Appends the changes that bring an entity into the record. Returns it as it would be loaded from there."""
    audiences, loaded = _audiences(kind, entity), {}
    changes.append(Change(entity.id, KIND, None, None, kind.name, audiences[PUBLIC]))
    for name, field in kind.fields.items():
        if field.origin == "kept" and (value := getattr(entity, name)) is not None:
            if type(value) is not field.plain:
                if field.shape.sort in _NORMALISED:
                    loaded[name] = _as_loaded(field.shape, value)
                value = stored_as(field.shape, value)
            changes.append(Change(entity.id, name, None, None, value, audiences[field.seen]))
        elif field.start is not None:
            changes.append(Change(entity.id, name, None, None, field.start, audiences[field.seen]))
    return replace(entity, **loaded)


def removal(kind: Kind, entity: Entity, fields: dict[str, Any]) -> list[Change]:
    """The changes that take an entity out of the record. `fields` is a copy of its row, in key order."""
    audiences, known = _audiences(kind, entity), kind.fields
    changes = [
        Change(entity.id, name, None, value, None, audiences[known[name].seen] if name in known else NOBODY)
        for name, value in fields.items()
        if name not in ("id", KIND)
    ]
    return [*changes, Change(entity.id, KIND, None, kind.name, None, audiences[PUBLIC])]


def reverse(change: Change) -> Change:
    """The change that undoes another."""
    return Change(change.entity, change.field, change.key, change.after, change.before, change.audience)

"""Works out the changes between two versions of an entity."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from msgspec.structs import force_setattr

from turnledger.domain.amounts import Amount, Exact, tidy
from turnledger.domain.audience import NOBODY, PUBLIC
from turnledger.domain.events import KIND, Change
from turnledger.domain.schema.entities import Entity, Field, Kind
from turnledger.domain.schema.shapes import PLAIN, Shape, stored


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


def _settle(entity: Entity, field: Field, value: Any) -> None:
    """Normalises a decimal or map field in place, so that it equals what would be loaded from the record."""
    if value is None:
        return
    if field.shape.sort == "decimal":
        force_setattr(entity, field.name, tidy(value))
    elif field.shape.sort == "map":
        items = sorted(value.items())
        decimals = field.shape.parts[1].sort == "decimal"
        force_setattr(entity, field.name, {key: tidy(item) for key, item in items} if decimals else dict(items))


def _keyed(entity: str, field: Field, before: dict[str, Any], after: dict[str, Any], audience: str) -> list[Change]:
    """The changes that take a map field from one value to another, key by key."""
    part, changes = field.shape.parts[1], []
    for key in sorted(before | after):
        was, now = before.get(key), after.get(key)
        if was != now:
            was, now = None if was is None else stored_as(part, was), None if now is None else stored_as(part, now)
            changes.append(Change(entity, field.name, str(key), was, now, audience))
    return changes


def update(kind: Kind, old: Entity, new: Entity, fields: Iterable[Field], changes: list[Change]) -> bool:
    """Appends the changes from `old` to `new` in some fields, and says whether a formula might read any of them."""
    read = False
    for field in fields:
        name = field.name
        before, after = getattr(old, name), getattr(new, name)
        if not type(before) is type(after) is field.plain:
            _settle(new, field, after)
            shape = field.shape
            if shape.sort == "map" and before is not None and after is not None:
                changed = _keyed(new.id, field, before, after, kind.audiences[field.seen](new))
                changes += changed
                read = read or (bool(changed) and not field.inert)
                continue
            before, after = stored_as(shape, before), stored_as(shape, after)
        if before != after:
            changes.append(Change(new.id, name, None, before, after, kind.audiences[field.seen](new)))
            read = read or not field.inert
    return read


def _audiences(kind: Kind, entity: Entity) -> dict[str, str]:
    return {seen: audience(entity) for seen, audience in kind.audiences.items()}


def creation(kind: Kind, entity: Entity) -> list[Change]:
    """The changes that bring an entity into the record."""
    audiences = _audiences(kind, entity)
    changes = [Change(entity.id, KIND, None, None, kind.name, audiences[PUBLIC])]
    for name, field in kind.fields.items():
        if field.origin == "kept" and (value := getattr(entity, name)) is not None:
            if type(value) is not field.plain:
                _settle(entity, field, value)
                value = stored_as(field.shape, value)
            changes.append(Change(entity.id, name, None, None, value, audiences[field.seen]))
        elif field.start is not None:
            changes.append(Change(entity.id, name, None, None, field.start, audiences[field.seen]))
    return changes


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

"""Works out the changes between two versions of an entity."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import astuple, force_setattr

from turnledger.domain.amounts import Amount, tidy
from turnledger.domain.audience import NOBODY
from turnledger.domain.events import KIND, Change
from turnledger.domain.schema.entities import Entity, Field, Kind
from turnledger.domain.schema.shapes import Shape, stored

_PLAIN = {"whole": int, "bool": bool, "text": str, "word": str, "ref": str}


def stored_as(shape: Shape, value: Any) -> Any:
    """A field's value as the record holds it. A value of the wrong type would make the ledger unreadable."""
    plain = _PLAIN.get(shape.sort)
    if type(value) is plain or (value is None and shape.optional):
        return value
    if isinstance(value, Amount):
        return stored_as(shape, value.value)
    if plain or value is None:
        raise TypeError(f"{value!r} does not fit a field of the sort {shape.sort}")
    return format(tidy(value), "f") if shape.sort == "decimal" else stored(value)


def _settle(entity: Entity, field: Field, value: Any) -> None:
    """Makes a live value the same as the one that would be loaded from the record."""
    if value is not None and field.shape.sort == "decimal":
        force_setattr(entity, field.name, tidy(value))
    elif value is not None and field.shape.sort == "map":
        force_setattr(entity, field.name, dict(sorted(value.items())))


def field_changes(entity: str, name: str, before: Any, after: Any, audience: str) -> list[Change]:
    """The changes that take a map field from one stored value to another, key by key."""
    if before is None or after is None:
        return [Change(entity, name, None, before, after, audience)]
    return [
        Change(entity, name, key, before.get(key), after.get(key), audience)
        for key in sorted(before.keys() | after.keys())
        if before.get(key) != after.get(key)
    ]


def update(kind: Kind, old: Entity, new: Entity, changes: list[Change]) -> bool:
    """Appends the changes from `old` to `new`, and says whether a formula might read any of them."""
    read = False
    for field, before, after in zip(kind.slots, astuple(old), astuple(new), strict=False):
        if before is after:
            continue
        shape = field.shape
        if type(after) is not _PLAIN.get(shape.sort):
            _settle(new, field, after)
            before, after = stored_as(shape, before), stored_as(shape, after)
        elif type(before) is not type(after):
            before = stored_as(shape, before)
        if before != after:
            audience = kind.audience(new, field.seen)
            if shape.sort == "map":
                changes += field_changes(new.id, field.name, before, after, audience)
            else:
                changes.append(Change(new.id, field.name, None, before, after, audience))
            read = read or not field.inert
    return read


def creation(kind: Kind, entity: Entity) -> Iterator[Change]:
    yield Change(entity.id, KIND, None, None, kind.name, kind.audience(entity))
    for name, field in kind.fields.items():
        if field.origin == "kept" and (value := getattr(entity, name)) is not None:
            _settle(entity, field, value)
            yield Change(entity.id, name, None, None, stored_as(field.shape, value), kind.audience(entity, field.seen))


def removal(kind: Kind, entity: Entity, fields: dict[str, Any]) -> Iterator[Change]:
    for name, value in sorted(fields.items()):
        if name not in ("id", KIND):
            audience = kind.audience(entity, kind.fields[name].seen) if name in kind.fields else NOBODY
            yield Change(entity.id, name, None, stored(value), None, audience)
    yield Change(entity.id, KIND, None, kind.name, None, kind.audience(entity))


def reverse(change: Change) -> Change:
    return Change(change.entity, change.field, change.key, change.after, change.before, change.audience)

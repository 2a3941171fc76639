"""Works out the changes between two versions of an entity."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress
from operator import is_not
from typing import Any

from msgspec.structs import astuple, force_setattr

from turnledger.domain.amounts import Amount, Exact, tidy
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
    return _spelled(value) if shape.sort == "decimal" else stored(value)


@lru_cache(maxsize=4096)
def _spelled(number: Exact) -> str:
    return format(tidy(number), "f")


def _settle(entity: Entity, field: Field, value: Any) -> None:
    """Makes a live value the same as the one that would be loaded from the record."""
    if value is not None and field.shape.sort == "decimal":
        force_setattr(entity, field.name, tidy(value))
    elif value is not None and field.shape.sort == "map":
        items = sorted(value.items())
        decimals = field.shape.parts[1].sort == "decimal"
        force_setattr(entity, field.name, {key: tidy(item) for key, item in items} if decimals else dict(items))


def _keyed(entity: str, field: Field, before: dict[str, Any], after: dict[str, Any], audience: str) -> list[Change]:
    """The changes that take a map field from one value to another, key by key."""
    part, changes = field.shape.parts[1], []
    for key in sorted(before.keys() | after.keys()):
        was, now = before.get(key), after.get(key)
        if was is not now and was != now:
            was, now = (None if value is None else stored_as(part, value) for value in (was, now))
            changes.append(Change(entity, field.name, str(key), was, now, audience))
    return changes


def update(kind: Kind, old: Entity, new: Entity, changes: list[Change]) -> bool:
    """Appends the changes from `old` to `new`, and says whether a formula might read any of them."""
    read, olds, news = False, astuple(old), astuple(new)
    # `replace` shares the values that it leaves alone, so identity finds the few that are worth comparing.
    for index in compress(range(len(olds)), map(is_not, olds, news)):
        field, before, after = kind.slots[index], olds[index], news[index]
        shape = field.shape
        if not type(before) is type(after) is _PLAIN.get(shape.sort):
            _settle(new, field, after)
            if shape.sort == "map" and before is not None and after is not None:
                changed = _keyed(new.id, field, before, after, kind.audience(new, field.seen))
                changes += changed
                read = read or (bool(changed) and not field.inert)
                continue
            before, after = stored_as(shape, before), stored_as(shape, after)
        if before != after:
            changes.append(Change(new.id, field.name, None, before, after, kind.audience(new, field.seen)))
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

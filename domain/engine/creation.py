"""Makes entities from what a user gave, in a setup or in a ruling."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain import limits
from turnledger.domain.audience import RESERVED
from turnledger.domain.engine.writable import WritableWorld
from turnledger.domain.errors import Illegal
from turnledger.domain.ids import field_name
from turnledger.domain.schema.entities import Entity, Kind, id_for
from turnledger.domain.schema.facts import Fact
from turnledger.domain.schema.values import Names, quoted, read_value, unknown

ErrorHandler = Callable[[str, Illegal], None]
"""Takes the key that is at fault, and the error."""


def checked_name(name: Any) -> str:
    text = " ".join(str(name).split())
    key = id_for(Entity, text)
    if not key or isinstance(name, bool | list | dict):
        raise Illegal(f"{quoted(name)} will not do for a name, which is text with a letter or digit in it.")
    if len(text) > limits.NAME_LENGTH or key.count("-") >= limits.NAME_WORDS:
        raise Illegal(f"A name has at most {limits.NAME_LENGTH} characters and {limits.NAME_WORDS} words.")
    if key in RESERVED:
        raise Illegal(f"{quoted(text)} is reserved for an audience. Choose another name.")
    return text


def given_identity(kind: Kind, given: Mapping[str, Any]) -> tuple[str, str] | None:
    """The id and name that were given, if either was."""
    if "id" in given:
        entity_id = id_for(kind.cls, checked_name(given["id"]))
        return entity_id, checked_name(given["name"]) if "name" in given else entity_id
    if "name" in given:
        name = checked_name(given["name"])
        entity_id = id_for(kind.cls, name)
        return entity_id, name if entity_id == id_for(Entity, name) else entity_id
    return None


def read_entity(
    kind: Kind, given: Mapping[str, Any], names: Names, name_of: Callable[[str], str], on_error: ErrorHandler
) -> dict[str, Any] | None:
    """The stored values of the given fields, with `kind`, `id` and `name`. None if anything was wrong."""
    values: dict[str, Any] = {}
    sound = True
    for key in [*(key for key in given if key not in ("id", "name")), *(k for k in kind.required if k not in given)]:
        try:
            field = kind.fields.get(field_name(key))
            if field is None:
                raise unknown(f"field of {kind.name}", key, kind.fields)
            if key not in given and not field.shape.optional:
                raise Illegal(f"This {kind.name} needs {key}.")
            values[field.name] = read_value(field.shape, given.get(key), field.name, names)
        except Illegal as error:
            hint = kind.cls.hints.get(field_name(key))
            on_error(key, Illegal(f"{error} {hint}") if hint else error)
            sound = False
    try:
        identity = given_identity(kind, given) or (kind.cls.derive_name(values, name_of) if sound else None)
        if sound and identity is None:
            raise Illegal(f"This {kind.name} needs a name.")
    except Illegal as error:
        on_error("name", error)
        return None
    return {"kind": kind.name, "id": identity[0], "name": identity[1], **values} if sound and identity else None


def create_entities(turn: WritableWorld, rows: list[dict[str, Any]], fact: Fact) -> Iterator[tuple[str, Illegal]]:
    """Creates the entities that `read_entity` has read, an outcome each. All exist before any is filled in.

    Yields the id of each that cannot be, and why.
    """
    index = turn.index
    bare = [index.load(row) for row in rows]
    for entity in bare:
        turn.index.swap(None, entity)
    for entity, row in zip(bare, rows, strict=True):
        kind = index.kinds[type(entity)]
        try:
            whole = entity.fill_in(turn, row.keys())
        except Illegal as error:
            yield entity.id, error
            whole = entity
        turn.index.swap(entity, None)
        to = kind.audience(whole)
        with turn.outcome(fact, to=to, entity=whole, kind=kind.name):
            turn.create(whole)
            for name, value in row.items():
                if name in kind.fields and kind.fields[name].origin == "custom":
                    write_field(turn, whole, name, value)


def write_field(turn: WritableWorld, entity: Entity, name: str, value: Any) -> None:
    """Gives a kept or custom field a stored value, inside the open outcome."""
    kind, fields = turn.index.kinds[type(entity)], turn.state.record.get(entity.id, {})
    field = kind.fields[name]
    if field.origin == "kept":
        turn.put(replace(turn.index.load(fields | {name: value}), rev=entity.rev))
        return
    changes = turn.recorder.current.changes
    pending = (each.after for each in reversed(changes) if (each.entity, each.field) == (entity.id, name))
    if (before := next(pending, fields.get(name))) != value:
        changes.append(ev.Change(entity.id, name, None, before, value, kind.audience(entity, field.seen)))
        if turn.rules.file:  # Its formulas may read a field of this sort.
            turn.recorder.touched.setdefault(entity.id, entity)


def rule_violations(turn: WritableWorld, ids: Collection[str]) -> Iterator[tuple[str, Illegal]]:
    """The id of each of some entities that breaks a rule, and why."""
    for entity_id in ids:
        if entity := turn.find(Entity, entity_id):
            try:
                entity.check(turn)
            except Illegal as error:
                yield entity_id, error

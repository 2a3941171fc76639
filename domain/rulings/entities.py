"""The rulings by which a GM changes, creates and removes entities."""

import re
from decimal import Decimal
from typing import Annotated, Any, ClassVar, Self

from turnledger.domain import hints, limits
from turnledger.domain.amounts import amount
from turnledger.domain.engine.creation import checked_name, create_entities, read_entity, write_field
from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.world import E, World
from turnledger.domain.errors import Illegal
from turnledger.domain.ids import field_name, slug
from turnledger.domain.orders.grammar import read_line
from turnledger.domain.schema import facts
from turnledger.domain.schema.entities import Actor, Entity, Field, Kind, kind_name, replace
from turnledger.domain.schema.forms import Ruling
from turnledger.domain.schema.shapes import Ref, Shape, stored
from turnledger.domain.schema.values import checked_number, quoted, read_value, unknown

AnyId = Annotated[str, Ref()]


def split_key(text: str, known: Any, what: str, link: str = "to") -> tuple[str, str]:
    """Parts `KEY VALUE`, where the key may be of several words and have a dotted tail, and `link` or `=` may follow."""
    text = text.lstrip(" .:")
    ends = [found.start() for found in re.finditer(r"\s+|=|$", text)][:4]
    for end in reversed(ends):
        head, dot, tail = text[:end].partition(".")
        if field_name(head) in known and " " not in tail and re.search(r"\w$", text[:end].rstrip(":")):
            value = re.sub(rf"^\s*(?:=|{link}\s)", "", text[end:]).strip()
            if not value:
                raise Illegal(f"The value is missing after {quoted(text)}.")
            return field_name(head) + dot + tail.rstrip(":"), value
    raise unknown(what, text[: ends[0]].partition(".")[0], known)


class _FieldRuling(Ruling, frozen=True):
    link: ClassVar[str]
    entity: AnyId
    field: str
    value: str = ""

    def refine(self, world: World[Any, Any]) -> Self:
        kind = world.index.kinds[type(world.get(Entity, self.entity))]
        field, value = split_key(self.field, kind.fields, f"field of {kind.name}", self.link)
        return replace(self, field=field, value=value)

    def spell(self, world: Any) -> str:
        return f"{self.usage.split()[0]} {self.entity} {self.field} {self.value}"

    def result(self, shape: Shape, before: Any, turn: Turn[Any, Any]) -> tuple[Any, dict[str, Any]]:
        """The new stored value, and the figures that tell of it."""
        raise NotImplementedError

    def run(self, turn: Turn[Any, Any]) -> None:
        entity = turn.get(Entity, self.entity)
        kind = turn.index.kinds[type(entity)]
        name, _, key = self.field.partition(".")
        if name not in kind.fields:
            raise unknown(f"field of {kind.name}", name, kind.fields)
        # A snapshot sorts the record's keys and play does not, and a ruling must read the same after either.
        field, held = kind.fields[name], stored(turn.state.record[entity.id].get(name))
        if field.origin == "computed":
            raise Illegal(f"{name} is computed from other fields.", hints.ASK_WHY.format(entity=entity.id, field=name))
        if key and field.shape.sort != "map":
            raise Illegal(f"{name} has no parts to name with a dot.")
        if key:
            key = str(read_value(field.shape.parts[0], key, f"key of {name}", turn))
            key = next((known for known in held or () if slug(known) == slug(key)), key)
            value, figures = self.result(replace(field.shape.parts[1], optional=True), (held or {}).get(key), turn)
            value = {k: v for k, v in ((held or {}) | {key: value}).items() if v is not None}
        else:
            value, figures = self.result(field.shape, held, turn)
        if name == "name":
            value = _free_name(turn, checked_name(value), entity.id)
        fact = facts.FIELD_ADDED if "sum" in figures else facts.FIELD_SET
        label = f"{name}.{key}" if key else name
        with turn.outcome(fact, to=kind.audience(entity, field.seen), entity=entity, field=label, **figures):
            write_field(turn, entity, name, value)


def _free_name(turn: Turn[Any, Any], name: str, entity_id: str) -> str:
    if turn.lookup(slug(name)) not in (None, entity_id) or (slug(name) != entity_id and turn.taken(slug(name))):
        raise Illegal(f"The name {quoted(name)} is taken, or once was.")
    return name


class Set(_FieldRuling, frozen=True, tag="set"):
    """Gives a field a value. `FIELD.KEY` names one key of a map, and `set ENTITY name ...` renames."""

    syntax = "set {entity} {field}"
    usage = "set ENTITY FIELD VALUE"
    link = "to"

    def result(self, shape: Shape, before: Any, turn: Turn[Any, Any]) -> tuple[Any, dict[str, Any]]:
        cleared = shape.optional and shape.sort == "text" and self.value.casefold() == "none"
        value = None if cleared else read_value(shape, self.value, self.field, turn)
        return value, {"value": turn.find(Entity, value) if shape.sort == "ref" else value}


class Add(_FieldRuling, frozen=True, tag="add"):
    """Adds to a number (a negative amount takes away), or adds items to a list."""

    syntax = "add {entity} {field}"
    usage = "add ENTITY FIELD AMOUNT"
    link = "by"

    def result(self, shape: Shape, before: Any, turn: Turn[Any, Any]) -> tuple[Any, dict[str, Any]]:
        if shape.sort == "list":
            if re.match(r"[-−–—]\s*[^\d\s]", self.value):
                raise Illegal(f"`add` takes nothing out of a list. Use `set` to give all that {self.field} is to hold.")
            value = [*(before or ()), *read_value(replace(shape, optional=False), self.value, self.field, turn)]
            if len(value) > limits.LIST_ITEMS:
                raise Illegal(f"{self.field} takes at most {limits.LIST_ITEMS:,} values.")
            return value, {"value": value}
        if shape.sort not in ("whole", "decimal"):
            raise Illegal(f"{self.field} is neither a number nor a list. Use `set`.")
        step = Decimal(read_value(Shape(shape.sort), self.value, self.field, turn))
        return checked_number(shape, Decimal(before or 0) + step, self.field), {"sum": amount(ruling=step)}


_ASSIGNMENT = re.compile(r'"[^"]*"|“[^”]*”|\{[^{}]*\}|(?<!\S)([\w-]+)\s*=')


class Create(Ruling, frozen=True, tag="create"):
    """Brings a new entity into the game, such as a player who joins."""

    syntax = "create {kind}"
    usage = "create KIND NAME [FIELD=VALUE...]"
    kind: str
    given: dict[str, str] = {}  # noqa: RUF012 - msgspec makes a new one for each instance

    def refine(self, world: World[Any, Any]) -> Self:
        name, rest = split_key(self.kind, world.index.by_name, "kind", "=")
        fields = {"id": None, **world.index.by_name[name].fields}
        given, key, start = {}, "name", 0
        for found in _ASSIGNMENT.finditer(rest):
            holder = fields.get(key)
            # A key inside a value may be of several words, and follows the field's own `=`, a `;` or a `,`.
            opens_pair = "=" not in re.split("[;,]", rest[start : found.start()])[-1]
            inside = holder and holder.shape.sort in ("map", "list", "struct") and opens_pair
            if found[1] and (field_name(found[1]) in fields or not inside):
                given[key], key, start = rest[start : found.start()], field_name(found[1]), found.end()
                if given.get(key, "").strip():
                    raise Illegal(f"{key} is given twice.")
        given[key] = rest[start:]
        values = {key: re.sub(r'^["“]([^"“”]*)["”]$', r"\1", text.strip(" ,;")) for key, text in given.items()}
        return replace(self, kind=name, given={key: text for key, text in values.items() if text})

    def spell(self, world: Any) -> str:
        return " ".join(["create", self.kind, *(f'{key}="{text}"' for key, text in self.given.items())])

    def run(self, turn: Turn[Any, Any]) -> None:
        kind = turn.index.by_name[self.kind]
        if computed := [formula.name for formula in kind.formulas if formula.name in self.given]:
            raise Illegal(f"{computed[0]} is computed from other fields, and cannot be given.")
        errors: list[str] = []
        row = read_entity(kind, self.given, turn, turn.state.name_of, lambda _, error: errors.append(str(error)))
        if row is None:
            raise Illegal(" ".join(errors))
        if turn.taken(row["id"]) or ("id" not in self.given and turn.lookup(row["id"])):
            raise Illegal(f"The name {quoted(row['name'])} is taken, or once was.")
        if len(turn.state.record) > limits.ENTITIES:
            raise Illegal(f"A campaign has at most {limits.ENTITIES:,} entities.")
        for _, error in list(create_entities(turn, [row], facts.CREATED)):
            raise error


class Remove(Ruling, frozen=True, tag="remove"):
    """Takes an entity out of the game, with whatever cannot exist without it. Other mentions of it are cleared."""

    syntax = "remove {entity}"
    entity: AnyId

    def run(self, turn: Turn[Any, Any]) -> None:
        doomed = [self.entity]
        turn.get(Entity, self.entity)
        while doomed:
            if entity := turn.find(Entity, doomed.pop()):
                kind = turn.index.kinds[type(entity)]
                with turn.outcome(facts.REMOVED, to=kind.audience(entity), entity=entity, kind=kind.name):
                    turn.remove(entity)
                    for other in turn.index.kinds.values():
                        doomed += _forget(turn, other, entity)
        if not turn.actors():
            raise Illegal("A campaign needs at least one actor.")


def _mentions(field: Field) -> bool:
    shape = field.shape
    return field.origin == "kept" and (shape.parts[0] if shape.parts else shape).sort == "ref"


def _forget(turn: Turn[Any, Any], kind: Kind, gone: Entity) -> list[str]:
    """Clears a kind's mentions of a removed entity, and returns those that cannot do without it."""
    doomed = []
    for field in filter(_mentions, kind.fields.values()):
        # Maps are not indexed.
        for other in turn.all(kind.cls, **({} if field.shape.sort == "map" else {field.name: gone.id})):
            value: Any = getattr(other, field.name)
            if gone.id not in (value if isinstance(value, tuple | dict) else (value,)):
                continue
            if isinstance(value, tuple | dict) or field.shape.optional:
                turn.put(replace(other, **_without(field.name, value, gone.id)))
            elif isinstance(other, Actor):
                raise Illegal(f"{gone.name} is the {field.name} of {other.name}. Set that to something else first.")
            else:
                doomed.append(other.id)
    return doomed


def _without(name: str, value: Any, gone: str) -> dict[str, Any]:
    if isinstance(value, dict):
        return {name: {key: item for key, item in value.items() if key != gone}}
    return {name: tuple(item for item in value if item != gone) if isinstance(value, tuple) else None}


def create_as_ruled(turn: Turn[Any, Any], cls: type[E], words: str) -> E:
    """Does what `create KIND WORDS` does, for a rule set's own ruling that takes `NAME FIELD=VALUE...`."""
    known = set(turn.index.members[cls])
    read_line(turn, [Create], f"create {kind_name(cls)} {words}", "a ruling").run(turn)
    return next(entity for entity in turn.all(cls) if entity.id not in known)

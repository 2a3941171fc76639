"""The rulings by which a GM creates and removes entities, and gives a kind a new field."""

import re
from typing import Any, Self

from turnledger.domain import limits
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.engine.creation import checked_name, create_entities, read_entity, write_field
from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.world import E, World
from turnledger.domain.errors import Illegal
from turnledger.domain.ids import field_name, slug
from turnledger.domain.orders.grammar import read_line
from turnledger.domain.rulings.fields import AnyId, kind_in_force, split_key
from turnledger.domain.schema import custom_fields, facts
from turnledger.domain.schema.entities import CUSTOM_AUDIENCES, CUSTOM_TYPES, Actor, Entity, Kind, kind_name, replace
from turnledger.domain.schema.forms import Ruling
from turnledger.domain.schema.values import quoted, unknown

_ASSIGNMENT = re.compile(r'"[^"]*"|“[^”]*”|\{[^{}]*\}|(?<!\S)([\w-]+)\s*=')


class Create(Ruling, frozen=True, tag="create"):
    """Brings a new entity into the game, such as a player who joins."""

    syntax = "create {kind}"
    usage = "create KIND NAME [FIELD=VALUE...]"
    kind: str
    given: dict[str, str] = {}  # noqa: RUF012 - msgspec makes a new one for each instance

    def refine(self, world: World) -> Self:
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

    def run(self, turn: Turn) -> None:
        kind = kind_in_force(turn, self.kind)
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


class AddField(Ruling, frozen=True, tag="field"):
    """Gives a kind a field of the GM's own. It holds text and is seen by its owner, unless you say otherwise."""

    syntax = "field {kind}"
    usage = "field KIND NAME [text|integer|number|bool|list] [public|owner|gm]"
    kind: str
    name: str = ""
    type: str = "text"
    audience: str = "owner"

    def refine(self, world: World) -> Self:
        kind, rest = split_key(self.kind, world.index.by_name, "kind", "=")
        words, given = rest.split(), {}
        for _ in range(2):
            for part, choice in (("audience", custom_fields.AUDIENCE_CHOICE), ("type", custom_fields.TYPE_CHOICE)):
                if len(words) > 1 and part not in given and slug(words[-1]) in world.words(choice):
                    given[part] = world.words(choice)[slug(words.pop())]
        if len(words) > 1 and "type" not in given and not words[-1].endswith(('"', "”")):
            raise unknown("type or audience", words[-1], [*CUSTOM_TYPES, *CUSTOM_AUDIENCES])
        return replace(self, kind=kind, name=field_name(checked_name(" ".join(words))), **given)

    def spell(self, world: Any) -> str:
        return f"field {self.kind} {self.name} {self.type} {self.audience}"

    def run(self, turn: Turn) -> None:
        kind, declared = kind_in_force(turn, self.kind), turn.state.campaign["fields"].get(self.kind, {})
        custom_fields.check_free(self.name, kind.name, kind.fields)
        if self.name in kind.fields:
            raise Illegal(f"A {kind.name} has a field {quoted(self.name)} already.")
        if len(declared) >= limits.CUSTOM_FIELDS:
            raise Illegal(custom_fields.TOO_MANY)
        if kind.unlisted and self.audience == "public":
            raise Illegal(f"Only its owner knows of a {kind.name}, so it can have no public field.")
        to = GM if self.audience == "gm" else PUBLIC
        with turn.outcome(facts.FIELD_DECLARED, to=to, kind=kind.name, field=self.name):
            declaration = {"type": self.type, "audience": self.audience}
            turn.recorder.set_campaign_key("fields", kind.name, declared | {self.name: declaration}, GM)
        turn.recorder.load_settings()


class Remove(Ruling, frozen=True, tag="remove"):
    """Takes an entity out of the game, with whatever cannot exist without it. Other mentions of it are cleared."""

    syntax = "remove {entity}"
    entity: AnyId

    def run(self, turn: Turn) -> None:
        doomed = [self.entity]
        turn.get(Entity, self.entity)
        while doomed:
            if entity := turn.find(Entity, doomed.pop()):
                kind = turn.index.kinds[type(entity)]
                with turn.outcome(facts.REMOVED, to=kind.audience(entity), entity=entity, kind=kind.name):
                    turn.remove(entity)
                    doomed += forget_mentions(turn, entity)
        if not turn.actors():
            raise Illegal("A campaign needs at least one actor.")


def forget_mentions(turn: Turn, gone: Entity) -> list[str]:
    """Clears all mentions of a removed entity, and returns the ids of those that cannot do without it."""
    return [doomed for kind in turn.index.kinds.values() for doomed in _clear_references(turn, kind, gone)]


def _clear_references(turn: Turn, kind: Kind, gone: Entity) -> list[str]:
    """Clears one kind's references to a removed entity. Returns the ids of those that cannot exist without it."""
    doomed = []
    references = [field for field in kind.fields.values() if field.shape.item.sort == "ref"]
    for field in (each for each in references if each.origin == "custom"):
        for other in turn.all(kind.cls):
            if turn.state.record.get(other.id, {}).get(field.name) == gone.id:
                write_field(turn, other, field.name, None)
    for field in (each for each in references if each.origin == "kept"):
        # Maps are not indexed.
        for other in turn.all(kind.cls, **({} if field.shape.sort == "map" else {field.name: gone.id})):
            value: Any = getattr(other, field.name)
            if gone.id not in (value if isinstance(value, tuple | dict) else (value,)):
                continue
            if isinstance(value, tuple | dict) or field.shape.optional:
                turn.put(replace(other, **{field.name: _without(value, gone.id)}))
            elif isinstance(other, Actor):
                raise Illegal(f"{gone.name} is the {field.name} of {other.name}. Set that to something else first.")
            else:
                doomed.append(other.id)
    return doomed


def _without(value: Any, gone: str) -> Any:
    if isinstance(value, dict):
        return {key: item for key, item in value.items() if key != gone}
    return tuple(item for item in value if item != gone) if isinstance(value, tuple) else None


def create_as_ruled(turn: Turn, cls: type[E], words: str) -> E:
    """Does what `create KIND WORDS` does, for a rule set's own ruling that takes `NAME FIELD=VALUE...`."""
    known = set(turn.index.members[cls])
    read_line(turn, [Create], f"create {kind_name(cls)} {words}", "a ruling").run(turn)
    return next(entity for entity in turn.all(cls) if entity.id not in known)

"""The rulings by which a GM changes a field: of one entity or of many, for good or for some turns."""

import re
from collections.abc import Collection
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from turnledger.domain import hints, limits
from turnledger.domain.amounts import Amount, amount, tidy
from turnledger.domain.engine.creation import checked_name
from turnledger.domain.engine.timed import remember, shape_at, value_at, write_at
from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal
from turnledger.domain.ids import field_name, slug
from turnledger.domain.lazy import LazyModule
from turnledger.domain.schema import facts
from turnledger.domain.schema.entities import Entity, Field, Kind, replace
from turnledger.domain.schema.forms import Ruling
from turnledger.domain.schema.numbers import NUMBER
from turnledger.domain.schema.shapes import Range, Ref, Shape
from turnledger.domain.schema.values import checked_number, is_nothing, quoted, read_value, unknown, within_range

if TYPE_CHECKING:
    from turnledger.domain.rulings import amounts as ruling_amounts
    from turnledger.domain.rulings.amounts import WorkedAmount
else:
    ruling_amounts = LazyModule("turnledger.domain.rulings.amounts")

AnyId = Annotated[str, Ref()]
_DURATION = re.compile(r"\s+for\s+(\S+)\s+turns?\.?$", re.IGNORECASE)
_MARKED_KEY = re.compile(r"""(?P<field>[\w .:]*?\w)(?:\.?\[["“]?|\.["“])(?P<key>[^\]"”]+)(?:["”]?\]|["”])""")
FINEST = Fraction(1, 10**6)


def kind_in_force(world: World, name: str) -> Kind:
    """The kind that a ruling names. A what-if may replay the ruling under rules that lack it."""
    if name not in world.index.by_name:
        raise unknown("kind", name, world.index.by_name)
    return world.index.by_name[name]


def split_key(text: str, known: Any, what: str, link: str = "to") -> tuple[str, str]:
    """Splits `KEY VALUE`. The key may be of several words and have a dotted tail, and `link` or `=` may follow it."""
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


class _FieldRuling(Ruling, frozen=True, kw_only=True):
    """The base of `set` and `add`.

    With `every`, it changes each entity of that kind for which `where` holds, and `entity` is empty.
    """

    verb: ClassVar[str]
    link: ClassVar[str]
    entity: AnyId = ""
    field: str
    value: str = ""
    turns: int = 0
    every: str = ""
    where: str = ""

    def refine(self, world: World) -> Self:
        ruling, text = self, self.field
        if self.entity:
            kind = world.index.kinds[type(world.get(Entity, self.entity))]
        else:
            kind, where, text = _read_every(text, world)
            ruling = replace(self, every=kind.name, where=where)
        field, value = self._split_field(text, kind, world)
        name, _, key = field.partition(".")
        shape = kind.fields[name].shape
        shape = shape.parts[1] if key and shape.sort == "map" else shape
        duration = _DURATION.search(value)
        if duration and "text" not in (shape.sort, *(part.sort for part in shape.parts)):
            count = "1" if duration[1].lower() in ("a", "one") else duration[1]
            turns = read_value(Shape("whole", range=Range(1, limits.FIRST_TURN)), count, "The number of turns", world)
            ruling, value = replace(ruling, turns=turns), value[: duration.start()]
        return replace(ruling, field=field, value=value)

    def _split_field(self, text: str, kind: Kind, world: World) -> tuple[str, str]:
        """Splits `FIELD VALUE`. A map's key may be in brackets or quotes, and a known one may be of several words."""
        what = f"field of {kind.name}"
        if marked := _MARKED_KEY.match(text):
            name, value = split_key(f"{marked['field']} {text[marked.end() :]}", kind.fields, what, self.link)
            return f"{name}.{marked['key'].strip()}", value
        field, value = split_key(text, kind.fields, what, self.link)
        name, _, key = field.partition(".")
        shape = kind.fields[name].shape
        if key and shape.sort == "map" and shape.parts[0].sort != "text":
            for gap in reversed([*islice(re.finditer(r"\s+", value), limits.NAME_WORDS)]):
                with suppress(Illegal):
                    read_value(shape.parts[0], longer := f"{key} {value[: gap.start()]}", name, world)
                    return self._split_field(f"{name}[{longer}] {value[gap.end() :]}", kind, world)
        return field, value

    def spell(self, world: Any) -> str:
        where = f" where {self.where}" if self.where else ""
        duration = f" for {self.turns} turns" if self.turns else ""
        return f"{self.verb} {self.entity or f'every {self.every}{where}'} {self.field} {self.value}{duration}"

    def run(self, turn: Turn) -> None:
        kind, entities = self._targets(turn)
        field, key = self._field(turn, kind)
        shape, amounts = shape_at(field, key), dict[str, "WorkedAmount"]()
        if shape.is_number and not _is_plain_number(self.value):
            # All amounts are worked out before any is applied, so that the order of the entities plays no part.
            formula = ruling_amounts.RulingFormula(turn, kind, self.value)
            amounts = {e.id: formula.work_out(e, self.field, kind.audience(e, field.seen)) for e in entities}
        for entity in entities:
            self._change(turn, turn.get(Entity, entity.id), field, key, amounts.get(entity.id))

    def _targets(self, turn: Turn) -> tuple[Kind, Collection[Entity]]:
        if self.entity:
            entity = turn.get(Entity, self.entity)
            return turn.index.kinds[type(entity)], [entity]
        kind = kind_in_force(turn, self.every)
        entities: Collection[Entity] = turn.all(kind.cls)
        if self.where:
            entities = ruling_amounts.matching(turn, kind, self.where)
        if not entities:
            turn.tell(facts.NONE_MATCHED, kind=kind.name, condition=self.where)
        return kind, entities

    def _field(self, turn: Turn, kind: Kind) -> tuple[Field, str]:
        name, _, key = self.field.partition(".")
        if name not in kind.fields:
            raise unknown(f"field of {kind.name}", name, kind.fields)
        field = kind.fields[name]
        if field.origin == "computed":
            hint = hints.ASK_WHY.format(entity=self.entity, field=name) if self.entity else None
            raise Illegal(f"{name} is computed from other fields.", hint)
        if key and field.shape.sort != "map":
            raise Illegal(f"{name} has no parts to name with a dot.")
        return field, key and str(read_value(field.shape.parts[0], key, f"key of {name}", turn))

    def _change(self, turn: Turn, entity: Entity, field: Field, key: str, worked: "WorkedAmount | None") -> None:
        name, shape = field.name, field.shape
        if key:
            key = next((known for known in value_at(turn, entity, name, "") or () if slug(known) == slug(key)), key)
            shape = replace(shape.parts[1], optional=True)
        before = value_at(turn, entity, name, key)
        if worked:
            value, figures = self._worked_result(shape, Fraction(Decimal(before or 0)), worked.amount)
        else:
            value, figures = self.result(shape, before, turn)
        if name == "name":
            value = _free_name(turn, checked_name(value), entity.id)
        fact = facts.FIELD_ADDED if "sum" in figures else facts.FIELD_SET
        label, to = f"{name}.{key}" if key else name, turn.index.kinds[type(entity)].audience(entity, field.seen)
        if self.turns:
            figures["turns"] = self.turns
        because = worked.rolls if worked and worked.rolls else None
        with turn.outcome(fact, because=because, to=to, entity=entity, field=label, **figures):
            if worked:
                turn.recorder.current.working = worked.audience
            write_at(turn, entity, name, key, value)
            if self.turns and value != before:
                remember(turn, entity, name, key, (before, value), self.turns)

    def _worked_result(self, shape: Shape, before: Fraction, given: Amount) -> tuple[Any, dict[str, Any]]:
        """The result of a formula, kept within the field's range, since the GM could not know what it would give."""
        base = before if self.verb == "add" else 0
        given = given.down() if shape.sort == "whole" else given.down(FINEST)
        if shape.range.low is not None:
            given = given.at_least(the_least_allowed=shape.range.low - base)
        if shape.range.high is not None:
            given = given.at_most(the_most_allowed=shape.range.high - base)
        if not -limits.NUMBER <= (total := base + given.value) <= limits.NUMBER:
            raise Illegal(f"{self.field} must lie within {limits.NUMBER:,} of zero.")
        return checked_number(shape, tidy(total), self.field), {"sum" if self.verb == "add" else "value": given}

    def result(self, shape: Shape, before: Any, turn: Turn) -> tuple[Any, dict[str, Any]]:
        """For a value that is no formula: the new stored value, and the figures that tell of it."""
        raise NotImplementedError


def _is_plain_number(text: str) -> bool:
    """Whether a value is one number, as people and spreadsheets write them, or a word for no value."""
    return is_nothing(text) or bool(NUMBER.fullmatch(re.sub(r"^[-+−–]\s+|\.$", "", text)))


def _read_every(text: str, world: World) -> tuple[Kind, str, str]:
    """Splits `KIND [where CONDITION] REST`. The kind may be in the plural."""
    kinds = world.index.by_name
    plurals = {name + ending: name for name in kinds for ending in ("s", "es")}
    name, rest = split_key(text, plurals | kinds, "kind", "=")
    kind = kinds.get(name) or kinds.get(plurals.get(name, ""))
    if kind is None:
        raise unknown("kind", name, kinds)
    if not re.match(r"where\s", rest, re.IGNORECASE):
        return kind, "", rest
    condition, rest = ruling_amounts.split_condition(rest[len("where") :].strip())
    if not rest.strip():
        raise Illegal("The field and its value are missing after the condition.")
    return kind, condition, rest


def _free_name(turn: Turn, name: str, entity_id: str) -> str:
    if turn.lookup(slug(name)) not in (None, entity_id) or (slug(name) != entity_id and turn.taken(slug(name))):
        raise Illegal(f"The name {quoted(name)} is taken, or once was.")
    return name


class Set(_FieldRuling, frozen=True, tag="set"):
    """Gives a field a value, or a number a formula's. `FIELD.KEY` names one key of a map, and `name` renames."""

    syntax = ("set {entity} {field}", "set every|each|all {field}")
    usage = "set ENTITY|every KIND [where CONDITION] FIELD VALUE [for N turns]"
    verb, link = "set", "to"

    def result(self, shape: Shape, before: Any, turn: Turn) -> tuple[Any, dict[str, Any]]:
        cleared = shape.optional and shape.sort == "text" and self.value.casefold() == "none"
        value = None if cleared else read_value(shape, self.value, self.field, turn)
        return value, {"value": turn.find(Entity, value) if shape.sort == "ref" else value}


class Add(_FieldRuling, frozen=True, tag="add"):
    """Adds a number or formula to a number (a negative one takes away), or adds items to a list."""

    syntax = ("add {entity} {field}", "add every|each|all {field}")
    usage = "add ENTITY|every KIND [where CONDITION] FIELD AMOUNT [for N turns]"
    verb, link = "add", "by"

    def result(self, shape: Shape, before: Any, turn: Turn) -> tuple[Any, dict[str, Any]]:
        if shape.sort == "list":
            if re.match(r"[-−–—]\s*[^\d\s]", self.value):
                raise Illegal(f"`add` takes nothing out of a list. Use `set` to give all that {self.field} is to hold.")
            value = [*(before or ()), *read_value(replace(shape, optional=False), self.value, self.field, turn)]
            if len(value) > limits.LIST_ITEMS:
                raise Illegal(f"{self.field} takes at most {limits.LIST_ITEMS:,} values.")
            return value, {"value": value}
        if not shape.is_number:
            raise Illegal(f"{self.field} is neither a number nor a list. Use `set`.")
        start = Decimal(before or 0)
        step = Decimal(read_value(Shape(shape.sort), self.value, self.field, turn))
        if self.every or self.turns or turn.named_values:
            # One ruling for many, for a while or as a check's stake goes as far as the field allows.
            step = within_range(shape, start + step) - start
        return checked_number(shape, start + step, self.field), {"sum": amount(ruling=step)}

"""Entities as a rule set declares them, and what the kernel works out from the declaration."""

from collections.abc import Callable, Collection, Iterable, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, TypeVar

from msgspec import NODEFAULT, Struct

from turnledger.domain.audience import GM, OWN, PUBLIC
from turnledger.domain.ids import slug
from turnledger.domain.schema.shapes import PLAIN, Choice, Mark, Range, Shape, required_of, shape_of, shapes_of

if TYPE_CHECKING:
    # mypy checks the field names given to this `replace`, and not those given to msgspec's.
    from dataclasses import replace as replace
else:
    from msgspec.structs import replace as replace

F = TypeVar("F", bound=Callable[..., Any])


class Entity(Struct, frozen=True, kw_only=True, tag_field="kind"):
    """A thing in the game, with an id and fields. Its `tag` is the stored name of its kind."""

    id: str
    name: Annotated[str, Mark.PUBLIC]
    rev: int = 0
    """Counts `put`s, so that a stale copy is refused. Not stored."""

    recurs: ClassVar[bool] = False
    """For kinds whose id is made from other things, and may come back after a removal."""

    hints: ClassVar[Mapping[str, str]] = {}
    """By key: how it is written, for a setup or ruling that gets it wrong."""

    def keepers(self) -> str:
        """The audience of the private fields."""
        return GM

    def witnesses(self) -> str:
        """The audience that knows of the entity and sees its public fields.

        By default that is everyone, unless the kind has no public field but its name; then it is the entity's keepers.
        """
        return PUBLIC

    @classmethod
    def tidy_id(cls, typed: str) -> str:
        """The id that a user meant by a typed one, for a kind whose ids are easily mistyped."""
        return typed

    @classmethod
    def restore_ids(cls, given: list[str]) -> list[str]:
        """The ids that a setup meant, where only all of them together show what a spreadsheet has done to one."""
        return given

    @classmethod
    def derive_name(cls, values: Mapping[str, Any], name_of: Callable[[str], str]) -> tuple[str, str] | None:
        """An id and a name made from the other fields, for an entity that is given with neither."""
        return None

    def fill_in(self, world: Any, given: Collection[str]) -> Self:
        """Fills in defaults that depend on other things, when a setup or a ruling creates the entity."""
        return self

    def check(self, world: Any) -> None:
        """Raises `Illegal` if a setup or a ruling has left the entity against the rules."""


class Actor(Entity, frozen=True, kw_only=True):
    """An entity that gives orders."""

    npc: Annotated[bool, Mark.GM_ONLY, Mark.INERT] = False
    email: Annotated[str | None, Mark.INERT] = None

    comes_with: ClassVar[tuple[str, ...]] = ()
    """The kinds of which a new player is offered one on joining, such as a ruler. Each has a field for its actor."""

    def keepers(self) -> str:
        return self.id


class Formula(Struct, frozen=True):
    """A computed field. `seen` is who sees its value, and `working` who sees its arithmetic."""

    entity: type[Entity]
    name: str
    shape: Shape
    compute: Callable[[Any, Any], Any]
    seen: str
    working: str


class Formulas(list[Formula]):
    """A rule set's computed fields. Call it to decorate a function of the world and an entity."""

    def __call__(
        self, entity: type[Entity], name: str, hint: Any = int, *, seen: str = OWN, working: str | None = None
    ) -> Callable[[F], F]:
        def declare(compute: F) -> F:
            self.append(Formula(entity, name, shape_of(hint), compute, seen, working or seen))
            return compute

        return declare


class Field(Struct, frozen=True):
    """A field of a kind. `seen` is PUBLIC, OWN or GM; `origin` is `kept`, `computed` or `custom`."""

    name: str
    shape: Shape
    seen: str
    origin: str
    inert: bool = False
    plain: type | None = None
    """The type of its values, if they are stored as they are."""
    start: Any = None
    """The stored value with which a custom field starts."""

    @property
    def is_secret(self) -> bool:
        """Whether only the GM sees it. Players are then not told even its name."""
        return self.seen == GM


HANDLES = "handles"
"""The field of every actor that lists the names under which its player posts."""
CUSTOM_TYPES = {"text": str, "integer": int, "number": Decimal, "bool": bool, "list": tuple[str, ...]}
CUSTOM_AUDIENCES = {"public": PUBLIC, "owner": OWN, "gm": GM}


def _kept(name: str, shape: Shape) -> Field:
    seen = PUBLIC if Mark.PUBLIC in shape.marks else GM if Mark.GM_ONLY in shape.marks else OWN
    return Field(name, shape, seen, "kept", Mark.INERT in shape.marks, PLAIN.get(shape.sort))


def _custom(name: str, declared: Mapping[str, Any]) -> Field:
    """A field that the GM declared.

    A rule file that extends another rule set may give such a field a start, a range, its words or its kind.
    """
    shape = shape_of(CUSTOM_TYPES[declared["type"]])
    shape.optional, shape.range = True, Range(declared.get("min"), declared.get("max"))
    if "words" in declared:
        shape.sort, shape.choice = "word", Choice(lambda _: declared["words"])
    elif "kind" in declared:
        shape.sort, shape.kinds = "ref", (declared["kind"],)
    return Field(name, shape, CUSTOM_AUDIENCES[declared["audience"]], "custom", start=declared.get("start"))


class Kind:
    """One kind of entity in one campaign: its kept, computed and custom fields, and who sees each."""

    def __init__(self, cls: type[Entity], formulas: Iterable[Formula], custom: Mapping[str, Any]) -> None:
        self.cls = cls
        self.name = kind_name(cls)
        self.formulas = [formula for formula in formulas if formula.entity is cls]
        self.slots = [_kept(name, shape) for name, shape in shapes_of(cls).items()]
        kept = [field for field in self.slots if field.name not in ("id", "rev")]
        kept.sort(key=lambda field: field.name != "name")
        self.fields = {field.name: field for field in kept}
        self.fields |= {f.name: Field(f.name, f.shape, f.seen, "computed") for f in self.formulas}
        if issubclass(cls, Actor):
            # Kept like a field of the GM's own, so that a campaign or plug-in that has one by this name keeps it.
            self.fields.setdefault(HANDLES, Field(HANDLES, shape_of(tuple[str, ...] | None), OWN, "custom", inert=True))
        for name, declared in custom.items():
            self.fields[name] = _custom(name, declared)
        self.required = [name for name in required_of(cls) if name not in ("id", "name")]
        self.stored_names = {"id", "kind", *self.fields, *(f"_{f.name}" for f in self.formulas)}
        shown = [field for field in self.fields.values() if field.seen == PUBLIC]
        self.unlisted = len(shown) == 1 and cls.witnesses is Entity.witnesses and not issubclass(cls, Actor)
        self.may_hide = self.unlisted or cls.witnesses is not Entity.witnesses
        self.audiences: dict[str, Callable[[Any], str]] = {
            PUBLIC: cls.keepers if self.unlisted else cls.witnesses,
            OWN: cls.keepers,
            GM: Entity.keepers,
        }
        self.blanks = {
            seen: {field.name: _blank(cls, field) for field in kept if field.seen in hidden}
            for seen, hidden in ((OWN, (GM,)), (PUBLIC, (GM, OWN)))
        }
        """What stands in for hidden values in the view of a keeper (OWN) and of anyone else (PUBLIC)."""

    def audience(self, entity: Entity, seen: str = PUBLIC) -> str:
        """Who sees a field of this entity that was declared with `seen`; by default, who knows of it."""
        return self.audiences[seen](entity)


_EMPTY = {"whole": 0, "decimal": Decimal(0), "bool": False, "list": (), "map": {}, "text": "", "word": "", "ref": ""}


def _blank(cls: type[Entity], field: Field) -> Any:
    defaults = dict(zip(reversed(cls.__struct_fields__), reversed(cls.__struct_defaults__), strict=False))
    default = defaults.get(field.name, NODEFAULT)
    if default is not NODEFAULT and field.shape.sort not in ("map", "struct"):
        return default
    return None if field.shape.optional else _EMPTY.get(field.shape.sort)


def kind_name(cls: type[Entity]) -> str:
    return str(cls.__struct_config__.tag)


def id_for(cls: type[Entity], name: str) -> str:
    return cls.tidy_id(slug(name))

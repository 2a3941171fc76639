"""What a declared type says about its values. Fields, tables, options and the slots of orders all use it."""

import types
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import Struct

T = TypeVar("T")


class Ref:
    """Marks a `str` as the id of an entity of one of these kinds. With none, any kind will do."""

    ACTOR = "@actor"

    def __init__(self, *kinds: str) -> None:
        self.kinds = kinds


class Choice:
    """Marks a `str` as one of the words that `words` draws from the tables. `also` maps other spellings."""

    def __init__(self, words: Callable[[Any], Iterable[str]], also: Mapping[str, str] | None = None) -> None:
        self.words = words
        self.also = also or {}


class Range(Struct, frozen=True):
    """The values that a user may give for a number, both ends included."""

    low: int | None = None
    high: int | None = None


class Mark(Enum):
    """Further things to say of a field or slot, inside `Annotated`."""

    PUBLIC = "Seen by all who know of the entity."
    GM_ONLY = "Hidden even from the entity's own actor."
    SCRATCH = "Passes something from one phase to the next; reports and diffs leave it out."
    INERT = "No formula reads it, so a change to it recomputes nothing."
    OPEN = "A table to which a GM may add keys."
    MONEY = "In an order, the name of the currency may follow."
    NAME = "In an order, a few words of the writer's choosing rather than the rest of the line."
    UNLISTED = "In an order, an entity that the writer cannot see may be named too. None such is ever suggested."
    CHUNK = "In an order, everything up to the next space."


Count: TypeAlias = Annotated[int, Range(0)]
Positive: TypeAlias = Annotated[int, Range(1)]
ActorId: TypeAlias = Annotated[str, Ref(Ref.ACTOR)]


class Shape(Struct):
    """What a declared type says about its values.

    `sort` is one of: whole decimal bool text word ref list tuple map struct.
    """

    sort: str
    optional: bool = False
    marks: frozenset[Mark] = frozenset()
    range: Range = Range()
    choice: Choice | None = None
    kinds: tuple[str, ...] = ()
    parts: tuple["Shape", ...] = ()
    """A list's item, a map's key and value, or a tuple's items."""
    struct: Any = None

    @property
    def is_number(self) -> bool:
        return self.sort in ("whole", "decimal")

    @property
    def item(self) -> "Shape":
        """The shape of a list's items or a map's keys. That of a single value is its own."""
        return self.parts[0] if self.parts else self


PLAIN: dict[str, type] = {"whole": int, "bool": bool, "text": str, "word": str, "ref": str}
"""The sorts whose values are stored as they are."""
_SORTS = {int: "whole", Decimal: "decimal", bool: "bool", str: "text"}


def shape_of(hint: Any) -> Shape:
    """Reads a type annotation. Floats and sets have no shape, which keeps them out of the state."""
    origin, args = get_origin(hint), get_args(hint)
    if origin is Annotated:
        shape = shape_of(args[0])
        for note in args[1:]:
            if isinstance(note, Ref):
                shape.sort, shape.kinds = "ref", note.kinds
            elif isinstance(note, Choice):
                shape.sort, shape.choice = "word", note
            elif isinstance(note, Range):
                shape.range = note
            elif isinstance(note, Mark):
                shape.marks |= {note}
        return shape
    if origin in (Union, types.UnionType) and len(args) == 2 and type(None) in args:
        shape = shape_of(args[args[0] is type(None)])
        shape.optional = True
        return shape
    if origin is Literal:
        return Shape("word", choice=Choice(lambda _: args))
    if origin is tuple and args[-1] is ...:
        return Shape("list", parts=(shape_of(args[0]),))
    if origin in (tuple, dict):
        return Shape("map" if origin is dict else "tuple", parts=tuple(map(shape_of, args)))
    if isinstance(hint, type) and issubclass(hint, Struct):
        return Shape("struct", struct=hint)
    if hint in _SORTS:
        return Shape(_SORTS[hint])
    raise TypeError(f"{hint!r} is not a type that can be stored")


@lru_cache(maxsize=1024)
def shapes_of(struct: Any) -> dict[str, Shape]:
    """The shape of each field of a Struct, in the order of its fields."""
    hints: dict[str, Any] = {}
    for base in reversed(struct.__mro__):
        if issubclass(base, Struct) and base is not Struct:
            hints |= base.__annotations__
    return {name: shape_of(hints[name]) for name in struct.__struct_fields__}


@lru_cache(maxsize=1024)
def choices_of(struct: Any) -> dict[str, Choice]:
    """The fields of a Struct that hold a word or a list of words, each with its choice."""
    items = {name: shape.parts[0] if shape.sort == "list" else shape for name, shape in shapes_of(struct).items()}
    return {name: shape.choice for name, shape in items.items() if shape.choice}


@lru_cache(maxsize=1024)
def required_of(struct: Any) -> tuple[str, ...]:
    """The fields of a Struct that have no default."""
    names, defaults = struct.__struct_fields__, struct.__struct_defaults__
    padded = (msgspec.NODEFAULT,) * (len(names) - len(defaults)) + defaults
    return tuple(name for name, default in zip(names, padded, strict=True) if default is msgspec.NODEFAULT)


@lru_cache(maxsize=1024)
def _nothing(struct: Any) -> dict[str, None]:
    return {name: None for name, shape in shapes_of(struct).items() if shape.optional}


@lru_cache(maxsize=1024)
def _with_maps(struct: Any) -> list[str]:
    def may_hold_one(shape: Shape) -> bool:
        return shape.sort in ("map", "struct") or any(map(may_hold_one, shape.parts))

    return [name for name, shape in shapes_of(struct).items() if may_hold_one(shape)]


def stored(value: Any) -> Any:
    """A typed value as JSON values, with its maps in key order."""
    return msgspec.to_builtins(value, order="deterministic", str_keys=True)


def typed(struct: type[T], values: dict[str, Any]) -> T:
    """Stored values as their Struct. The record leaves out what is null, and keeps maps in any order."""
    values = _nothing(struct) | values  # type: ignore[arg-type]
    for name in _with_maps(struct):  # type: ignore[arg-type]
        if values.get(name):
            values[name] = stored(values[name])
    return msgspec.convert(values, struct, str_keys=True)

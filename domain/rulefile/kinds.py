"""Reads a rule file's `[kinds]`: their fields, who sees each, and the entity classes that hold them."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any, TypeVar, cast

from msgspec import NODEFAULT, Struct, defstruct
from msgspec.structs import replace

from turnledger.domain import limits
from turnledger.domain.audience import GM, OWN, PUBLIC, among
from turnledger.domain.errors import Illegal
from turnledger.domain.formulas.errors import Source
from turnledger.domain.formulas.library import Catalogue, Group
from turnledger.domain.ids import field_name
from turnledger.domain.rulefile.document import Section
from turnledger.domain.rulefile.tables import new_catalogue
from turnledger.domain.schema.custom_fields import RESERVED_FIELDS
from turnledger.domain.schema.entities import HANDLES, Actor, Entity
from turnledger.domain.schema.shapes import Choice, Mark, Range, Ref, Shape, shape_of
from turnledger.domain.schema.values import read_value, unknown, vocabulary
from turnledger.domain.toml import KeyPath

S = TypeVar("S", bound=Struct)
AUDIENCES = {"public": PUBLIC, "owner": OWN, "private": OWN, "gm": GM}
KIND_KEYS = ("about", "cedable")
RESERVED_NAMES = {"me", "it", "turn", "yes", "no", "true", "false", "none", "nobody", "not", "every"}
_TAKEN_FIELDS = {*RESERVED_NAMES, *RESERVED_FIELDS, *dir(Actor), HANDLES}
_FIELD_KEYS = (
    *("type", "start", "min", "max", "seen", "formula", "each", "prefix", "per"),
    *("required", "keeper", "temporary", "about"),
)
_PLAIN_TYPES = {"number": int, "integer": int, "decimal": Decimal, "flag": bool, "yes_no": bool, "text": str}
EMPTY_VALUES = {"whole": 0, "decimal": Decimal(0), "bool": False, "text": "", "list": (), "map": {}}


class FieldSpec(Struct):
    """One field as declared. A computed one has a `formula`; `row` is its table and row, if it is one of a group.

    `seen` is None for a computed field whose audience is to follow from what it reads.
    """

    name: str
    path: KeyPath
    hint: Any
    seen: str | None
    about: str = ""
    default: Any = None
    formula: Source | None = None
    start: Source | None = None
    low: Source | None = None
    high: Source | None = None
    row: tuple[Catalogue, str] | None = None
    keeper: bool = False
    temporary: bool = False

    @property
    def shape(self) -> Shape:
        return shape_of(self.hint)


class KindSpec(Struct):
    name: str
    section: Section
    fields: dict[str, FieldSpec] = {}
    groups: dict[str, Group] = {}

    @property
    def kept(self) -> list[FieldSpec]:
        return [field for field in self.fields.values() if field.formula is None]

    @property
    def keepers(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.kept if field.keeper)


class KindReader:
    """Reads a kind's fields. `kinds` names every kind, and `seen` is the audience of a field that gives none."""

    def __init__(self, kinds: list[str], player: str, catalogues: dict[str, Catalogue], seen: str) -> None:
        self.kinds, self.player, self.catalogues, self.seen = kinds, player, catalogues, seen

    def words(self, choice: Choice) -> Mapping[str, str]:
        return vocabulary(choice, None)

    def identify(self, name: str, *kinds: str) -> str:
        raise Illegal("A rule file cannot start a field with an entity. Give it in the setup, or by a formula.")

    def hint_of(self, words: str) -> Any:
        """The annotation for `number`, `decimal`, `flag`, `text`, a kind, a table, or `list of` a kind or table."""
        name = field_name(words)
        inner = name.removeprefix("list_of_")
        if inner != name:
            inner = inner if inner in self.kinds or inner in self.catalogues else inner.removesuffix("s")
        if inner in self.kinds:
            hint: Any = Annotated[str, Ref(inner)]
        elif inner in self.catalogues:
            hint = Annotated[str, self.catalogues[inner].choice]
        elif name in _PLAIN_TYPES:
            return _PLAIN_TYPES[name]
        else:
            known = [*self.kinds, *self.catalogues, *(() if inner != name else ("number", "decimal", "flag", "text"))]
            raise unknown("type", words.split()[-1] if inner != name else words, known)
        return hint if inner == name else tuple[hint, ...]

    def read(self, name: str, section: Section, taken: set[str]) -> KindSpec:
        kind, taken = KindSpec(name, section), taken | _TAKEN_FIELDS
        for key in section:
            if key not in KIND_KEYS and section.check_name(key, taken):
                with section.reading(key, key):
                    fields = self._fields(kind, key, self._declaration(section, key))
                    for field in fields:
                        if field.row and field.name in {*taken, *section}:
                            raise Illegal(f"This makes a field {field.name}, and that name is taken. Give a prefix.")
                    if len(kind.fields) + len(fields) > limits.CUSTOM_FIELDS:
                        raise Illegal(f"A kind has at most {limits.CUSTOM_FIELDS} fields.")
                    kind.fields |= {field.name: field for field in fields}
                    taken.update(kind.fields)
                if key in section.mistakes.broken:
                    kind.groups.pop(key, None)
        return kind

    @staticmethod
    def _declaration(section: Section, key: str) -> Section:
        """A field's table. A bare value is short for its start, its formula or its type."""
        given = section.raw(key)
        if isinstance(given, str):
            given = {"formula" if given.startswith("=") else "type": given}
        elif not isinstance(given, dict):
            given = {"type": given, "start": given[0]} if isinstance(given, list) and given else {"start": given}
        return Section(given, section.path_of(key), section.mistakes)

    def _fields(self, kind: KindSpec, name: str, given: Section) -> list[FieldSpec]:
        given.expect("a field", _FIELD_KEYS)
        field = FieldSpec(name, given.path, int, given.choice("seen", AUDIENCES, "") or None, given.prose())
        field.hint, field.formula = self._declared_hint(name, given), given.formula("formula")
        if field.formula is None:
            self._read_stored_field(field, given)
        elif stray := {"start", "min", "max", "per", "required", "keeper", "temporary"} & set(given):
            raise Illegal(f"A field that is worked out by a formula takes no {min(stray)}.")
        if "each" not in given:
            return [field]
        catalogue, prefix = self._catalogue(given, "each"), given.get("prefix", str, "")
        names = {row: field_name(f"{prefix} {row}") for row in catalogue.rows}
        if any(each[0].isdigit() for each in names.values()):
            raise Illegal("A field's name starts with a letter. Give a prefix.")
        kind.groups[name] = Group(catalogue, names)
        return [replace(field, name=each, row=(catalogue, row)) for row, each in names.items()]

    def _catalogue(self, given: Section, key: str) -> Catalogue:
        name = field_name(given.get(key, str, ""))
        if name not in self.catalogues:
            raise unknown("table", given.raw(key), self.catalogues)
        return self.catalogues[name]

    def _declared_hint(self, name: str, given: Section) -> Any:
        declared, start = given.raw("type"), given.raw("start")
        if isinstance(declared, list):
            words = given.words("type")
            if name in self.catalogues and self.catalogues[name].rows != words:
                raise Illegal(f"Other words are called {name} already. List these under [tables], and name the table.")
            return Annotated[str, self.catalogues.setdefault(name, new_catalogue(name, words)).choice]
        if declared is not None:
            return self.hint_of(given.get("type", str, "number"))
        if isinstance(start, str) and not start.startswith("="):
            return str
        return type(start) if isinstance(start, bool | Decimal) else int

    def _read_stored_field(self, field: FieldSpec, given: Section) -> None:
        """Fills in a stored field's range, default, keeper and audience from its section."""
        sort, start = field.shape.sort, given.raw("start")
        if sort in ("whole", "decimal"):
            low, high = (given.raw(key) if type(given.raw(key)) is int else None for key in ("min", "max"))
            if low is not None and high is not None and low > high:
                raise Illegal("min is above max.")
            field.low = given.formula("min") if low is None else None
            field.high = given.formula("max") if high is None else None
            field.hint = Annotated[field.hint, Range(low, high)]
            field.default = max(low or 0, 0) if high is None else min(max(low or 0, 0), high)
        elif "min" in given or "max" in given or "per" in given:
            raise Illegal("Only a number takes min, max or per.")
        if "per" in given:
            field.hint, field.default = dict[self.hint_of(given.get("per", str, "")), field.hint], None  # type: ignore[misc]
            if field.shape.parts[0].sort not in ("word", "ref"):
                raise Illegal("per names a table or a kind.")
        if isinstance(start, str) and start.startswith("="):
            field.start, start = given.formula("start"), None
        if start is not None:
            field.default = read_value(field.shape, start, "start", self)
        field.default = _typed_default(field.shape.sort, field.default)
        if given.get("required", bool, False):
            field.default = NODEFAULT
        elif field.default is None:
            field.hint = field.hint | None
        refers_to = (field.shape.parts[0] if sort == "list" else field.shape).kinds
        field.keeper = given.get("keeper", bool, field.name == "owner" and refers_to == (self.player,))
        if field.keeper and refers_to != (self.player,):
            raise Illegal(f"A keeper is a {self.player}, or a list of them.")
        if field.name == "hidden" and sort != "bool":
            raise Illegal("hidden is true or false.")
        field.seen, field.temporary = field.seen or self.seen, given.get("temporary", bool, False)
        if field.temporary and field.default is NODEFAULT:
            raise Illegal("A temporary field goes back to its start, so it cannot be required.")


def _typed_default(sort: str, value: Any) -> Any:
    if value is None:
        return EMPTY_VALUES.get(sort)
    if sort == "map" and value:
        raise Illegal("A field with per starts empty. Give its numbers in the setup.")
    if sort == "decimal":
        return Decimal(value)
    return tuple(value) if sort == "list" else value


def entity_class(kind: KindSpec, is_player: bool) -> type[Entity]:
    """The Struct of a kind. Its `keeper` fields see what is private, and `hidden` leaves it known only to them."""
    keeper_fields, kept = kind.keepers, {field.name: field for field in kind.kept}

    def keepers(entity: Any) -> str:
        return among(*(each for name in keeper_fields for each in _as_tuple(getattr(entity, name))))

    def witnesses(entity: Any) -> str:
        return among(entity.keepers(), *(entity.known_to if told else ())) if entity.hidden else PUBLIC

    told = "known_to" in kept and kept["known_to"].shape.sort == "list"
    namespace: dict[str, Any] = {"__doc__": kind.section.prose()}
    if keeper_fields and not is_player:
        namespace["keepers"] = keepers
    if "hidden" in kept:
        if is_player:
            kind.section.report("hidden", "A player cannot be hidden. Give this field another name.")
        elif any(field.seen == PUBLIC for field in kept.values()):
            namespace["witnesses"] = witnesses
    fields = []
    for field in kept.values():
        marks = [{PUBLIC: Mark.PUBLIC, GM: Mark.GM_ONLY}.get(field.seen or OWN), field.temporary and Mark.SCRATCH]
        hint = Annotated[field.hint, *marks] if any(marks) else field.hint
        fields.append((field.name, hint, field.default))
    return tagged_struct(Actor if is_player else Entity, kind.name, fields, namespace)


def tagged_struct(base: type[S], name: str, fields: list[tuple[str, Any, Any]], namespace: dict[str, Any]) -> type[S]:
    """Makes a frozen subclass of an entity, order or ruling, whose stored name is `name`."""
    made = defstruct(name, fields, bases=(base,), namespace=namespace, tag=name, frozen=True, kw_only=True)
    return cast(type[S], made)


def _as_tuple(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def added_field(field: FieldSpec) -> dict[str, Any]:
    """How the campaign records a field that is added to a kind of the extended rules: like one of the GM's own."""
    shape = field.shape
    if shape.parts or field.keeper or field.start or field.default is NODEFAULT:
        raise Illegal(
            "On a kind of the extended rules, a new field holds one number, flag, text, row or entity,"
            " and starts with a plain value."
        )
    type_ = {"whole": "integer", "decimal": "number", "bool": "bool"}.get(shape.sort, "text")
    declared = {"type": type_, "audience": {PUBLIC: "public", OWN: "owner", GM: "gm"}[field.seen or OWN]}
    more = {
        "start": f"{field.default:f}" if shape.sort == "decimal" else field.default,
        "min": shape.range.low,
        "max": shape.range.high,
        "words": shape.choice and list(shape.choice.words(None)),
        "kind": shape.kinds[0] if shape.kinds else None,
    }
    return declared | {key: value for key, value in more.items() if value not in (None, "")}

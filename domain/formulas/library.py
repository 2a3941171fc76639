"""All that a formula can name apart from its variables: kinds, tables, and a rule file's own definitions."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from typing import Any

from msgspec import Struct

from turnledger.domain.formulas.errors import Source, SyntaxNode
from turnledger.domain.formulas.syntax import Parser
from turnledger.domain.formulas.terms import CompiledTerm, Variable
from turnledger.domain.formulas.types import NUMBER, TEXT, TRUTH, Type, list_of
from turnledger.domain.schema.entities import Kind
from turnledger.domain.schema.shapes import Choice, Ref, Shape, shapes_of
from turnledger.domain.schema.values import vocabulary


class Column(Struct):
    """A column of a catalogue. Its `cells`, by row, are values of `type` or, with no type, the sources of formulas.

    A `stored` column is read from the campaign's tables, where a house rule may have changed it.
    """

    type: Type | None
    cells: dict[str, Any]
    stored: bool = False


class Catalogue(Struct):
    """A table of a rule file, with named rows. `ranges` gives the lowest and highest number that finds each row."""

    name: str
    rows: list[str]
    choice: Choice
    type: Type
    columns: dict[str, Column] = {}
    ranges: list[tuple[int | None, int | None, str]] = []
    secret: bool = False


class Definition(Struct, frozen=True):
    """A named formula or procedure. It is compiled afresh at each place where it is used."""

    name: str
    parameters: tuple[str, ...]
    source: Source
    secret: bool = False


class Group(Struct, frozen=True):
    """Fields that are declared together, one for each row of a catalogue. `fields` maps each row to its field."""

    catalogue: Catalogue
    fields: dict[str, str]


class CompiledField(Struct, frozen=True):
    """A computed field of a rule file. `seen` is None for one that is not recorded, such as a list of entities."""

    term: CompiledTerm
    me: Variable
    seen: str | None


class Library:
    """The names that formulas may use. A Python rule set has only kinds and tables; a rule file adds the rest."""

    def __init__(self, parser: Parser, kinds: Mapping[str, Kind], actor: str, tables: Any) -> None:
        self.parser = parser
        self.kinds, self.actor = dict(kinds), actor
        self.tables = tables
        self.table_shapes = shapes_of(tables.__class__)
        self.catalogues: dict[str, Catalogue] = {}
        self.definitions: dict[str, Definition] = {}
        self.secret_numbers: dict[str, CompiledTerm] = {}
        self.groups: dict[tuple[str, str], Group] = {}
        self.computed: dict[tuple[str, str], Callable[[SyntaxNode], CompiledField]] = {}
        """By kind and field. Each is compiled when it is first named, so that fields may be declared in any order."""
        self.keepers: dict[str, tuple[str, ...]] = {}
        """By kind: the fields that name those who see an entity's private fields."""
        self.knows_all = True
        """False for a player's formulas, to which the GM's secret fields are unknown."""
        self.free_slot = 0
        """The first slot of a frame that the rule file's own formulas do not use."""

    def for_players(self) -> "Library":
        """A copy without what the GM or a rule file keeps secret."""
        library = copy(self)
        library.knows_all = False
        library.catalogues = {name: each for name, each in self.catalogues.items() if not each.secret}
        library.definitions = {name: each for name, each in self.definitions.items() if not each.secret}
        library.secret_numbers = {}
        return library

    def is_secret_member(self, kind: str, name: str) -> bool:
        """Whether a field of a kind, or a group of its fields, is the GM's alone."""
        fields, group = self.kinds[kind].fields, self.groups.get((kind, name))
        return any(each in fields and fields[each].is_secret for each in (group.fields.values() if group else [name]))

    def member_names(self, type_: Type) -> Iterable[str]:
        """What may follow a value of this type after a dot."""
        if type_.sort == "entity" and type_.name:
            extra = (name for kind, name in (*self.groups, *self.computed) if kind == type_.name)
            names = (*self.kinds[type_.name].fields, *extra)
            return dict.fromkeys(n for n in names if self.knows_all or not self.is_secret_member(type_.name, n))
        if type_.sort == "word" and type_.name in self.catalogues:
            return self.catalogues[type_.name].columns
        return shapes_of(type_.struct) if type_.sort == "record" else ()

    def type_of(self, shape: Shape) -> Type | None:
        """The type of a field or table, or None if formulas cannot read it."""
        if shape.sort == "ref":
            kind = shape.kinds[0] if len(shape.kinds) == 1 else ""
            return Type("entity", self.actor if kind == Ref.ACTOR else kind)
        if shape.choice:
            words = list(shape.choice.words(self.tables))
            own = (each for each in self.catalogues.values() if each.choice is shape.choice)
            alike = (each for each in self.catalogues.values() if each.rows == words)
            catalogue = next(own, None) or next(alike, None)
            return catalogue.type if catalogue else Type("word", words=vocabulary(shape.choice, self.tables))
        if shape.sort in ("list", "map"):
            key, item = self.type_of(shape.parts[0]), self.type_of(shape.parts[-1])
            return item and (list_of(item) if shape.sort == "list" else Type("map", item=item, key=key))
        if shape.sort == "struct":
            return Type("record", struct=shape.struct)
        return {"whole": NUMBER, "decimal": NUMBER, "bool": TRUTH, "text": TEXT}.get(shape.sort)

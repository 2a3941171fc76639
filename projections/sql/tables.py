"""The cached tables and their columns."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from turnledger.domain.ids import field_name
from turnledger.domain.schema.entities import Kind, kind_name
from turnledger.domain.schema.shapes import Shape, shapes_of
from turnledger.projections.history import History

Columns = dict[str, str]
TableLines = Iterator[tuple[str, bytes]]
"""Table names, each with some of its rows as lines of JSON."""
DECIMAL = "DECIMAL(38,9)"
FIRST, LAST = "@first", "@last"
"""An entity is stored once for each run of turns in which it stays the same."""

_SCALARS = {"whole": "BIGINT", "decimal": DECIMAL, "bool": "BOOLEAN"}


def columns(text: str) -> Columns:
    """Reads `name:TYPE` words. A bare name is text."""
    return {name: type or "VARCHAR" for name, _, type in (word.partition(":") for word in text.split())}


_WHEN = "turn:INTEGER seq:INTEGER"
TABLES = {
    "events": columns(
        f"id {_WHEN} phase type actor audience text recorded_at:TIMESTAMP entry_hash data:JSON"
        " command stored_on position:BIGINT"
    ),
    "orders": columns(
        f"id {_WHEN} phase actor text status reason source standing:BOOLEAN form args:JSON audience"
        " recorded_at:TIMESTAMP"
    ),
    "rolls": columns(
        f"id {_WHEN} phase actor purpose sides:INTEGER faces:INTEGER[] modifier:BIGINT total:BIGINT target:BIGINT"
        " success:BOOLEAN source audience modifiers:MAP(VARCHAR,BIGINT) text causes:VARCHAR[]"
    ),
    "outcomes": columns(f"id {_WHEN} phase actor kind rule text causes:VARCHAR[] audience figures:JSON"),
    # As JSON or VARIANT, `before` and `after` would be rounded in silence by sums and comparisons.
    "changes": columns(
        f"outcome {_WHEN} phase entity field key before after before_number:{DECIMAL} after_number:{DECIMAL}"
        f" delta:{DECIMAL} rule audience"
    ),
    "rulings": columns(f"id {_WHEN} text reason audience answers status recorded_at:TIMESTAMP"),
    "phases": columns(f"{_WHEN} phase beacon recorded_at:TIMESTAMP"),
    "notes": columns(f"id {_WHEN} text audience recorded_at:TIMESTAMP"),
    # One row asks a question, and a later one, perhaps in another file, settles it.
    "questions": columns(f"id {_WHEN} actor kind text audience outcome status ruling"),
}
EVENT_INDEX, EVENT_TEXTS, EVENT_DETAILS = "index", "texts", ("text", "data")
EVENT_TABLES = {EVENT_INDEX: EVENT_DETAILS, EVENT_TEXTS: ("data",), "events": ()}
"""The tables that can stand for `events`, the quickest to load first, each with the columns that it lacks."""
TABLES |= {
    table: {name: type for name, type in TABLES["events"].items() if name not in lacking}
    for table, lacking in EVENT_TABLES.items()
}


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def literals(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(literal, texts))}]"


def type_of(shape: Shape) -> str:
    if shape.struct:
        fields = (f"{quoted(name)} {type_of(part)}" for name, part in shapes_of(shape.struct).items())
        return f"STRUCT({', '.join(fields)})"
    if shape.sort == "map":
        return f"MAP(VARCHAR,{type_of(shape.parts[1])})"
    if shape.parts:
        types = {type_of(part) for part in shape.parts}
        return f"{types.pop()}[]" if len(types) == 1 else "JSON"
    return _SCALARS.get(shape.sort, "VARCHAR")


def table_of(kind: str) -> str:
    return f"entity-{field_name(kind)}"


def part_of(table: str) -> str:
    """The part of the cache that holds a table. A part is loaded when a query first needs it."""
    if table in (*EVENT_TABLES, "outcomes", "changes"):
        return table
    return "small" if table in TABLES else "entities"


class TableLayout(Struct):
    """One campaign's tables: the common ones, and one for each kind of entity."""

    kinds: dict[str, Kind]
    tables: dict[str, Columns]
    setup_turn: int

    @classmethod
    def of(cls, history: History) -> "TableLayout":
        rules, custom = history.rules, history.now.campaign["fields"]
        kinds = {kind_name(c): Kind(c, rules.formulas, custom.get(kind_name(c), {})) for c in rules.all_entities}
        tables = dict(TABLES)
        for name, kind in kinds.items():
            fields = {field.name: type_of(field.shape) for field in kind.fields.values()}
            tables[table_of(name)] = {FIRST: "INTEGER", LAST: "INTEGER", "id": "VARCHAR", **fields}
        return cls(kinds, tables, history.setup_turn)

    def shown_turn(self, stored: int) -> int:
        """A turn's number in the views, where the setup is turn 0."""
        return 0 if stored == self.setup_turn else stored

    def tables_in(self, part: str) -> list[str]:
        return [table for table in self.tables if part_of(table) == part]

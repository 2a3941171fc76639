"""Entities as one audience sees them, as data and as tables."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from msgspec import Struct

from turnledger.domain.display import Cell
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal, Refusal
from turnledger.domain.ids import slug
from turnledger.domain.schema.entities import Entity, Field
from turnledger.domain.schema.shapes import Mark, Shape, shapes_of
from turnledger.domain.state import State
from turnledger.projections.document import Block, Document, Heading, Table
from turnledger.projections.sentences import figure_text

_WIDEST = 9
_LONGEST = 60


class Shown(Struct):
    """`turn` is the last one resolved. Each entity has its `kind`, and the fields that the viewer sees."""

    campaign: str
    rules: str
    branch: str
    turn: int
    entities: dict[str, dict[str, Any]]


def plain_value(shape: Shape, value: Any) -> Any:
    """A stored value with its decimals as numbers."""
    if value is None or not (shape.parts or shape.struct):
        return Decimal(value) if value is not None and shape.sort == "decimal" else value
    if shape.sort == "struct":
        return {key: plain_value(shapes_of(shape.struct)[key], item) for key, item in sorted(value.items())}
    if shape.sort == "map":
        return {key: plain_value(shape.parts[1], item) for key, item in sorted(value.items())}
    parts = shape.parts if shape.sort == "tuple" else shape.parts * len(value)
    return [plain_value(part, item) for part, item in zip(parts, value, strict=True)]


def cell(shape: Shape, value: Any, state: State) -> Cell:
    """A stored or plain value for a table: a number as it is, anything else in words, entities by name."""
    if value is None or (shape.parts and not value):
        return None
    if shape.sort in ("whole", "decimal"):
        return value if shape.sort == "whole" else Decimal(value)
    if shape.sort == "ref":
        return state.name_of(value)
    if shape.sort == "list":
        mark = "; " if shape.parts[0].struct else ", "
        return mark.join(str(cell(shape.parts[0], item, state)) for item in value)
    if shape.sort == "map":
        key, part = shape.parts
        return ", ".join(f"{cell(key, k, state)} {cell(part, v, state)}" for k, v in sorted(value.items()))
    return figure_text(value)


def entity_id(view: View[Any, Any], name: str) -> str:
    """The entity that a user means. To a viewer who does not know of one, it does not exist."""
    try:
        return view.identify(name)
    except Illegal as error:
        raise Refusal(str(error), "`turnledger show` lists what there is.") from None


def shown(view: View[Any, Any], branch: str, only: str | None = None) -> Shown:
    state, entities = view.state, {}
    wanted = view.cast.by_name.get(slug(only)) if only and not view.lookup(slug(only)) else None
    one = view.get(Entity, entity_id(view, only)) if only and not wanted else None
    for kind in [view.cast.kinds[type(one)]] if one else [wanted] if wanted else view.cast.kinds.values():
        for entity in [one] if one else view.all(kind.cls):
            values = view.values(entity.id)
            fields = {name: plain_value(kind.fields[name].shape, value) for name, value in values.items()}
            entities[entity.id] = {"kind": kind.name, **fields}
    return Shown(state.campaign["name"], view.rules.name, branch, state.resolved, entities)


def shown_document(view: View[Any, Any], data: Shown) -> Document:
    blocks: list[Block] = []
    for kind in view.cast.kinds.values():
        if rows := [fields for fields in data.entities.values() if fields["kind"] == kind.name]:
            blocks += [Heading(kind.name.capitalize()), *_tables(list(kind.fields.values()), rows, view.state)]
    first = view.state.campaign["first_turn"]
    when = f"after turn {data.turn}" if data.turn >= first else "as set up"
    return Document(f"{data.campaign}, {f'in turn {view.number}' if view.state.open else when}", blocks)


def _tables(fields: list[Field], rows: list[dict[str, Any]], state: State) -> Iterator[Table]:
    """One entity reads down the page. Many read across it, in as many tables as it takes to fit."""
    columns = {field.name: [cell(field.shape, row.get(field.name), state) for row in rows] for field in fields}
    idle = {field.name for field in fields if Mark.SCRATCH in field.shape.marks}
    if len(rows) == 1:
        yield Table(("", ""), [(name, cells[0]) for name, cells in columns.items() if name in rows[0].keys() - idle])
        return
    names = [
        name for name, cells in columns.items() if name not in idle and any(c not in (None, "", "no") for c in cells)
    ]
    long = [name for name in names[1:] if any(len(str(each)) > _LONGEST for each in columns[name])]
    short = [name for name in names[1:] if name not in long]
    for group in [*(short[at : at + _WIDEST] for at in range(0, len(short) or 1, _WIDEST)), *([name] for name in long)]:
        yield Table(["name", *group], list(zip(columns["name"], *(columns[name] for name in group), strict=True)))

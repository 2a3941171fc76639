"""Entities as one audience sees them, as data and as tables."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from msgspec import Struct

from turnledger.domain import hints
from turnledger.domain.display import Cell
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal, Refusal
from turnledger.domain.ids import slug
from turnledger.domain.schema.entities import Entity, Field
from turnledger.domain.schema.shapes import Mark, Shape, shapes_of
from turnledger.domain.state import State
from turnledger.projections.document import Block, Bullets, Document, Heading, Item, Paragraph, Table
from turnledger.projections.formats.cells import cell_text
from turnledger.projections.sentences import figure_text

_LONGEST = 40
"""A value with more characters than this is listed under its table, not in it."""


class EntityListing(Struct):
    """What `show` gives: each entity's `kind` and visible fields. `turn` is the last one resolved."""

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
        return mark.join(_words(shape.parts[0], item, state) for item in value)
    if shape.sort == "map":
        key, part = shape.parts
        mark = "; " if part.parts or part.struct else ", "
        return mark.join(f"{_words(key, k, state)} {_words(part, v, state)}" for k, v in sorted(value.items()))
    if shape.sort == "tuple":
        return ", ".join(_words(part, item, state) for part, item in zip(shape.parts, value, strict=True))
    if shape.sort == "struct":
        given = [(name.replace("_", " "), part, value.get(name)) for name, part in shapes_of(shape.struct).items()]
        return ", ".join(
            _part_words(name, part, item, state)
            for name, part, item in given
            if item is not False and item not in (None, "", [], {})
        )
    return figure_text(value)


def _part_words(name: str, shape: Shape, value: Any, state: State) -> str:
    """One part of a record. A tick is its name, and a number follows its name."""
    if value is True:
        return name
    return f"{name}{'' if shape.sort in ('whole', 'decimal', 'word') else ':'} {_words(shape, value, state)}"


def _words(shape: Shape, value: Any, state: State) -> str:
    return figure_text(cell(shape, value, state))


def entity_id(view: View, name: str) -> str:
    """The entity that a user means. To a viewer who does not know of one, it does not exist."""
    try:
        return view.identify(name)
    except Illegal as error:
        raise Refusal(str(error), hints.LIST_ENTITIES) from None


def shown(view: View, branch: str, only: str | None = None) -> EntityListing:
    state, entities = view.state, {}
    wanted = view.index.by_name.get(slug(only)) if only and not view.lookup(slug(only)) else None
    one = view.get(Entity, entity_id(view, only)) if only and not wanted else None
    for kind in [view.index.kinds[type(one)]] if one else [wanted] if wanted else view.index.kinds.values():
        for entity in [one] if one else view.all(kind.cls):
            values = view.values(entity.id)
            fields = {name: plain_value(kind.fields[name].shape, value) for name, value in values.items()}
            entities[entity.id] = {"kind": kind.name, **fields}
    return EntityListing(state.campaign["name"], view.rules.name, branch, state.resolved, entities)


def shown_document(view: View, data: EntityListing, width: int = 100) -> Document:
    blocks: list[Block] = []
    for kind in view.index.kinds.values():
        fields = [field for field in kind.fields.values() if Mark.SCRATCH not in field.shape.marks]
        rows = {key: values for key, values in data.entities.items() if values["kind"] == kind.name}
        if len(rows) == 1:
            blocks += [Heading(kind.name.capitalize()), *_single_entity(fields, *rows.popitem(), view.state)]
        elif rows:
            blocks += [Heading(kind.name.capitalize()), *_tables(fields, list(rows.values()), view.state, width)]
    first = view.state.campaign["first_turn"]
    when = f"after turn {data.turn}" if data.turn >= first else "as set up"
    title = f"{data.campaign}, {f'in turn {view.number}' if view.state.open else when}"
    return Document(title, blocks or [Paragraph("There are none.")])


def value_lines(shape: Shape, value: Any, state: State) -> list[str]:
    """A value in words: on one line, or if its items are long, on a line for each."""
    if shape.sort == "list":
        lines = [_words(shape.parts[0], item, state) for item in value]
    elif shape.sort == "map":
        lines = [f"{_words(shape.parts[0], k, state)}: {_words(shape.parts[1], v, state)}" for k, v in value.items()]
    else:
        lines = []
    return lines if any(len(line) > _LONGEST / 2 for line in lines) else [_words(shape, value, state)]


def _single_entity(fields: list[Field], key: str, row: dict[str, Any], state: State) -> Iterator[Block]:
    """One entity as a table with a row for each field."""
    shapes = {field.name: field.shape for field in fields if field.name in row}
    texts = {name: cell_text(cell(shape, row[name], state)) for name, shape in shapes.items()}
    long = [name for name, text in texts.items() if name != "name" and len(text) > _LONGEST]
    short = [(name, text) for name, text in texts.items() if text and name not in long]
    yield Table(("", ""), [*short, *([("id", key)] if key != slug(row["name"]) else [])])
    yield Bullets([Item(name, value_lines(shapes[name], row[name], state)) for name in long])
    if empty := [name for name, text in texts.items() if not text]:
        yield Paragraph(f"Empty: {', '.join(empty)}.")


def _tables(fields: list[Field], rows: list[dict[str, Any]], state: State, width: int) -> Iterator[Block]:
    """Several entities with a row for each, split into as many tables as it takes to fit the width."""
    columns = {field.name: [cell(field.shape, row.get(field.name), state) for row in rows] for field in fields}
    sizes = {name: max(len(name), *(len(cell_text(each)) for each in cells)) for name, cells in columns.items()}
    filled = [field for field in fields if field.name != "name" and set(columns[field.name]) - {None, "", "no"}]
    groups, room = [list[str]()], width - sizes["name"]
    for name in (field.name for field in filled if sizes[field.name] <= _LONGEST):
        if groups[-1] and sum(sizes[each] + 2 for each in [*groups[-1], name]) >= room:
            groups.append([])
        groups[-1].append(name)
    for group in groups:
        yield Table(["name", *group], list(zip(columns["name"], *(columns[name] for name in group), strict=True)))
    for field in (field for field in filled if sizes[field.name] > _LONGEST):
        held = [row for row in rows if row.get(field.name)]
        yield Heading(field.name, 3)
        yield Bullets([Item(row["name"], value_lines(field.shape, row[field.name], state)) for row in held])

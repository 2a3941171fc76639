"""Entities as pages show them: one in full, or those of a kind as a table. All values are in words."""

import re
from collections.abc import Sequence

from msgspec import Struct

from turnledger.domain.engine.view import View
from turnledger.domain.schema.entities import Entity, Kind
from turnledger.domain.schema.shapes import Mark
from turnledger.domain.words import capitalized
from turnledger.projections.document import Bullets, Document, Item, Table
from turnledger.projections.entities import cell, value_lines
from turnledger.projections.formats.cells import cell_text
from turnledger.projections.sentences import label

ROWS = 100
_LONG_ID = re.compile(r"(?<![\w-])\w+(?:-\w+)+")
_LABELS = {"npc": "played by the GM", "email": "email", "handles": "posts as"}
"""The fields that are about the player, and not the game. They come last."""


class ProfileColumn(Struct):
    field: str
    label: str
    is_number: bool


class EntityRow(Struct):
    id: str
    name: str
    cells: dict[str, str]


class EntityTable(Struct):
    """Up to `ROWS` of `count` entities, from the place `start` on. A field that is blank in all of them is left out."""

    kind: str
    columns: list[ProfileColumn]
    rows: list[EntityRow]
    start: int
    count: int

    def document(self) -> Document:
        rows = [[row.name, *(row.cells[column.field] for column in self.columns)] for row in self.rows]
        return Document(field_label(self.kind), [Table(["Name", *(column.label for column in self.columns)], rows)])


class FieldValue(Struct):
    """One field of an entity, in words.

    A long list has a line for each of its items. `is_standing` marks the figures that decide the lead.
    """

    field: str
    label: str
    lines: list[str]
    is_standing: bool


class Profile(Struct):
    """One entity, and in `holdings` the things that name it, as their owner or otherwise."""

    id: str
    name: str
    kind: str
    values: list[FieldValue]
    holdings: list[EntityTable]

    def document(self) -> Document:
        items = [
            f"{each.label}: {each.lines[0]}" if len(each.lines) == 1 else Item(each.label, each.lines)
            for each in self.values
        ]
        return Document(self.name, [Bullets(items), *(each.document().blocks[0] for each in self.holdings)])


def field_label(name: str) -> str:
    return capitalized(_LABELS.get(name) or label(name))


def _with_names(view: View, text: str) -> str:
    """Rules keep ids in some text, as in `attack prudent-orchard chi`. Those that the viewer knows become names."""
    return _LONG_ID.sub(lambda found: getattr(view.find(Entity, found[0]), "name", found[0]), text)


def entity_table(view: View, kind: Kind, entities: Sequence[Entity], start: int = 0) -> EntityTable:
    shapes = {
        name: field.shape
        for name, field in kind.fields.items()
        if name not in ("id", "name") and Mark.SCRATCH not in field.shape.marks
    }
    rows = []
    for entity in entities[start : start + ROWS]:
        values = view.values(entity.id)
        cells = {
            name: _with_names(view, cell_text(cell(shape, values.get(name), view.state)))
            for name, shape in shapes.items()
        }
        rows.append(EntityRow(entity.id, entity.name, cells))
    columns = [
        ProfileColumn(name, field_label(name), shape.sort in ("whole", "decimal"))
        for name, shape in shapes.items()
        if any(row.cells[name] not in ("", "no") for row in rows)
    ]
    first = view.rules.standings if kind.cls is view.rules.actor else ()
    columns.sort(
        key=lambda each: first.index(each.field) if each.field in first else len(first) + (each.field in _LABELS)
    )
    return EntityTable(kind.name, columns, rows, start, len(entities))


def profile_of(view: View, entity: Entity) -> Profile:
    kind, stored = view.index.kinds[type(entity)], view.values(entity.id)
    standings = view.rules.standings if isinstance(entity, view.rules.actor) else ()
    values = [
        FieldValue(
            each.field,
            each.label,
            [
                _with_names(view, line)
                for line in value_lines(kind.fields[each.field].shape, stored[each.field], view.state)
            ],
            each.field in standings,
        )
        for each in entity_table(view, kind, [entity]).columns
    ]
    holdings = []
    for other in view.index.kinds.values():
        references = [name for name, field in other.fields.items() if field.shape.sort == "ref"]
        held = [
            each
            for each in (view.all(other.cls) if references else ())
            if each.id != entity.id and entity.id in [getattr(each, field, None) for field in references]
        ]
        if held:
            table = entity_table(view, other, held)
            # A column that has this entity's name in every row says nothing.
            table.columns = [c for c in table.columns if any(row.cells[c.field] != entity.name for row in table.rows)]
            holdings.append(table)
    return Profile(entity.id, entity.name, kind.name, values, holdings)

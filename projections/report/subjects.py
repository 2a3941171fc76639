"""Finds the value that a cell of a report's table shows, so that a page can lead from it to its account."""

from decimal import Decimal

from turnledger.domain.display import Cell, Progress
from turnledger.domain.engine.view import View
from turnledger.domain.ids import field_name, slug
from turnledger.projections.document import Table


def subjects_of(table: Table, view: View) -> dict[tuple[int, int], tuple[str, str]]:
    """The entity and field of each cell that holds a figure, by row and column.

    Tables are plain data, and rule sets make their own. So a cell is matched by its headings and by its value.
    A figure that is no one field, such as a line of a budget, has an empty field and the entity that its row is about.
    """
    treasury = view.rules.treasury
    is_account = bool(treasury and table.columns and slug(table.columns[0]) == slug(treasury.unit))
    found = {}
    for at, row in enumerate(table.rows):
        names = (view.lookup(slug(cell)) for cell in row if isinstance(cell, str) and not is_figure(cell))
        entities = [*filter(None, names), *([view.viewer] if view.viewer in view.state.record else [])]
        chief = ""
        for place, cell in enumerate(row):
            heading = table.columns[place] if place < len(table.columns) else ""
            if not (entities and is_figure(cell)):
                continue
            if treasury and is_account:
                found[at, place] = entities[0] if isinstance(row[0], str) else view.viewer, treasury.field
            elif heading in ("", "Now", "Was") and place and isinstance(row[0], str):
                if view.viewer in entities and field_name(row[0]) in view.values(view.viewer):
                    found[at, place] = view.viewer, field_name(row[0])
            elif heading == "Change" and chief:
                found[at, place] = entities[0], chief
            elif subject := next(filter(None, (_field_for(view, each, heading, cell) for each in entities)), None):
                found[at, place], chief = subject, subject[1]
            found.setdefault((at, place), (entities[0], ""))
    return found


def is_figure(cell: Cell) -> bool:
    if isinstance(cell, str):
        return cell[:1] in "+-−" and cell[1:2].isdigit()
    return cell is not None and not isinstance(cell, bool)


def _field_for(view: View, entity: str, heading: str, cell: Cell) -> tuple[str, str] | None:
    """A field with the cell's value, whose name starts like one of the heading's words or contains one."""
    number = cell.done if isinstance(cell, Progress) else cell
    words = [word for word in slug(heading).split("-") if word]
    fields = view.index.kinds[type(view.index.entities[entity])].fields
    equal = [
        name
        for name, value in view.values(entity).items()
        if fields[name].shape.sort in ("whole", "decimal") and Decimal(value or 0) == number
    ]
    named = [name for name in equal if name == field_name(heading)]
    named += [name for name in equal if any(part.startswith(word) for part in name.split("_") for word in words)]
    return (entity, named[0]) if named else None

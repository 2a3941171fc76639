"""Finds the value that a cell of a report's table shows, so that a page can lead from it to its account."""

import re
from decimal import Decimal
from functools import cache

from turnledger.domain.display import Cell, Progress
from turnledger.domain.engine.view import View
from turnledger.domain.ids import field_name, slug
from turnledger.projections.document import Table

_DIGIT = re.compile(r"\d")


class TableSubjects:
    """Finds the values behind the tables of one viewer's report.

    Tables are plain data, and rule sets make their own. So a cell is matched by its headings and by its value.
    """

    def __init__(self, view: View) -> None:
        self.view = view
        self._entity_named = cache(lambda text: view.lookup(slug(text)) if text else None)
        self._values, self._field_named = cache(view.values), cache(field_name)
        self._fields_by_value = cache(self._numbers)

    def of(self, table: Table, title: str = "") -> dict[tuple[int, int], tuple[str, str]]:
        """The entity and field of each cell that holds a figure, by row and column.

        A table is about the viewer, unless its `title` ends in another name, as "Budget of Brand" does, or it shows
        the one entity of some kind. A figure that is no one field, such as a line of a budget, has an empty field and
        the entity of its row. If nothing names an entity, that is empty too.
        """
        view, treasury = self.view, self.view.rules.treasury
        is_account = bool(treasury and table.columns and slug(table.columns[0]) == slug(treasury.unit))
        named = self._entity_named(title.partition(" of ")[2].partition(" (")[0])
        owner = named or self._only_one_with(table) or (view.viewer if view.viewer in view.state.record else None)
        found = {}
        for at, row in enumerate(table.rows):
            names = [self._entity_named(cell) if isinstance(cell, str) else None for cell in row]
            # A row may start with a name and a remark, as in "Hold Court (repeatable)".
            first = self._entity_named(row[0].partition(" (")[0]) if row and isinstance(row[0], str) else None
            entities, chief = [*filter(None, [names[0] or first, *names[1:], owner])], ""
            for place, cell in enumerate(row):
                heading = table.columns[place] if place < len(table.columns) else ""
                if names[place] or not _has_figure(cell) or (is_account and heading == "Item"):
                    continue
                if not entities:
                    found[at, place] = "", ""
                    continue
                if treasury and is_account:
                    found[at, place] = entities[0], treasury.field
                elif heading in ("", "Now", "Was") and place and isinstance(row[0], str):
                    if owner and field_name(row[0]) in self._values(owner):
                        found[at, place] = owner, field_name(row[0])
                elif heading == "Change" and chief:
                    found[at, place] = entities[0], chief
                elif subject := self._field_for(entities, heading, cell):
                    found[at, place], chief = subject, subject[1]
                found.setdefault((at, place), (entities[0], ""))
        return found

    def _only_one_with(self, table: Table) -> str | None:
        """For a table of one row, the only entity of a kind that has a field named like its first column."""
        name = self._field_named(table.columns[0]) if table.columns and len(table.rows) == 1 else ""
        kinds = (kind for kind in self.view.index.kinds.values() if name != "name" and name in kind.fields)
        ids = [entity.id for kind in kinds for entity in self.view.all(kind.cls)]
        return ids[0] if len(ids) == 1 else None

    def _numbers(self, entity: str) -> dict[object, list[str]]:
        fields = self.view.index.kinds[type(self.view.index.entities[entity])].fields
        found: dict[object, list[str]] = {}
        for name, value in self._values(entity).items():
            if fields[name].shape.sort in ("whole", "decimal"):
                found.setdefault(Decimal(value) if isinstance(value, str) else value or 0, []).append(name)
        return found

    def _field_for(self, entities: list[str], heading: str, cell: Cell) -> tuple[str, str] | None:
        """The first entity that has a field with the cell's value, named like the heading or one of its words."""
        number = cell.done if isinstance(cell, Progress) else cell
        exact = self._field_named(heading)
        words = tuple(filter(None, exact.split("_")))
        if isinstance(cell, str):  # Several numbers, or one among words.
            return next(((each, exact) for each in entities[:1] if exact in self._values(each)), None)
        for entity in entities:
            equal = self._fields_by_value(entity).get(number, [])
            if exact in equal:
                return entity, exact
            if like := next((name for name in equal if any(p.startswith(words) for p in name.split("_"))), None):
                return entity, like
        return None


def _has_figure(cell: Cell) -> bool:
    if isinstance(cell, str):
        return bool(_DIGIT.search(cell))
    return cell is not None and not isinstance(cell, bool)

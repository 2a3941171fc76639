"""Finds the table of entities in a grid. Its header is the row that names most fields."""

import re
from collections.abc import Collection
from itertools import pairwise

from turnledger.commands.intake.files import refuse
from turnledger.commands.intake.grids import TITLE_ROWS, Doubt, Grid, GridRow, header_keys, header_score
from turnledger.domain import limits
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.founding.rawsetup import Row
from turnledger.domain.ids import field_name

_TOTAL = re.compile(r"(?:grand |sub-?)?totals?(?: ?[:(].*)?|(?:sum|summe|gesamt|average):?", re.I)
_NOTE = re.compile(r"[#*(]|//|(?:notes?|source|exported|generated|updated|page \d)\b|.*(?:: |\w{3}[.!]$)", re.I)
_NUMBER = re.compile(r"-?\d[\d,. ]*")


def rows_of(grid: Grid, known: Collection[str], own: Collection[str]) -> list[Row]:
    """The rows under the header. `own` are the GM's own fields, the only ones that may hold dates."""
    header = max(grid.records[:TITLE_ROWS], key=lambda record: header_score(record, known), default=None)
    if header is None:
        refuse("This sheet is empty.", grid.name)
    if not header_score(header, known):
        refuse(f"No row names the columns. The known ones are: {', '.join(sorted(known))}.", grid.name)
    keys, labels = header_keys(header), _labels(header)
    body = [record for record in grid.records if record.number > header.number and _labels(record) != labels]
    problems = _lost_above(grid, header, body, known)

    def place(record: GridRow, column: int) -> str:
        return f"{grid.name}, row {record.number}, column {_letters(column)}"

    first: dict[str, int] = {}
    for column, key in keys.items():
        if first.setdefault(key, column) != column:
            message = f'Column {_letters(first[key])} is also "{key}". Rename or remove one of the two.'
            problems.append(Problem(message, place(header, column)))
    counter = 0 not in keys and _counts_rows(body)
    notes_from = _notes_from(body)
    rows = []
    for record in body:
        row = Row({}, f"{grid.name}, row {record.number}", {})
        if why := _not_an_entity(record, header, known, notes_from):
            problems.append(Problem(why, row.where))
            continue
        for column, cell in record.cells.items():
            if column not in keys:
                if not (counter and column == 0):
                    message = f'"{str(cell)[:40]}" has no heading above it. Name the column, or clear the cell.'
                    problems.append(Problem(message, place(record, column)))
            elif isinstance(cell, Doubt) and not (cell.is_date and keys[column] in own):
                problems.append(Problem(cell.why, place(record, column)))
            else:
                row.values[keys[column]] = cell.text if isinstance(cell, Doubt) else cell
                row.places[keys[column]] = place(record, column)
        rows.append(row)
    if problems:
        raise Refusal(problems)
    return rows


def _lost_above(grid: Grid, header: GridRow, body: list[GridRow], known: Collection[str]) -> list[Problem]:
    """Rows above the header are a title, and are not read. This finds those that are part of a table instead."""
    above = [record for record in grid.records[:TITLE_ROWS] if record.number < header.number]
    for record in above:
        where, score = f"{grid.name}, row {record.number}", header_score(record, known)
        if record is not above[-1] and (score > 1 or _has_lone_id(record)):
            message = f"A table starts here, and another at row {header.number}. Give them one header, or a sheet each."
            return [Problem(message, where)]
        if body and _is_shaped_like(record, body[0], header):
            return [
                Problem(
                    f"This looks like a row of the table, but the header is below it, at row {header.number}.", where
                )
            ]
    return []


def _has_lone_id(record: GridRow) -> bool:
    return list(header_keys(record).values()) in (["id"], ["name"])


def _is_shaped_like(record: GridRow, row: GridRow, header: GridRow) -> bool:
    """Whether a record fills the table's columns, and has numbers where a row of the table has them."""

    def numeric(each: GridRow) -> set[int]:
        return {column for column, cell in each.cells.items() if _NUMBER.fullmatch(str(cell))}

    if len(record.cells) < 2 or not record.cells.keys() <= header.cells.keys():
        return False
    shared = numeric(record) & numeric(row)
    return min(header.cells) in shared or (bool(shared) and len(record.cells) > 2 and numeric(record) == shared)


def _labels(record: GridRow) -> dict[int, str]:
    return {column: str(cell).casefold() for column, cell in record.cells.items()}


def _letters(column: int) -> str:
    """A column's name in a spreadsheet: A, B, … AA."""
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _counts_rows(body: list[GridRow]) -> bool:
    """Whether the first column only numbers the rows, as many exports do."""
    shown = [str(record.cells.get(0)) for record in body]
    return any(shown == [str(start + at) for at in range(len(body))] for start in (0, 1))


def _notes_from(body: list[GridRow]) -> int | None:
    """The row after a gap from which only lone cells follow, under a table that has fuller rows."""
    fuller = max((at for at, record in enumerate(body) if len(record.cells) > 1), default=len(body))
    tail = pairwise(body[fuller:])
    return next((below.number for above, below in tail if below.number > above.number + 1), None)


def _not_an_entity(record: GridRow, header: GridRow, known: Collection[str], notes_from: int | None) -> str:
    """Why a row under the header cannot be an entity, or "" if it can."""
    texts = [str(cell) for cell in record.cells.values()]
    lead = texts[0][: limits.NAME_LENGTH]
    if _TOTAL.fullmatch(lead):
        return f'"{lead}" looks like a row of totals. Remove the row, or move it to another sheet.'
    if len(texts) == 1 and len(header.cells) > 1:
        apart = notes_from is not None and record.number >= notes_from
        if apart or _NOTE.match(lead) or (record.width == 1 and " " in lead):
            return f'"{lead}" looks like a note. Remove the row, or fill in more of its cells.'
    if field_name(lead) in known and header_score(record, known) == len(texts) > 1:
        return "A second table seems to start here. Give each table a sheet of its own."
    pairs = pairwise(texts) if record.width > header.width else ()
    if any(re.fullmatch(r"-?\d{1,3},\d{3}", f"{left},{right}") for left, right in pairs):
        return "This row has more cells than the header. Put quotes round a number that holds a comma."
    return ""

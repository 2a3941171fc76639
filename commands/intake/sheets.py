"""A table of entities in a sheet. The names of fields show its header, and each row keeps its place."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import islice, pairwise

from msgspec import Struct

from turnledger.commands.intake.files import refuse
from turnledger.domain import limits
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.founding.rawsetup import Row
from turnledger.domain.ids import field_name

_TITLE_ROWS = 50
_KEPT_AS_TEXT = re.compile(r'^="(.*)"$')
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])', re.I)
_EDGES = " \t\r\n\xa0\u202f\u3000\u200b\u200e\u200f\ufeff\x1a"
_ERROR = re.compile(r"#(?:REF!|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|N/A|SPILL!|ERROR!|##+)|Err:5\d\d")
_TOTAL = re.compile(r"(?:grand |sub-?)?totals?(?: ?[:(].*)?|(?:sum|summe|gesamt|average):?", re.I)
_NOTE = re.compile(r"[#*(]|//|(?:notes?|source|exported|generated|updated|page \d)\b|.*(?:: |\w{3}[.!]$)", re.I)


class Doubt(Struct, frozen=True):
    """A cell that is refused if it turns out to lie in the table. `text` is what it shows."""

    text: str
    why: str
    is_date: bool = False

    def __str__(self) -> str:
        return self.text


Cell = str | int | Decimal | bool | Doubt


class Record(Struct):
    """A row's filled cells, by column from 0. `width` counts a CSV row's empty cells too."""

    number: int
    cells: dict[int, Cell]
    width: int = 0


class Grid(Struct):
    name: str
    records: list[Record]


def text_cell(text: str) -> Cell:
    text = text.strip(_EDGES).strip().replace("\r\n", "\n")
    if _ERROR.fullmatch(text):
        return Doubt(text, f"This cell shows the error {text}. Correct it, or empty it.")
    return text


def check_length(name: str, records: list[Record]) -> None:
    if len(records) > limits.ENTITIES + _TITLE_ROWS:
        refuse(f"A setup holds at most {limits.ENTITIES:,} entities.", name)


def csv_grid(name: str, text: str, known: Collection[str]) -> Grid:
    """The separator is the one that a `sep=` line names, or else the one that gives the best header."""

    def fit(separator: str) -> tuple[int, int]:
        best = (0, 0)
        with suppress(Refusal):
            for record in islice(_records(name, text, separator), _TITLE_ROWS):
                if score := _score(record, known):
                    best = max(best, (score, record.width))
        return best

    if declared := _SEPARATOR_LINE.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(",;\t|", key=fit)
    records = list(islice(_records(name, text, separator), limits.ENTITIES + _TITLE_ROWS + 1))
    check_length(name, records)
    return Grid(name, records)


def _records(name: str, text: str, separator: str) -> Iterator[Record]:
    number = 0
    try:
        for number, row in enumerate(_split(text, separator), 1):
            if number > limits.SHEET_ROWS or len(row) > limits.SHEET_COLUMNS:
                refuse("This sheet is larger than any spreadsheet saves.", f"{name}, row {number}")
            # Some programs write ="0101" to keep a leading zero.
            texts = ((at, _KEPT_AS_TEXT.sub(r"\1", text)) for at, text in enumerate(row) if text)
            if cells := {at: cell for at, text in texts if (cell := text_cell(text))}:
                yield Record(number, cells, len(row))
    except csv.Error:
        message = 'A cell here starts with a quote (") that is not closed at its end, or is far too long.'
        refuse(message, f"{name}, row {number + 1}")


def _split(text: str, separator: str) -> Iterator[list[str]]:
    lines = list(islice(io.StringIO(text.replace("\r\r\n", "\n"), newline=None), limits.SHEET_ROWS + 1))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while (at := reader.line_num) < len(lines):
        try:
            yield next(reader)
        except csv.Error:
            # Text after a closing quote is harmless. A quote left open would swallow other cells.
            if reader.line_num > at + 1 or lines[at].count('"') % 2:
                raise
            yield next(csv.reader([lines[at]], delimiter=separator, skipinitialspace=True))


def rows_of(grid: Grid, known: Collection[str], own: Collection[str]) -> list[Row]:
    """The rows under the header. `own` are the GM's own fields, the only ones that may hold dates."""
    header = max(grid.records[:_TITLE_ROWS], key=lambda record: _score(record, known), default=None)
    if header is None:
        refuse("This sheet is empty.", grid.name)
    if not _score(header, known):
        refuse(f"No row names the columns. The known ones are: {', '.join(sorted(known))}.", grid.name)
    keys, labels = _keys(header), _labels(header)
    body = [record for record in grid.records if record.number > header.number and _labels(record) != labels]
    problems: list[Problem] = []

    def place(record: Record, column: int) -> str:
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


def _keys(record: Record) -> dict[int, str]:
    """A row read as a header. `#` and the like name no field."""
    labels = ((column, str(cell)[: limits.NAME_LENGTH]) for column, cell in record.cells.items())
    return {column: key for column, label in labels if (key := field_name(label))}


def _labels(record: Record) -> dict[int, str]:
    return {column: str(cell).casefold() for column, cell in record.cells.items()}


def _score(record: Record, known: Collection[str]) -> int:
    return len({key for key in _keys(record).values() if key in known})


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _counts_rows(body: list[Record]) -> bool:
    """Whether the first column only numbers the rows, as many exports do."""
    shown = [str(record.cells.get(0)) for record in body]
    return any(shown == [str(start + at) for at in range(len(body))] for start in (0, 1))


def _notes_from(body: list[Record]) -> int | None:
    """The row after a gap from which only lone cells follow, under a table that has fuller rows."""
    fuller = max((at for at, record in enumerate(body) if len(record.cells) > 1), default=len(body))
    tail = pairwise(body[fuller:])
    return next((below.number for above, below in tail if below.number > above.number + 1), None)


def _not_an_entity(record: Record, header: Record, known: Collection[str], notes_from: int | None) -> str:
    texts = [str(cell) for cell in record.cells.values()]
    lead = texts[0][: limits.NAME_LENGTH]
    if _TOTAL.fullmatch(lead):
        return f'"{lead}" looks like a row of totals. Remove the row, or move it to another sheet.'
    if len(texts) == 1 and len(header.cells) > 1:
        apart = notes_from is not None and record.number >= notes_from
        if apart or _NOTE.match(lead) or (record.width == 1 and " " in lead):
            return f'"{lead}" looks like a note. Remove the row, or fill in more of its cells.'
    if field_name(lead) in known and _score(record, known) == len(texts) > 1:
        return "A second table seems to start here. Give each table a sheet of its own."
    pairs = pairwise(texts) if record.width > header.width else ()
    if any(re.fullmatch(r"-?\d{1,3},\d{3}", f"{left},{right}") for left, right in pairs):
        return "This row has more cells than the header. Put quotes round a number that holds a comma."
    return ""

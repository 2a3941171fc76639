"""A sheet as a grid of cells, and the grid of a CSV file."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING

from msgspec import Struct

from turnledger.commands.intake.files import refuse, strip_fence, text_from
from turnledger.domain import limits
from turnledger.domain.errors import Refusal
from turnledger.domain.ids import field_name
from turnledger.domain.lazy import LazyModule

if TYPE_CHECKING:
    from turnledger.commands.intake import workbooks
else:
    workbooks = LazyModule("turnledger.commands.intake.workbooks")

TITLE_ROWS = 50
"""A header is looked for among this many rows."""
_WORKBOOK = re.compile(r"(.*?\.(?:xls[xm]?|ods))(?: *#(.*))?", re.I)
_KEPT_AS_TEXT = re.compile(r'^="(.*)"$')
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])', re.I)
_EDGES = " \t\r\n\xa0\u202f\u3000\u200b\u200e\u200f\ufeff\x1a"
_ERROR = re.compile(r"#(?:REF!|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|N/A|SPILL!|ERROR!|##+)|Err:5\d\d")


class Doubt(Struct, frozen=True):
    """A cell that is refused if it turns out to lie in the table. `text` is what it shows."""

    text: str
    why: str
    is_date: bool = False

    def __str__(self) -> str:
        return self.text


GridCell = str | int | Decimal | bool | Doubt


class GridRow(Struct):
    """A row's filled cells, by column from 0. `width` counts a CSV row's empty cells too."""

    number: int
    cells: dict[int, GridCell]
    width: int = 0


class Grid(Struct):
    """The rows of one sheet that are not empty, and the numbers of those that the spreadsheet hides."""

    name: str
    records: list[GridRow]
    hidden_rows: list[int] = []


def text_cell(text: str) -> GridCell:
    """A cell's text without the spaces round it, or a `Doubt` if it is an error code."""
    text = text.strip(_EDGES).strip().replace("\r\n", "\n").replace("\r", "\n")
    if _ERROR.fullmatch(text):
        return Doubt(text, f"This cell shows the error {text}. Correct it, or empty it.")
    return text


def check_length(name: str, records: list[GridRow]) -> None:
    """Refuses a sheet with more rows than a setup may have."""
    if len(records) > limits.ENTITIES + TITLE_ROWS:
        refuse(f"A setup holds at most {limits.ENTITIES:,} entities.", name)


def file_of(sheet: str) -> str:
    """The file that holds a sheet, which is named as `realms.csv`, `world.xlsx` or `world.xlsx#Realms`."""
    workbook = _WORKBOOK.fullmatch(sheet)
    return workbook[1] if workbook else sheet


def read_grid(sheet: str, data: bytes, known: Collection[str], kind: str = "") -> Grid:
    """The grid of a named sheet, from its file's data. `known` are the headings to expect for entities of a `kind`."""
    if workbook := _WORKBOOK.fullmatch(sheet):
        return workbooks.workbook_grid(workbook[1], data, workbook[2], kind, known)
    return csv_grid(sheet, strip_fence(text_from(sheet, data)), known)


def csv_grid(name: str, text: str, known: Collection[str]) -> Grid:
    """The grid of a CSV file. Its separator is the one that a `sep=` line names, or that gives the best header."""

    def fit(separator: str) -> tuple[int, int]:
        best = (0, 0)
        with suppress(Refusal):
            for record in islice(_records(name, text, separator), TITLE_ROWS):
                if score := header_score(record, known):
                    best = max(best, (score, record.width))
        return best

    if declared := _SEPARATOR_LINE.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(",;\t|", key=fit)
    records = list(islice(_records(name, text, separator), limits.ENTITIES + TITLE_ROWS + 1))
    check_length(name, records)
    return Grid(name, records)


def _records(name: str, text: str, separator: str) -> Iterator[GridRow]:
    number = 0
    try:
        for number, row in enumerate(_split(text, separator), 1):
            if number > limits.SHEET_ROWS or len(row) > limits.SHEET_COLUMNS:
                refuse("This sheet is larger than any spreadsheet saves.", f"{name}, row {number}")
            # Some programs write ="0101" to keep a leading zero.
            texts = ((at, _KEPT_AS_TEXT.sub(r"\1", text)) for at, text in enumerate(row) if text)
            if cells := {at: cell for at, text in texts if (cell := text_cell(text))}:
                yield GridRow(number, cells, len(row))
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


def header_keys(record: GridRow) -> dict[int, str]:
    """The field that each column would name, if this row were the header. `#` and the like name no field."""
    labels = ((column, str(cell)[: limits.NAME_LENGTH]) for column, cell in record.cells.items())
    return {column: key for column, label in labels if (key := field_name(label))}


def header_score(record: GridRow, known: Collection[str]) -> int:
    """How many known fields a row names."""
    return len({key for key in header_keys(record).values() if key in known})

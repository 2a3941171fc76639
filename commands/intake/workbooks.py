"""The cells of one sheet of an xlsx workbook, as the spreadsheet last showed them."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import closing
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils.cell import coordinate_to_tuple

from turnledger.commands.intake.files import refuse
from turnledger.commands.intake.sheets import Cell, Doubt, Grid, Record, check_length, text_cell
from turnledger.domain import limits
from turnledger.domain.errors import Refusal
from turnledger.domain.ids import field_name, slug

_MERGED = re.compile(rb"""[<:]mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}):""")
_NO_RESULT = "This formula has no saved result. Open the workbook in a spreadsheet program and save it."


def xlsx_grid(name: str, data: bytes, wanted: str | None, kind: str, known: Collection[str]) -> Grid:
    """The sheet called `wanted`; else the one named after the kind, or the only one that names a field."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
                refuse(f"Unpacked, this is larger than the limit of {limits.UNPACKED_BYTES // 10**6} MB.", name)
            # The warnings are about styles and extensions that saving would lose.
            warnings.simplefilter("ignore")
            return _grid(name, data, wanted, kind, known, archive)
    except Refusal:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file, and raises almost any.
        refuse("This is not an xlsx workbook, or it is damaged or has a password. Save it again.", name)


def _grid(
    name: str, data: bytes, wanted: str | None, kind: str, known: Collection[str], archive: zipfile.ZipFile
) -> Grid:
    records: dict[int, Record] = {}
    blank: set[tuple[int, int]] = set()

    def put(row: int, column: int, cell: Cell) -> None:
        records.setdefault(row, Record(row, {})).cells[column - 1] = cell

    with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)) as book:
        sheet = _choose(name, book.worksheets, wanted, kind, known)
        name = f"{name}#{sheet.title}"
        for cell in _cells(name, sheet):
            if cell.value is None:
                # A formula whose result is empty text has the type "str".
                if cell.data_type != "str":
                    blank.add((cell.row, cell.column))
            elif (value := _value(cell)) != "":
                put(cell.row, cell.column, value)
    if blank:
        with closing(load_workbook(io.BytesIO(data), read_only=True, keep_links=False)) as book:
            for cell in _cells(name, book[sheet.title]):
                if cell.data_type == "f" and (cell.row, cell.column) in blank:
                    put(cell.row, cell.column, Doubt("=", _NO_RESULT))
    # Read-only sheets do not list merged ranges, and the other kind makes an object for each cell in one.
    for corner in _MERGED.findall(archive.read(sheet._worksheet_path)):
        row, column = coordinate_to_tuple(corner.decode())
        if row in records and (shown := records[row].cells.get(column - 1)) is not None:
            put(row, column, Doubt(str(shown), "This cell is merged. Unmerge it, and fill in each cell."))
    ordered = [records[number] for number in sorted(records)]
    check_length(name, ordered)
    return Grid(name, ordered)


def _choose(name: str, sheets: list[Any], wanted: str | None, kind: str, known: Collection[str]) -> Any:
    def names_a_field(sheet: Any) -> bool:
        cells = islice(_cells(name, sheet), limits.LIST_ITEMS)
        return any(field_name(str(cell.value)[: limits.NAME_LENGTH]) in known for cell in cells)

    titles = ", ".join(sheet.title for sheet in sheets)
    if wanted:
        matches = [sheet for sheet in sheets if sheet.title == wanted]
        matches = matches or [sheet for sheet in sheets if slug(sheet.title) == slug(wanted)]
        if len(matches) != 1:
            refuse(f'There is no sheet "{wanted}". The sheets are: {titles}.', name)
        return matches[0]
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    names = {slug(kind + ending) for ending in ("", "s", "es")}
    matches = [sheet for sheet in visible if slug(sheet.title) in names]
    matches = matches or [sheet for sheet in visible if names_a_field(sheet)] or visible[:1]
    if len(matches) != 1:
        refuse(f'Say which sheet is meant, as in "{name}#{sheets[0].title}". The sheets are: {titles}.', name)
    return matches[0]


def _cells(name: str, sheet: Any) -> Iterator[Any]:
    # Some programs state a sheet's size wrongly, which would cut it short.
    sheet.reset_dimensions()
    seen = 0
    for row in sheet.iter_rows():
        seen += len(row) + 1
        if seen > limits.SHEET_CELLS:
            refuse(f"This sheet spans more than {limits.SHEET_CELLS:,} cells. Copy the table to a new one.", name)
        yield from (cell for cell in row if cell is not EMPTY_CELL)


def _value(cell: Any) -> Cell:
    value = cell.value
    if cell.data_type == "e":
        return Doubt(value, f"This cell shows the error {value}. Correct it, or empty it.")
    if isinstance(value, date | time | timedelta):
        text = str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)
        why = f"The spreadsheet holds this as a date or time ({text}). Format the cell as text and retype it."
        return Doubt(text, why, is_date=True)
    if isinstance(value, bool):
        return value
    if not isinstance(value, int | float):
        return text_cell(str(value))
    if abs(value) > limits.NUMBER:
        return Doubt(str(value), f"This number is too large. The largest is {limits.NUMBER:,}.")
    # Spreadsheets show 15 digits; the rest is the noise of binary fractions.
    number = Decimal(f"{value:.15g}")
    if "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or ""):
        return f"{(number * 100).normalize():f}%"
    return int(number) if number == number.to_integral_value() else number

"""Excel's xlsx workbooks, in both the usual and the Strict kind of Open XML."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date, time, timedelta
from functools import cached_property
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils.cell import coordinate_to_tuple

from turnledger.commands.intake.grids import GridCell, text_cell
from turnledger.commands.intake.workbooks.model import (
    UNCALCULATED,
    Worksheet,
    check_span,
    date_cell,
    error_cell,
    number_cell,
)

_STRICT_NAMESPACES = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": (
        b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
    b' conformance="strict"': b"",
    b' dateCompatibility="0"': b"",
}
# In read-only mode openpyxl lists neither merged ranges nor hidden rows, and its other mode takes far more memory.
_MERGED = re.compile(rb"""[<:]mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}):""")
_HIDDEN_ROW = re.compile(rb"""[<:]row\b(?=[^<>]*\shidden=["'](?:1|true))[^<>]*?\sr=["'](\d{1,7})""")
_RECALCULATES = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_ESCAPED_CONTROL = re.compile(r"_x00([01][0-9A-Fa-f])_")


def xlsx_sheets(name: str, data: bytes, archive: zipfile.ZipFile) -> list[Worksheet]:
    if b"purl.oclc.org/ooxml" in archive.read("_rels/.rels"):
        data = _without_strict(archive)
    book = _Book(name, data, archive)
    return [_XlsxSheet(book, sheet) for sheet in book.values.worksheets]


def _without_strict(archive: zipfile.ZipFile) -> bytes:
    """A Strict workbook rewritten as a usual one.

    Its cells differ only in their namespaces, and openpyxl knows the usual ones.
    """
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as usual:
        for member in archive.namelist():
            content = archive.read(member)
            for strict, transitional in _STRICT_NAMESPACES.items():
                content = content.replace(strict, transitional)
            usual.writestr(member, content)
    return packed.getvalue()


class _Book:
    """An open workbook. openpyxl gives either a formula or its result, so a workbook may have to be opened twice."""

    def __init__(self, name: str, data: bytes, archive: zipfile.ZipFile) -> None:
        self.name, self.data, self.archive = name, data, archive
        self.values = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        # A program that cannot calculate saves 0 for each formula, and asks for them to be worked out on opening.
        parts = (member for member in archive.namelist() if member.endswith("workbook.xml"))
        self.has_placeholders = any(_RECALCULATES.search(archive.read(member)) for member in parts)

    @cached_property
    def formulas(self) -> Any:
        return load_workbook(io.BytesIO(self.data), read_only=True, keep_links=False)


class _XlsxSheet:
    def __init__(self, book: _Book, sheet: Any) -> None:
        self.book, self.sheet = book, sheet
        self.title: str = sheet.title
        self.is_visible: bool = sheet.sheet_state == "visible"

    def cells(self) -> Iterator[tuple[int, int, GridCell]]:
        for cell in self._each(self.sheet):
            # A formula whose result is empty text has the type "str".
            lacks_result = (
                cell.data_type != "str" if cell.value is None else cell.value == 0 and self.book.has_placeholders
            )
            if lacks_result and (cell.row, cell.column) in self._formula_cells:
                yield cell.row, cell.column - 1, UNCALCULATED
            elif cell.value is not None:
                yield cell.row, cell.column - 1, _value(cell)

    def merged(self) -> Iterator[tuple[int, int]]:
        for corner in _MERGED.findall(self._xml):
            row, column = coordinate_to_tuple(corner.decode())
            yield row, column - 1

    def hidden_rows(self) -> set[int]:
        return set(map(int, _HIDDEN_ROW.findall(self._xml)))

    @cached_property
    def _xml(self) -> bytes:
        return self.book.archive.read(self.sheet._worksheet_path)

    @cached_property
    def _formula_cells(self) -> set[tuple[int, int]]:
        return {(cell.row, cell.column) for cell in self._each(self.book.formulas[self.title]) if cell.data_type == "f"}

    def _each(self, sheet: Any) -> Iterator[Any]:
        # Some programs state a sheet's size wrongly, which would cut it short.
        sheet.reset_dimensions()
        seen = 0
        for row in sheet.iter_rows():
            seen += len(row) + 1
            check_span(f"{self.book.name}#{self.title}", seen)
            yield from (cell for cell in row if cell is not EMPTY_CELL)


def _value(cell: Any) -> GridCell:
    value = cell.value
    if cell.data_type == "e":
        return error_cell(value)
    if isinstance(value, date | time | timedelta):
        return date_cell(str(value))
    if isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return number_cell(value, cell.number_format or "")
    return text_cell(_ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), str(value)))

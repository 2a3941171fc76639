"""Excel's older xls workbooks."""

import io
from collections.abc import Iterator
from typing import Any

import xlrd

from turnledger.commands.intake.grids import GridCell, text_cell
from turnledger.commands.intake.workbooks.model import Worksheet, date_cell, error_cell, number_cell


def xls_sheets(data: bytes) -> list[Worksheet]:
    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    return [_XlsSheet(book, sheet) for sheet in book.sheets()]


class _XlsSheet:
    def __init__(self, book: Any, sheet: Any) -> None:
        self.book, self.sheet = book, sheet
        self.title: str = sheet.name
        self.is_visible = not sheet.visibility

    def cells(self) -> Iterator[tuple[int, int, GridCell]]:
        for row, cells in enumerate(self.sheet.get_rows(), 1):
            for column, cell in enumerate(cells):
                if cell.ctype not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    yield row, column, self._value(cell)

    def merged(self) -> Iterator[tuple[int, int]]:
        return ((top + 1, left) for top, _, left, _ in self.sheet.merged_cells)

    def hidden_rows(self) -> set[int]:
        return {row + 1 for row, info in self.sheet.rowinfo_map.items() if info.hidden}

    def _value(self, cell: Any) -> GridCell:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return error_cell(xlrd.error_text_from_code[cell.value])
        if cell.ctype == xlrd.XL_CELL_DATE:
            return date_cell(str(xlrd.xldate_as_datetime(cell.value, self.book.datemode)))
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        if cell.ctype == xlrd.XL_CELL_NUMBER:
            number_format = self.book.format_map[self.book.xf_list[cell.xf_index].format_key].format_str
            return number_cell(cell.value, number_format or "")
        return text_cell(cell.value)

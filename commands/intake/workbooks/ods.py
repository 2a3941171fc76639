"""OpenDocument spreadsheets. The libraries for them drop percent signs, hidden rows and missing results."""

import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from turnledger.commands.intake.grids import GridCell, text_cell
from turnledger.commands.intake.workbooks.model import UNCALCULATED, Worksheet, check_span, date_cell, number_cell

_TABLE, _OFFICE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text", "style")
)
_SPACING = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}


def ods_sheets(name: str, archive: zipfile.ZipFile) -> list[Worksheet]:
    document = fromstring(archive.read("content.xml"))
    hidden_styles = {
        style.get(f"{_STYLE}name")
        for style in document.iter(f"{_STYLE}style")
        if style.find(f"{_STYLE}table-properties[@{_TABLE}display='false']") is not None
    }
    tables = document.findall(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table")
    return [_OdsSheet(name, table, table.get(f"{_TABLE}style-name") not in hidden_styles) for table in tables]


class _OdsSheet:
    def __init__(self, file: str, table: Element, is_visible: bool) -> None:
        self.file, self.table, self.is_visible = file, table, is_visible
        self.title = table.get(f"{_TABLE}name", "")

    def cells(self) -> Iterator[tuple[int, int, GridCell]]:
        return ((number, column, value) for number, _, column, _, value in self._filled())

    def merged(self) -> Iterator[tuple[int, int]]:
        for number, _, column, cell, _ in self._filled():
            if _count(cell, "columns-spanned") * _count(cell, "rows-spanned") > 1:
                yield number, column

    def hidden_rows(self) -> set[int]:
        return {number for number, row, *_ in self._filled() if row.get(f"{_TABLE}visibility", "visible") != "visible"}

    def _filled(self) -> Iterator[tuple[int, Element, int, Element, GridCell]]:
        """Each filled cell with its row. Equal neighbours are stored once with a count, empty ones by the million."""
        top, seen = 1, 0
        for row in self.table.iter(f"{_TABLE}table-row"):
            height, left = _count(row, "rows-repeated"), 0
            for cell in row:
                width = _count(cell, "columns-repeated")
                if cell.tag == f"{_TABLE}table-cell" and (value := _value(cell)) != "":
                    seen += height * width
                    check_span(f"{self.file}#{self.title}", seen)
                    places = ((top + down, left + across) for down in range(height) for across in range(width))
                    yield from ((number, row, column, cell, value) for number, column in places)
                left += width
            top += height


def _count(element: Element, what: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{what}", 1)), 1)


def _value(cell: Element) -> GridCell:
    kind = cell.get(f"{_OFFICE}value-type")
    text = "\n".join(map(_text, cell.findall(f"{_TEXT}p")))
    if kind is None and cell.get(f"{_TABLE}formula") and cell.find(f"{_TEXT}p") is None:
        return UNCALCULATED
    if kind in ("float", "currency", "percentage") and not text.startswith(("#", "Err:")):
        return number_cell(float(cell.attrib[f"{_OFFICE}value"]), "%" if kind == "percentage" else "")
    if kind in ("date", "time"):
        return date_cell(cell.get(f"{_OFFICE}date-value", text))
    if kind == "boolean":
        return cell.get(f"{_OFFICE}boolean-value") == "true"
    return text_cell(text)


def _text(element: Element) -> str:
    inner = (_SPACING.get(child.tag, "") + _text(child) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)

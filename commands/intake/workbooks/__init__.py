"""Reads one sheet of a workbook, as the spreadsheet program last showed it. Each file format has a module here."""

import io
import warnings
import zipfile
from collections.abc import Collection
from itertools import islice
from typing import TYPE_CHECKING

from turnledger.commands.intake.files import refuse
from turnledger.commands.intake.grids import Doubt, Grid, GridRow, check_length
from turnledger.commands.intake.workbooks.model import Worksheet
from turnledger.commands.intake.workbooks.ods import ods_sheets
from turnledger.domain import limits
from turnledger.domain.errors import Refusal
from turnledger.domain.ids import field_name, slug
from turnledger.domain.lazy import LazyModule

if TYPE_CHECKING:
    from turnledger.commands.intake.workbooks import xls, xlsx
else:
    xls = LazyModule("turnledger.commands.intake.workbooks.xls")
    xlsx = LazyModule("turnledger.commands.intake.workbooks.xlsx")

_XLS_START = b"\xd0\xcf\x11\xe0"


def workbook_grid(name: str, data: bytes, wanted: str | None, kind: str, known: Collection[str]) -> Grid:
    """The sheet called `wanted`; else the one named after the kind, or the only one that names a field."""
    try:
        with warnings.catch_warnings():
            # The warnings are about styles and extensions that saving would lose.
            warnings.simplefilter("ignore")
            sheet = _choose(name, _sheets(name, data), wanted, kind, known)
            return _grid(f"{name}#{sheet.title}", sheet)
    except Refusal:
        raise
    except Exception:  # The libraries have no one error for a damaged file, and raise almost any.
        refuse("This is not an xlsx, xls or ods workbook, or it is damaged or has a password. Save it again.", name)


def _sheets(name: str, data: bytes) -> list[Worksheet]:
    """A workbook's sheets. The format is known by the content, since programs save one under the ending of another."""
    if data.startswith(_XLS_START):
        return xls.xls_sheets(data)
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
        refuse(f"Unpacked, this is larger than the limit of {limits.UNPACKED_BYTES // 10**6} MB.", name)
    if "content.xml" in archive.namelist():
        return ods_sheets(name, archive)
    return xlsx.xlsx_sheets(name, data, archive)


def _grid(name: str, sheet: Worksheet) -> Grid:
    records: dict[int, GridRow] = {}
    for row, column, cell in sheet.cells():
        if cell != "":
            records.setdefault(row, GridRow(row, {})).cells[column] = cell
    for row, column in sheet.merged():
        if row in records and (shown := records[row].cells.get(column)) is not None:
            records[row].cells[column] = Doubt(str(shown), "This cell is merged. Unmerge it, and fill in each cell.")
    ordered = [records[number] for number in sorted(records)]
    check_length(name, ordered)
    return Grid(name, ordered, sorted(records.keys() & sheet.hidden_rows()))


def _choose(name: str, sheets: list[Worksheet], wanted: str | None, kind: str, known: Collection[str]) -> Worksheet:
    def names_a_field(sheet: Worksheet) -> bool:
        cells = islice(sheet.cells(), limits.LIST_ITEMS)
        return any(field_name(str(cell)[: limits.NAME_LENGTH]) in known for _, _, cell in cells)

    titles = ", ".join(sheet.title for sheet in sheets)
    if wanted:
        matches = [sheet for sheet in sheets if sheet.title == wanted]
        matches = matches or [sheet for sheet in sheets if slug(sheet.title) == slug(wanted)]
        if len(matches) != 1:
            refuse(f'There is no sheet "{wanted}". The sheets are: {titles}.', name)
        return matches[0]
    visible = [sheet for sheet in sheets if sheet.is_visible]
    names = {slug(kind + ending) for ending in ("", "s", "es")}
    matches = [sheet for sheet in visible if slug(sheet.title) in names]
    matches = matches or [sheet for sheet in visible if names_a_field(sheet)] or visible[:1]
    if len(matches) != 1:
        refuse(f'Say which sheet is meant, as in "{name}#{sheets[0].title}". The sheets are: {titles}.', name)
    return matches[0]

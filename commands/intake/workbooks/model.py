"""What every workbook format provides, and the cells that its values become."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Protocol

from turnledger.commands.intake.files import refuse
from turnledger.commands.intake.grids import Doubt, GridCell
from turnledger.domain import limits

UNCALCULATED = Doubt("=", "This formula has no saved result. Open the workbook in a spreadsheet program and save it.")


class Worksheet(Protocol):
    """One sheet of a workbook. Rows count from 1, and columns from 0."""

    title: str
    is_visible: bool

    def cells(self) -> Iterator[tuple[int, int, GridCell]]:
        """Each filled cell, after its row and column."""

    def merged(self) -> Iterable[tuple[int, int]]:
        """The top left cell of each merged range."""

    def hidden_rows(self) -> set[int]:
        """The rows that are hidden or filtered out."""


def check_span(name: str, cells: int) -> None:
    """Refuses a sheet once the cells seen so far, empty ones included, are past the limit."""
    if cells > limits.SHEET_CELLS:
        refuse(f"This sheet spans more than {limits.SHEET_CELLS:,} cells. Copy the table to a new one.", name)


def error_cell(code: str) -> Doubt:
    return Doubt(code, f"This cell shows the error {code}. Correct it, or empty it.")


def date_cell(text: str) -> Doubt:
    """A cell that holds a date.

    A spreadsheet turns much that is typed into a date, so one is accepted only in a field of the GM's own.
    """
    text = text.replace("T", " ").removesuffix(" 00:00:00")
    why = f"The spreadsheet holds this as a date or time ({text}). Format the cell as text and retype it."
    return Doubt(text, why, is_date=True)


def number_cell(value: float, number_format: str) -> GridCell:
    if abs(value) > limits.NUMBER:
        return Doubt(str(value), f"This number is too large. The largest is {limits.NUMBER:,}.")
    # Spreadsheets show 15 digits; the rest is the noise of binary fractions.
    number = Decimal(f"{value:.15g}")
    if "%" in re.sub(r'"[^"]*"|\\.', "", number_format):
        return f"{(number * 100).normalize():f}%"
    return int(number) if number == number.to_integral_value() else number

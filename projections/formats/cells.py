"""Table cells as text: for people, lined up in columns, and for spreadsheets."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import IO, NamedTuple

from turnledger.domain.display import Progress
from turnledger.projections.document import Table
from turnledger.projections.formats.characters import one_line, width

_BAR = 10
# A longer cell pushes its own row out of line instead of padding every other row.
_WIDEST = 60
_SIGNED = re.compile(r"[+-]\d[\d,.]*")
_SPACES = " \v\f\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
# Excel splits on semicolons in much of Europe, so a formula could also start after one, or on a new line.
CELL_SEPARATORS = ";\t\r\n"
GUARDS = ((f'(^|[{CELL_SEPARATORS}])([{_SPACES}"]*[-=+@＝＋－＠])', r"\1'\2"), ("^([\t\r])", r"'\1"))
"""The replacements that keep text from running as a formula. DuckDB makes them too, so they keep to RE2's syntax."""
HARMLESS_STARTS = (("A", "~"), ("0", ":"))
"""No guard changes text that sorts within one of these ranges and has no separator."""


class TextGrid(NamedTuple):
    """A table as rows of equal length. `header` is empty if no column is named; `right` marks numbers."""

    header: list[str]
    rows: list[list[str]]
    right: list[bool]


def is_number(cell: object) -> bool:
    """Whether a cell holds a quantity."""
    return isinstance(cell, int | float | Decimal) and not isinstance(cell, bool)


def figures(progress: Progress) -> str:
    """How far something has come, such as `3/12`."""
    return f"{progress.done:,}/{progress.needed:,}"


def cell_text(cell: object) -> str:
    """A cell as one clean line, not yet escaped for any format."""
    match cell:
        case None:
            return ""
        case bool():
            return "yes" if cell else "no"
        case int() | float():
            return f"{cell:,}"
        case Decimal():
            return f"{cell:,f}"
        case Progress(done, needed):
            # Rounded down, so that only finished work has a full bar.
            full = _BAR if done >= needed else max(done, 0) * _BAR // max(needed, 1)
            return f"{'█' * full}{'░' * (_BAR - full)} {figures(cell)}"
    return one_line(str(cell)).strip()


def grid(table: Table) -> TextGrid:
    """The table's cells as text. A column is right-aligned if at least half of what it holds is numbers."""
    count = max(map(len, [table.columns, *table.rows]))

    def texts(row: Sequence[object]) -> list[str]:
        return [*map(cell_text, row), *[""] * (count - len(row))]

    def numeric(column: int) -> bool:
        filled = [row[column] for row in table.rows if column < len(row) and row[column] not in (None, "")]
        numbers = sum(bool(is_number(cell) or _SIGNED.fullmatch(str(cell))) for cell in filled)
        return 2 * numbers >= len(filled) > 0

    header = texts(table.columns)
    return TextGrid(header if any(header) else [], [*map(texts, table.rows)], [*map(numeric, range(count))])


def aligned(table: Table) -> list[str]:
    """The table as lines for a fixed-width font: the header and a rule, if it has names, then the rows."""
    header, rows, right = grid(table)
    rows = [header, *rows] if header else rows
    sizes = [min(max(map(width, column)), _WIDEST) for column in zip(*rows, strict=True)]
    if header:
        rows.insert(1, ["-" * size for size in sizes])

    def pad(text: str, size: int, to_right: bool) -> str:
        space = " " * (size - width(text))
        return space + text if to_right else text + space

    return ["  ".join(map(pad, row, sizes, right)).rstrip() for row in rows]


def write_csv(columns: Sequence[str], rows: Iterable[Sequence[object]], file: IO[str]) -> None:
    """Writes CSV in which no text can run as a formula. Open `file` with `newline=""`."""
    import csv

    harmless_start = re.compile(r"[\w{\[]").match

    def safe(cell: object) -> object:
        if cell is None or type(cell) in (int, float):
            return cell
        if type(cell) is Decimal:
            return f"{cell:f}"
        if isinstance(cell, Progress):
            # A spreadsheet would read 3/12 as a date.
            cell = f"{cell.done} of {cell.needed}"
        text = str(cell)
        # Most cells pass this test, which is many times quicker than any search by pattern.
        if harmless_start(text) and not (";" in text or "\n" in text or "\r" in text or "\t" in text):
            return text
        for pattern, replacement in GUARDS:
            text = re.sub(pattern, replacement, text)
        return text

    writer = csv.writer(file)
    writer.writerow(map(safe, columns))
    writer.writerows(map(safe, row) for row in rows)

"""Table cells as text: one by one, or lined up in columns."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from turnledger.domain.display import Progress
from turnledger.projections.document import Table
from turnledger.projections.formats.characters import one_line, width

_BAR = 10
# A longer cell pushes its own row out of line instead of padding every other row.
_WIDEST = 60
_SIGNED = re.compile(r"[+-]\d[\d,.]*")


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
        case str():
            return one_line(cell).strip()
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

"""CSV for spreadsheets, in which no text can run as a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import IO

from turnledger.domain.display import Progress

_SPACES = " \v\f\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
# Excel splits on semicolons in much of Europe, so a formula could also start after one, or on a new line.
CELL_SEPARATORS = ";\t\r\n"
GUARDS = ((f'(^|[{CELL_SEPARATORS}])([{_SPACES}"]*[-=+@＝＋－＠])', r"\1'\2"), ("^([\t\r])", r"'\1"))
"""The replacements that keep text from running as a formula. DuckDB makes them too, so they keep to RE2's syntax."""
HARMLESS_STARTS = (("A", "~"), ("0", ":"))
"""No guard changes text that sorts within one of these ranges and has no separator."""


def write_csv(columns: Sequence[str], rows: Iterable[Sequence[object]], file: IO[str]) -> None:
    """Writes a header and rows. Open `file` with `newline=""`."""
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

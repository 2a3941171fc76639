"""A query's result, as rows, as a document and as CSV."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import IO, Any

import msgspec

from turnledger.projections.document import Block, Document, Paragraph, Table
from turnledger.projections.formats import spreadsheet

_encode = msgspec.json.Encoder(decimal_format="number").encode
_AS_IS = {type(None), str, int, float, Decimal}


class QueryResult(list[dict[str, Any]]):
    """A query's rows, each a dict by column name. `truncated` says that a row limit left some out."""

    def __init__(self, names: Sequence[str], rows: Sequence[Sequence[Any]], limit: int | None = None) -> None:
        self.columns: list[str] = []
        for name in names:
            free, repeat = name, 0
            while free in self.columns or (repeat and free in names):
                repeat += 1
                free = f"{name}_{repeat}"
            self.columns.append(free)
        self.truncated = limit is not None and len(rows) > limit
        super().__init__(dict(zip(self.columns, row, strict=True)) for row in rows[:limit])


def _cell(value: Any) -> Any:
    if type(value) in _AS_IS:
        return value
    return _encode(value).decode() if isinstance(value, bool | list | dict) else str(value)


def result_document(answer: QueryResult) -> Document:
    blocks: list[Block] = [Table(answer.columns, [[*map(_cell, row.values())] for row in answer])]
    if answer.truncated or not answer:
        blocks.append(Paragraph(f"Only the first {len(answer):,} rows are shown." if answer else "No rows."))
    return Document("", blocks)


def write_csv(columns: Sequence[str], rows: Iterable[Iterable[Any]], file: IO[str]) -> None:
    """Writes rows as CSV, with lists and maps as JSON."""
    spreadsheet.write_csv(
        columns, ([each if type(each) in _AS_IS else _cell(each) for each in row] for row in rows), file
    )

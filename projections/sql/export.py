"""Writes the views as files for other tools."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import duckdb

from turnledger.domain.errors import Problem, Refusal
from turnledger.ledger_store import Ledger
from turnledger.projections.formats.spreadsheet import CELL_SEPARATORS, GUARDS, HARMLESS_STARTS
from turnledger.projections.history import History, ProgressCallback
from turnledger.projections.parallel import usable_cores
from turnledger.projections.sql import segments
from turnledger.projections.sql.connection import new_cursor
from turnledger.projections.sql.query import with_views
from turnledger.projections.sql.tables import DECIMAL, Columns, TableLayout, literal, quoted
from turnledger.projections.sql.views import ViewBuilder, schema

# Strings are matched only to be put back as they are, whatever digits they hold.
_PADDING = (r'("(?:[^"\\]|\\.)*")|(\.\d*[1-9])0*|\.0+', r"\1\2")
_BYTE_ORDER_MARK = "\ufeff"
_MOST_THREADS = 2
"""Each holds up to 100 MB of rows."""
_LONGEST = ("history", "events")


def write_tables(
    ledger: Ledger, history: History, paths: Mapping[str, Path], format: str, progress: ProgressCallback | None
) -> None:
    """Writes each view into its file, as `parquet` or `csv`."""
    layout = TableLayout.of(history)
    columns = {view.name: view.columns for view in schema(layout)}
    for path in paths.values():
        if not segments.can_name(path):
            raise _unwritable(path, "Its name is not UTF-8.")

    def write_one(db: duckdb.DuckDBPyConnection, name: str, select: str) -> None:
        path = paths[name]
        try:
            if format == "parquet":
                segments.write_parquet(db, select, path)
            else:
                _write_csv(db, select, columns[name], path)
        except duckdb.IOException as error:
            # Any other file is the cache's, which is worth another try.
            if path.name in str(error):
                raise _unwritable(path, str(error).rpartition(": ")[2]) from None
            raise

    def write(views: ViewBuilder) -> None:
        longest_first = sorted(paths, key=lambda name: name not in _LONGEST)
        _side_by_side([partial(write_one, name=name, select=views.selects[name]) for name in longest_first])

    with_views(ledger, history, layout, list(paths), progress, write)


def _side_by_side(jobs: Sequence[Callable[[duckdb.DuckDBPyConnection], None]]) -> None:
    """Runs each job on one thread. Threads that shared a table would keep waiting to put its rows in order."""
    with segments.writer() as db, ThreadPoolExecutor(min(usable_cores(), _MOST_THREADS)) as pool:
        cursors = [new_cursor(db) for _ in jobs]
        try:
            for future in [pool.submit(job, cursor) for job, cursor in zip(jobs, cursors, strict=True)]:
                future.result()
        finally:  # After an error or Ctrl+C, this stops the other jobs.
            pool.shutdown(wait=False, cancel_futures=True)
            for cursor in cursors:
                cursor.interrupt()


def _unwritable(path: Path, cause: str) -> Refusal:
    problem = Problem(f"The tables cannot be written into this folder. {cause}", str(path.parent))
    return Refusal(problem, "Free some space, or choose another folder.")


def _write_csv(db: duckdb.DuckDBPyConnection, select: str, columns: Columns, path: Path) -> None:
    # Excel reads UTF-8 only after the mark. DuckDB has no option for it, so it goes into the first heading.
    cells = ", ".join(
        f"{_cell(quoted(name), type)} AS {quoted(name if place else _BYTE_ORDER_MARK + name)}"
        for place, (name, type) in enumerate(columns.items())
    )
    options = r"FORMAT csv, HEADER true, NEW_LINE '\r\n', USE_TMP_FILE false"
    db.execute(f"COPY (SELECT {cells} FROM ({select})) TO {literal(str(path))} ({options})")


def _cell(column: str, type: str) -> str:
    """A column as `sql --csv` would print it."""
    if type in ("INTEGER", "BIGINT", "BOOLEAN"):
        return column
    if type == "TIMESTAMP":
        return f"replace(strftime({column}, '%Y-%m-%d %H:%M:%S.%f'), '.000000', '')"
    if type == DECIMAL:
        whole, fraction = f"TRY_CAST({column} AS BIGINT)", f"rtrim(rtrim({column}::VARCHAR, '0'), '.')"
        return f"if({whole} = {column}, {whole}::VARCHAR, {fraction})"  # A whole number is much quicker to spell.
    text = column if type == "VARCHAR" else f"{'' if type == 'JSON' else 'to_json'}({column})::VARCHAR"
    if DECIMAL in type:
        text = _replaced(text, [_PADDING])
    # Most text is plainly harmless, and these tests are many times as fast as a regular expression.
    starts = " OR ".join(f"{text} BETWEEN {literal(low)} AND {literal(high)}" for low, high in HARMLESS_STARTS)
    # Of the separators, JSON can hold only those that it need not escape.
    separators = CELL_SEPARATORS if type == "VARCHAR" else filter(str.isprintable, CELL_SEPARATORS)
    suspect = " OR ".join([f"NOT ({starts})", *(f"contains({text}, chr({ord(each)}))" for each in separators)])
    return f"CASE WHEN {suspect} THEN nullif({_replaced(text, GUARDS)}, '') ELSE {text} END"


def _replaced(text: str, replacements: Iterable[tuple[str, str]]) -> str:
    for pattern, replacement in replacements:
        text = f"regexp_replace({text}, {literal(pattern)}, {literal(replacement)}, 'g')"
    return text

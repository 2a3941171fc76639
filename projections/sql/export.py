"""Writes the views as files for other tools."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import duckdb

from turnledger.domain.errors import Problem, Refusal
from turnledger.ledger_store import Ledger
from turnledger.projections.formats.cells import CELL_SEPARATORS, GUARDS, HARMLESS_START
from turnledger.projections.history import History
from turnledger.projections.parallel import usable_cores
from turnledger.projections.sql import segments
from turnledger.projections.sql.connection import connect
from turnledger.projections.sql.query import Progress, with_views
from turnledger.projections.sql.tables import DECIMAL, Columns, TableLayout, literal, quoted
from turnledger.projections.sql.views import ViewBuilder, schema

# Strings are matched only to be put back as they are, whatever digits they hold.
_PADDING = (r'("(?:[^"\\]|\\.)*")|(\.\d*[1-9])0*|\.0+', r"\1\2")
_BYTE_ORDER_MARK = "\ufeff"
_MOST_THREADS = 2
"""Each holds over 100 MB of rows."""


def write_tables(ledger: Ledger, history: History, paths: Mapping[str, Path], format: str, progress: Progress) -> None:
    """Writes each view into its file, as `parquet` or `csv`."""
    layout = TableLayout.of(history)
    columns = {view.name: view.columns for view in schema(layout)}
    for path in paths.values():
        if not segments.can_name(path):
            raise _unwritable(path, "Its name is not UTF-8.")

    def write(views: ViewBuilder) -> None:
        with connect(threads=min(usable_cores(), _MOST_THREADS)) as db:
            for name, path in paths.items():
                try:
                    if format == "parquet":
                        segments.write_parquet(db, views.selects[name], path)
                    else:
                        _write_csv(db, views.selects[name], columns[name], path)
                except duckdb.IOException as error:
                    # Any other file is the cache's, which is worth another try.
                    if path.name in str(error):
                        raise _unwritable(path, str(error).rpartition(": ")[2]) from None
                    raise

    with_views(ledger, history, layout, list(paths), progress, write)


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
        return f"rtrim(rtrim({column}::VARCHAR, '0'), '.')"
    text = f"nullif({column}, '')" if type == "VARCHAR" else f"{'' if type == 'JSON' else 'to_json'}({column})::VARCHAR"
    if DECIMAL in type:
        text = _replaced(text, [_PADDING])
    # Most text is plainly harmless, and searching for a character is many times as fast as a regular expression.
    separators = (f"contains({text}, chr({ord(each)}))" for each in CELL_SEPARATORS)
    suspect = " OR ".join([f"NOT regexp_matches({text}, {literal(HARMLESS_START)})", *separators])
    return f"CASE WHEN {suspect} THEN {_replaced(text, GUARDS)} ELSE {text} END"


def _replaced(text: str, replacements: Iterable[tuple[str, str]]) -> str:
    for pattern, replacement in replacements:
        text = f"regexp_replace({text}, {literal(pattern)}, {literal(replacement)}, 'g')"
    return text

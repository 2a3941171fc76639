"""Runs one query where it can change nothing and read only the views."""

import faulthandler
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, NamedTuple

import duckdb
import msgspec

from turnledger.domain import hints
from turnledger.domain.errors import Refusal, did_you_mean
from turnledger.projections.processes import ChildDied, ChildProcess
from turnledger.projections.sql.connection import connect
from turnledger.projections.sql.event_index import NO_DETAILS, DetailsNeeded
from turnledger.projections.sql.tables import literal, literals

_ONLY_SELECT = "A query is one SELECT, and can change nothing."
_CHILD_MEMORY = "1GB"
_PLAIN = {"VARCHAR", "INTEGER", "BIGINT", "BOOLEAN"}
_json = msgspec.json.Decoder(float_hook=Decimal).decode


class QueryJob(NamedTuple):
    """A query to run. `statements` create its views, which read `paths`. `names` lists every view there is."""

    query: str
    statements: list[str]
    paths: list[str]
    names: list[str]
    limit: int | None


ColumnsAndRows = tuple[list[str], list[list[Any]]]


def run(job: QueryJob, memory: str | None = None) -> ColumnsAndRows:
    """The column names and the rows, with one more than the limit if there are more."""
    with connect(**({"memory_limit": memory} if memory else {})) as db:
        settings = [
            f"SET allowed_paths = {literals(job.paths)}",
            "SET enable_external_access = false",
            "SET lock_configuration = true",
        ]
        with _missing_files(job):
            db.execute(";".join([*settings, *job.statements]))
        try:
            _check(db, job.query)
            # A SELECT may hold a COPY in its WITH clause, but not when it is a subquery, as here.
            with _missing_files(job):
                db.execute(f"FROM query({literal(job.query)})")
            names = [column[0] for column in db.description]
            return names, _plain_rows(db, job.limit)
        except duckdb.IOException:
            raise  # Another process took a file away. The caller looks again.
        except (duckdb.Error, OverflowError, ValueError) as error:
            if NO_DETAILS in str(error) and any(NO_DETAILS in each for each in job.statements):
                raise DetailsNeeded from None
            raise _explained(error, job) from None


@contextmanager
def _missing_files(job: QueryJob) -> Iterator[None]:
    """Reports a missing cache file as such. DuckDB would try it as `PATH/**`, and deny permission."""
    try:
        yield
    except duckdb.PermissionException as error:
        if "**" in (message := str(error)) and any(path in message for path in job.paths):
            raise duckdb.IOException("a file of the cache has gone") from None
        raise


def _check(db: duckdb.DuckDBPyConnection, query: str) -> None:
    statements = db.extract_statements(query)
    if len(statements) != 1:
        raise Refusal(f"This has {len(statements)} statements.", _ONLY_SELECT)
    if statements[0].type != duckdb.StatementType.SELECT:
        pivot = " A PIVOT has to list its values: ON field IN ('a', 'b')." if "pivot" in query.lower() else ""
        raise Refusal("This is not a SELECT.", _ONLY_SELECT + pivot)


def _plain_rows(db: duckdb.DuckDBPyConnection, limit: int | None) -> list[list[Any]]:
    """The pending result, with JSON as values and decimals without the zeros that their type pads them with."""
    types = enumerate(str(column[1]) for column in db.description)
    readers = [(place, _json if name == "JSON" else _plain) for place, name in types if name not in _PLAIN]
    rows = [*map(list, db.fetchall() if limit is None else db.fetchmany(limit + 1))]
    for row in rows:
        for place, read in readers:
            if row[place] is not None:
                row[place] = read(row[place])
    return rows


def _plain(value: Any) -> Any:
    if type(value) is Decimal:
        text = f"{value:f}"
        return Decimal(text.rstrip("0").rstrip(".")) if "." in text else value
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key if isinstance(key, str) else str(_plain(key)): _plain(item) for key, item in value.items()}
    return value


def _explained(error: Exception, job: QueryJob) -> Refusal:
    # The line that DuckDB quotes is the user's only while parsing; after that it is the wrapper's.
    message = str(error) if isinstance(error, duckdb.ParserException) else str(error).partition("\n\nLINE ")[0]
    message = message.strip()
    if isinstance(error, duckdb.PermissionException):
        return Refusal("A query can read the views, and no file.", hints.LIST_SQL_VIEWS)
    if re.search("WITH clause containing|configuration has been locked", message):
        return Refusal("This does more than select.", _ONLY_SELECT)
    if isinstance(error, duckdb.OutOfMemoryException):
        return Refusal("The query needs too much memory.", "Narrow it with WHERE.")
    if missing := re.search("Table with name (.*) does not exist", message):
        return Refusal(
            f'There is no view "{missing[1][:60]}".{did_you_mean(missing[1], job.names)}', hints.LIST_SQL_VIEWS
        )
    if isinstance(error, duckdb.ParserException) and (words := _keywords(job.query, job.names)):
        return Refusal(message, f'{words[0]} is a word of SQL. As the name of a view it needs quotes: "{words[0]}".')
    if isinstance(error, duckdb.ParserException):
        return Refusal(message, "Text goes in 'single quotes', and a name that is a word of SQL in \"double quotes\".")
    return Refusal(message, "Text goes in 'single quotes'.", hints.LIST_SQL_VIEWS)


def _keywords(query: str, names: Sequence[str]) -> list[str]:
    with connect() as db:
        rows = db.execute(
            "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'"
        ).fetchall()
    return [word for (word,) in rows if word in names and word in query.lower()]


def run_in_subprocess(job: QueryJob, seconds: float) -> ColumnsAndRows:
    """Runs a job in a new process, because DuckDB cannot always be interrupted."""
    try:
        with ChildProcess() as child:
            return child.call(_run_in_child, job, seconds, seconds=seconds)
    except TimeoutError:
        raise Refusal(f"The query was stopped after {seconds:g} seconds.", "Narrow it with WHERE.") from None
    except ChildDied:
        raise Refusal("The query failed, perhaps for want of memory.", "Narrow it with WHERE.") from None


def _run_in_child(job: QueryJob, seconds: float) -> ColumnsAndRows:
    # If the parent is killed first, nothing else would end the query.
    faulthandler.dump_traceback_later(2 * seconds, exit=True)
    try:
        return run(job, _CHILD_MEMORY)
    except duckdb.Error as error:
        raise OSError(str(error)) from None

"""Brings the cache up to date for some views, and runs a query on them."""

import errno
import os
import re
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

import duckdb

from turnledger.domain.errors import Refusal
from turnledger.ledger_store import Ledger
from turnledger.projections.cache_folders import is_usable
from turnledger.projections.history import History, ProgressCallback
from turnledger.projections.sql import sandbox, segments
from turnledger.projections.sql.cache import SegmentCache
from turnledger.projections.sql.event_index import DetailsNeeded, likely_details
from turnledger.projections.sql.locations import segment_folders
from turnledger.projections.sql.results import QueryResult
from turnledger.projections.sql.tables import EVENT_DETAILS, TableLayout
from turnledger.projections.sql.views import ViewBuilder, view_names

T = TypeVar("T")
_TRIES = 6
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_CATALOGUE = re.compile(r"\b(show\b|information_schema|duckdb_|sqlite_|pg_|query(_table)?\s*\()")
"""The ways to list views, or to reach one without spelling its name."""


def with_views(
    ledger: Ledger,
    history: History,
    layout: TableLayout,
    names: Collection[str],
    progress: ProgressCallback | None,
    use: Callable[[ViewBuilder], T],
    details: Collection[str] = EVENT_DETAILS,
) -> T:
    """Calls `use` with the named views.

    It starts again if a file goes missing, as when another process drops the cache, and tries the next folder if the
    disk is full.
    """
    failures: dict[Path, str] = {}
    with closing(segment_folders(ledger)) as folders:
        for folder in folders:
            for _ in range(_TRIES):
                if not is_usable(folder):
                    break
                try:
                    cache = SegmentCache(folder, ledger, history, layout, progress)
                    return use(ViewBuilder(cache, history.log, names, details))
                except (OSError, duckdb.IOException) as error:
                    failures[folder] = str(error)
                except duckdb.Error as error:
                    raise Refusal(f"The campaign cannot be loaded for SQL: {error}") from None
                if any(os.strerror(code) in failures[folder] for code in _NO_ROOM):
                    break
    cause = next(iter(failures.values()), "no folder is both private and writable.")
    hint = f"Check that the disk has room for {next(iter(failures), 'a cache beside the ledger')}."
    raise Refusal(f"The tables could not be written or read: {cause}", hint)


def run_query(
    ledger: Ledger,
    history: History,
    query: str,
    limit: int | None,
    seconds: float | None,
    progress: ProgressCallback | None,
) -> QueryResult:
    layout, text = TableLayout.of(history), query.lower()
    names, words = view_names(layout), set(re.findall(r"\w+", text))
    # A view costs a look at each of its files, so only those that the query may mean are made.
    wanted = names if _CATALOGUE.search(text) else [name for name in names if name in words]

    def run(views: ViewBuilder) -> QueryResult:
        paths = sorted({text for path in views.paths for text in (str(path), segments.pattern(path))})
        job = sandbox.QueryJob(query, views.statements(), paths, names, limit)
        return QueryResult(*(sandbox.run(job) if seconds is None else sandbox.run_in_subprocess(job, seconds)), limit)

    if not _CATALOGUE.search(text):
        with suppress(DetailsNeeded):
            return with_views(ledger, history, layout, wanted, progress, run, likely_details(query))
    return with_views(ledger, history, layout, wanted, progress, run)

"""Opens DuckDB: in memory, with nothing downloaded, spilled to disk or printed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from turnledger.domain.lazy import LazyModule

if TYPE_CHECKING:
    import duckdb
    from duckdb import DuckDBPyConnection
else:
    duckdb = LazyModule("duckdb")

_CONFIG: dict[str, Any] = {
    "temp_directory": "",
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
# Stored times are UTC, and DuckDB would take them for local ones when it compares them with now().
_SETTINGS = "SET TimeZone = 'UTC'; SET enable_progress_bar = false; SET python_enable_replacements = false"


@contextmanager
def connect(**config: Any) -> Iterator["DuckDBPyConnection"]:
    try:
        with duckdb.connect(config=_CONFIG | config) as db:
            yield db.execute(_SETTINGS)
    except RuntimeError as error:
        # This is what DuckDB makes of Ctrl+C.
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise


def new_cursor(db: "DuckDBPyConnection") -> "DuckDBPyConnection":
    """Another connection to the same database, for another thread."""
    return db.cursor().execute(_SETTINGS)

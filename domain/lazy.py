"""Lazy imports, for modules that are slow to load and that most commands do without.

The import stays at the top of the file, where mypy and import-linter see it:

    if TYPE_CHECKING:
        import duckdb
    else:
        duckdb = LazyModule("duckdb")
"""

from importlib import import_module
from typing import Any


class LazyModule:
    """A stand-in for a module, which imports it when one of its attributes is first used.

    `importlib.util.LazyLoader` does the same, but before Python 3.12 it is not safe in threads.
    """

    def __init__(self, name: str) -> None:
        self.__name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(import_module(self.__name), attribute)

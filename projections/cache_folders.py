"""Where a ledger's cache lives: beside it if that can be private, else with the user's other caches."""

import os
import stat
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from turnledger.domain.lazy import LazyModule
from turnledger.ledger_store import Ledger

if TYPE_CHECKING:
    import platformdirs
else:
    platformdirs = LazyModule("platformdirs")

FORMULAS = "formula-trees.zlib"
"""The file in a cache folder that holds the parse trees of formulas."""


def cache_folders(ledger: Ledger) -> Iterator[Path]:
    """The places to try, best first."""
    if ledger.path:
        yield ledger.path.absolute().with_name(f"{ledger.path.name}.cache")
    # Copies of a ledger share its identity, and must not sweep away each other's files.
    where = os.fsencode(ledger.path.absolute() if ledger.path else ledger.location)
    yield platformdirs.user_cache_path("turnledger", appauthor=False) / sha256(where).hexdigest()[:24]


def is_usable(folder: Path) -> bool:
    """Makes the folder if need be, and says whether it can be written and is the user's alone."""
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        return _is_private(folder) and os.access(folder, os.R_OK | os.W_OK)
    except (OSError, UnicodeError):
        return False


def _is_private(folder: Path) -> bool:
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode):
        return False
    return not hasattr(os, "getuid") or (found.st_uid == os.getuid() and not found.st_mode & 0o077)

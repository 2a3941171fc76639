"""Where a ledger's cache lives: beside it if that can be private, else with the user's other caches."""

import os
import stat
from collections.abc import Generator, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from turnledger.ledger_store import Ledger
from turnledger.projections.sql.segments import SCRATCH, Segment, can_name, discard


def _places(ledger: Ledger) -> Iterator[Path]:
    if ledger.path:
        yield ledger.path.absolute().with_name(f"{ledger.path.name}.cache")
    from platformdirs import user_cache_path

    # Copies of a ledger share its identity, and must not sweep away each other's segments.
    where = os.fsencode(ledger.path.absolute() if ledger.path else ledger.location)
    yield user_cache_path("turnledger", appauthor=False) / sha256(where).hexdigest()[:24]


def _is_private(folder: Path) -> bool:
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode):
        return False
    return not hasattr(os, "getuid") or (found.st_uid == os.getuid() and not found.st_mode & 0o077)


def is_usable(folder: Path) -> bool:
    """Makes the folder if need be, and says whether it can be written and is the user's alone."""
    try:
        if not can_name(folder):
            return False
        folder.mkdir(0o700, parents=True, exist_ok=True)
        return _is_private(folder) and os.access(folder, os.R_OK | os.W_OK)
    except (OSError, UnicodeError):
        return False


def cache_folders(ledger: Ledger) -> Generator[Path, None, None]:
    """The places to try, best first. The last is temporary, and goes when the generator is closed."""
    yield from _places(ledger)
    with suppress(OSError), TemporaryDirectory(prefix="turnledger-") as temporary:
        yield Path(temporary)


def drop_cache(ledger: Ledger) -> None:
    """Deletes segments only, so a folder of the user's own that happens to have the name loses nothing."""
    for folder in _places(ledger):
        with suppress(OSError):
            for path in list(folder.iterdir()):
                if Segment.named(path.name) or path.name.startswith(SCRATCH):
                    discard(path)
            folder.rmdir()

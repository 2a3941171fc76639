"""The folders that may hold a ledger's segments, and how they are emptied."""

from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from turnledger.ledger_store import Ledger
from turnledger.projections.cache_folders import FORMULAS, cache_folders
from turnledger.projections.sql.segments import SCRATCH, Segment, can_name, discard


def segment_folders(ledger: Ledger) -> Generator[Path, None, None]:
    """The places to try, best first. The last is temporary, and goes when the generator is closed."""
    yield from filter(can_name, cache_folders(ledger))
    with suppress(OSError), TemporaryDirectory(prefix="turnledger-") as temporary:
        yield from filter(can_name, [Path(temporary)])


def drop_cache(ledger: Ledger) -> None:
    """Deletes only what we cache, so a folder of the user's own that happens to have the name loses nothing."""
    for folder in cache_folders(ledger):
        with suppress(OSError):
            for path in list(folder.iterdir()):
                if Segment.named(path.name) or path.name.startswith(SCRATCH):
                    discard(path)
            (folder / FORMULAS).unlink(missing_ok=True)
            folder.rmdir()

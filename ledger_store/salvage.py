"""Moves a ledger that is past repair out of the way, so that a backup can take its place."""

from contextlib import suppress
from pathlib import Path

from . import wal
from .connections import FAILURES
from .errors import StoreError


def move_aside(path: Path, to: Path) -> bool:
    """Renames a ledger's file and its log. Returns False if there was no such file."""
    if path.is_dir():
        raise StoreError(f"{path} is a folder.", "Name the ledger's file.")
    if path.exists():
        _refuse_if_open(path)
    moved = [_rename(Path(f"{path}{suffix}"), Path(f"{to}{suffix}")) for suffix in ("", "-wal")]
    Path(f"{path}-shm").unlink(missing_ok=True)
    return moved[0]


def _refuse_if_open(path: Path) -> None:
    with suppress(*FAILURES), wal.sole_connection(path) as db:
        if db is None:
            raise StoreError(f"{path} is damaged, and another program has it open.", "Stop `turnledger serve` first.")


def _rename(path: Path, to: Path) -> bool:
    try:
        path.rename(to)
    except FileNotFoundError:
        return False
    except OSError as error:
        raise StoreError(f"Cannot move {path} aside: {error.strerror}.", "Nothing was restored.") from None
    return True

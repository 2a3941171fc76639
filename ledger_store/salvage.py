"""Moves a ledger that is past repair out of the way, so that a backup can take its place."""

from contextlib import suppress
from pathlib import Path

from . import wal
from .connections import FAILURES
from .errors import CommandHint, StoreError


def move_aside(path: Path, to: Path) -> None:
    """Renames a ledger's file and its log, if they are there."""
    if path.is_dir():
        raise StoreError(f"{path} is a folder.", "Name the ledger's file.")
    if path.exists():
        _refuse_if_open(path)
    for suffix in ("", "-wal"):
        _rename(Path(f"{path}{suffix}"), Path(f"{to}{suffix}"))
    Path(f"{path}-shm").unlink(missing_ok=True)


def _refuse_if_open(path: Path) -> None:
    with suppress(*FAILURES), wal.sole_connection(path) as db:
        if db is None:
            raise StoreError(f"{path} is damaged, and another program has it open.", CommandHint.STOP_SERVER)


def _rename(path: Path, to: Path) -> None:
    try:
        with suppress(FileNotFoundError):
            path.rename(to)
    except OSError as error:
        raise StoreError(f"Cannot move {path} aside: {error.strerror}.", "Nothing was restored.") from None

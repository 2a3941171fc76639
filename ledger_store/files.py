"""Writes files so that they appear whole or not at all, and names the files of a ledger."""

import errno
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from .errors import DiskFull, StoreError, already_exists

if sys.platform == "darwin":
    import fcntl

_WINDOWS = os.name == "nt"


def log_of(path: Path) -> Path:
    return Path(f"{path}-wal")


def is_logged(path: Path) -> bool:
    """Whether a ledger's log may hold writes that its file does not."""
    try:
        return log_of(path).stat().st_size > 0
    except FileNotFoundError:
        return False


def uri(path: Path, options: str) -> str:
    """SQLite's URI for an absolute path. It refuses the one that `Path.as_uri` gives for a Windows share."""
    address = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file:///{address.removeprefix('/')}?{options}"


def flush(path: Path) -> None:
    """Forces a file to disk. Not for an open ledger: closing any handle on it drops this process's POSIX locks."""
    # Windows flushes only what is open for writing, and cuts a final Ctrl+Z off a file that is so opened as text.
    handle = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR | getattr(os, "O_BINARY", 0))
    try:
        os.fsync(handle)
        if sys.platform == "darwin":  # There, fsync leaves the data in the drive's cache.
            with suppress(OSError):  # Not every file system offers it.
                fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
    finally:
        os.close(handle)


@contextmanager
def _explained(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise already_exists(str(path)) from None
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        hint = "Choose a folder that exists, has room and can be written to."
        if _WINDOWS and isinstance(error, PermissionError):
            hint = f"If the file is open in another program, close it there. {hint}"
        raise StoreError(f"Cannot {verb} {path}: {reason}.", hint) from None


@contextmanager
def _scratch(verb: str, path: Path, mode: int) -> Iterator[Path]:
    """An empty file beside `path`. What is left of it at the end is removed."""
    # Windows would take what follows a colon for a hidden part of another file.
    if _WINDOWS and (barred := re.search(r'[<>:"|?*]', path.name)):
        raise StoreError(f"Cannot {verb} {path}: Windows allows no {barred[0]} in a name.", "Choose another name.")
    with _explained(verb, path):
        scratch = path.absolute().with_name(f".turnledger-{os.urandom(8).hex()}.tmp")
        scratch.touch(mode, exist_ok=False)
    try:
        yield scratch
    finally:
        for suffix in ("", "-wal", "-shm", "-journal"):
            with suppress(OSError):
                Path(f"{scratch}{suffix}").unlink()


def replace_file(path: Path, data: bytes, private: bool) -> None:
    """Writes a file whole or not at all. A private file is never readable by others, even for a moment."""
    with _scratch("write", path, 0o600 if private else 0o666) as scratch, _explained("write", path):
        scratch.write_bytes(data)
        scratch.replace(path)


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """A scratch file for its owner only, which becomes `path` if the block succeeds, and never replaces another."""
    with _explained("create", path):
        if os.path.lexists(path):
            raise FileExistsError
        if os.path.lexists(log_of(path)) and is_logged(path):
            # SQLite would play the old ledger's log into the new one.
            raise StoreError(
                f"{log_of(path)} is left from an earlier ledger of that name.", "Move it away, or choose another name."
            )
    with _scratch("create", path, 0o600) as scratch:
        try:
            yield scratch
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            raise DiskFull(f"Cannot create {path}: the disk is full.", "Free some space and try again.") from None
        with _explained("create", path):
            flush(scratch)
            _take_name(scratch, path)
        with suppress(OSError):  # Windows cannot open a folder.
            flush(scratch.parent)


def _take_name(scratch: Path, path: Path) -> None:
    if _WINDOWS:
        scratch.rename(path)  # There it refuses a name that is taken.
        return
    # Claiming the name and renaming over the claim also works on disks without hard links.
    path.touch(0o600, exist_ok=False)
    try:
        scratch.replace(path)
    except OSError:
        path.unlink()
        raise

"""Making a ledger file appear whole, for its owner only, and never over another."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from .errors import DiskFull, StoreError, already_exists


def log_of(path: Path) -> Path:
    return Path(f"{path}-wal")


def is_logged(path: Path) -> bool:
    """Whether a ledger's log may hold writes that its file does not."""
    try:
        return log_of(path).stat().st_size > 0
    except FileNotFoundError:
        return False


def uri(path: Path, options: str) -> str:
    """Of an absolute path. `Path.as_uri` would name a Windows share's server as a host, which SQLite refuses."""
    address = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file:///{address.removeprefix('/')}?{options}"


def flush(path: Path) -> None:
    """Never for a ledger in use: closing any handle on it drops this process's POSIX locks."""
    handle = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


@contextmanager
def _creating(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise already_exists(str(path)) from None
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise StoreError(
            f"Cannot create {path}: {reason}.", "Choose a folder that exists, has room and can be written to."
        ) from None


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """A scratch file, which becomes `path` if the block succeeds."""
    with _creating(path):
        if os.path.lexists(path):
            raise FileExistsError
        if is_logged(path):
            # SQLite would play the old ledger's log into the new one.
            raise StoreError(
                f"{log_of(path)} is left from an earlier ledger of that name.", "Move it away, or choose another name."
            )
        scratch = path.absolute().with_name(f".turnledger-{os.urandom(8).hex()}.tmp")
        scratch.touch(0o600, exist_ok=False)
    try:
        try:
            yield scratch
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            raise DiskFull(f"Cannot create {path}: the disk is full.", "Free some space and try again.") from None
        with _creating(path):
            flush(scratch)
            # Claiming the name and renaming over the claim also works on disks without hard links.
            path.touch(0o600, exist_ok=False)
            try:
                scratch.replace(path)
            except OSError:
                path.unlink()
                raise
        with suppress(OSError):  # Windows cannot open a folder.
            flush(scratch.parent)
    finally:
        for suffix in ("", "-wal", "-shm", "-journal"):
            with suppress(OSError):
                Path(f"{scratch}{suffix}").unlink()

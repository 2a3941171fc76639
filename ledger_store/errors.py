"""The ways in which the store fails."""

from enum import StrEnum
from typing import Literal

DamageKind = Literal["altered", "removed", "reordered"]


class CommandHint(StrEnum):
    """A hint that names a command. Its value is the command line's wording, and any other front has its own."""

    CHECK_DISK = "Check the disk, then see with `turnledger log` whether it was recorded."
    CHECK_SERVER = "Check the server, then see with `turnledger log` whether it was recorded."
    EXPORT_AGAIN = "If an editor or PowerShell's > saved it, make it again with `turnledger export -o FILE`."
    LIST_BRANCHES = "`turnledger branches` lists them."
    SALVAGE = (
        "Restore a backup, or run `turnledger verify` to see how much is intact and `turnledger export` to save that "
        "much."
    )
    START_LEDGER = "Check the name. To start one, use `turnledger new`, or `turnledger serve --open` for the browser."
    STOP_SERVER = "Stop `turnledger serve` first."
    USE_EXACT_EXPORT = "Nothing was imported. Use a file exactly as `turnledger export` wrote it."


class StoreError(Exception):
    """Any failure of the store, in words for a game master."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


class Conflict(StoreError):
    """Someone else appended first, and nothing was written. Reload and retry."""

    def __init__(self, message: str = "Another command changed the ledger first.") -> None:
        super().__init__(message, "Nothing was recorded. Try again.")


class NoLedger(StoreError):
    """There is nothing at a location."""


class NotALedger(StoreError):
    """What is at a location is some other file."""


class Unreadable(StoreError):
    """The database itself is broken, so that some rows cannot be fetched."""


class DiskFull(StoreError):
    """The disk is full or failing."""


class Busy(StoreError):
    """Another program held the write lock for too long."""


class Unconfirmed(StoreError):
    """A write was committed but the disk did not confirm it, so it must not be repeated."""


class Damaged(StoreError):
    """An entry is not as it was written. The catalogue's `branch` is the empty string."""

    def __init__(self, branch: str, position: int, kind: DamageKind) -> None:
        stream = f'branch "{branch}"' if branch else "the catalogue of branches"
        super().__init__(f"The ledger is damaged: entry {position} of {stream} was {kind}.", CommandHint.SALVAGE)
        self.branch = branch
        self.position = position
        self.kind = kind

    def __reduce__(self) -> tuple[type["Damaged"], tuple[str, int, DamageKind]]:
        # Worker processes send their errors back by pickle.
        return Damaged, (self.branch, self.position, self.kind)


def already_exists(location: str) -> StoreError:
    return StoreError(f"{location} already exists.", "Choose another name; a ledger is never overwritten.")


def no_ledger(location: str) -> StoreError:
    return NoLedger(f"There is no ledger at {location}.", CommandHint.START_LEDGER)


def busy(location: str) -> StoreError:
    return Busy(f"{location} is locked by another program.", "Close that program or wait, then try again.")

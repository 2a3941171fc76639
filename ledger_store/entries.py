"""Entries, and the hash that chains them."""

from hashlib import sha256

import msgspec

from .errors import StoreError

FORMAT = 2
"""The format that is written. Every earlier one is read as it stands.

Raise it in any release that adds an event or a field: an older reader would drop a trailing field without a word.
"""
MAIN = "main"
CATALOGUE = ""  # The catalogue is chained like a branch, under a name that no branch can have.
ORIGIN = "0" * 64  # What a first entry has for `prev`.
MAX_BYTES = 256 * 2**20  # Of one payload or snapshot, uncompressed.

_encode = msgspec.json.Encoder().encode


class NewEntry(msgspec.Struct, frozen=True, gc=False):
    """An entry that is yet to be stored, and so has no position or hash."""

    turn: int
    label: str
    payload: bytes
    schema: int = 1
    starts: bool = True
    returns_to: int | None = None
    seal: str = ""
    snapshot: bytes | None = None


class Entry(msgspec.Struct, frozen=True, gc=False):
    """One stored row. `last_undo` is the position of the latest undo before it, or 0."""

    branch: str
    position: int
    turn: int
    label: str
    schema: int
    starts: bool
    returns_to: int | None
    last_undo: int
    seal: str
    recorded_at: str
    nonce: str
    prev: str
    hash: str
    payload: bytes

    def __repr__(self) -> str:
        # The nonce and payload are secret, and a repr ends up in logs.
        return f"<Entry {self.branch}:{self.position} {self.label} turn {self.turn} {self.hash[:12]}>"

    @property
    def originator_id(self) -> str:
        return self.branch

    @property
    def originator_version(self) -> int:
        return self.position

    @property
    def newest_undo(self) -> int:
        """The `last_undo` of the entry that follows this one."""
        return self.last_undo if self.returns_to is None else self.position


def digest(header: tuple[object, ...], payload: bytes) -> str:
    """The hash of an entry, whose header is its fields from `branch` to `prev`."""
    hasher = sha256(_encode(header))
    hasher.update(payload)
    return hasher.hexdigest()


def hash_of(entry: Entry) -> str:
    return digest(msgspec.structs.astuple(entry)[:-2], entry.payload)


def check_format(version: int, what: str) -> None:
    if not 1 <= version <= FORMAT:
        raise StoreError(
            f"{what} is in format {version}, and this Turnledger reads formats 1 to {FORMAT}.",
            "Upgrade Turnledger to open it." if version > FORMAT else "Restore it from a backup.",
        )

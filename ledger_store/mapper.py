"""Between entries and the rows that `eventsourcing` stores."""

import threading
from typing import Any

import msgspec
import zstandard
from eventsourcing.persistence import Mapper, StoredEvent

from .entries import MAX_BYTES, Entry, digest
from .errors import Damaged

TOPIC = "entry"


class Row(msgspec.Struct, array_like=True, gc=False, forbid_unknown_fields=True):
    """A row's state. It repeats the position, so that a moved row can be told from an altered one."""

    position: int
    turn: int
    label: str
    schema: int
    starts: bool
    returns_to: int | None
    last_undo: int
    seal: str
    recorded_at: str
    nonce: bytes
    prev: bytes
    hash: bytes
    packed: bytes


class _Codecs(threading.local):
    """A zstandard context is costly to make, and unsafe to share between threads."""

    def __init__(self) -> None:
        # Level -1 reads back a third faster than level 1, and takes an eighth more room.
        self.compress = zstandard.ZstdCompressor(level=-1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codecs = _Codecs()
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Row).decode
# SQLite lets a doctored row hold text or NULL, hence TypeError.
_GARBLED = (msgspec.DecodeError, zstandard.ZstdError, ValueError, TypeError)


def pack(data: bytes) -> bytes:
    return _codecs.compress(data)


def unpack(packed: bytes) -> bytes | None:
    """The bytes that were packed, or None if they are garbled or claim to be past the limit."""
    try:
        if 0 <= zstandard.frame_content_size(packed) <= MAX_BYTES:
            return _codecs.decompress(packed, allow_extra_data=False)
    except _GARBLED:
        pass
    return None


class EntryMapper(Mapper[str]):
    """Every entry that comes out has had its hash checked."""

    def __init__(self) -> None:
        """Takes no transcoder: msgspec does that job."""

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        e: Entry = domain_event
        row = Row(
            e.position, e.turn, e.label, e.schema, e.starts, e.returns_to, e.last_undo, e.seal, e.recorded_at,
            bytes.fromhex(e.nonce), bytes.fromhex(e.prev), bytes.fromhex(e.hash), pack(e.payload),
        )  # fmt: skip
        return StoredEvent(e.branch, e.position, TOPIC, _encode(row))

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return self.entry(str(stored_event.originator_id), stored_event.originator_version, stored_event.state)

    def entry(self, branch: str, position: int, state: bytes) -> Entry:
        r = self.row(branch, position, state)
        header = (
            branch, r.position, r.turn, r.label, r.schema, r.starts, r.returns_to, r.last_undo, r.seal,
            r.recorded_at, r.nonce.hex(), r.prev.hex(),
        )  # fmt: skip
        payload, stated = unpack(r.packed), r.hash.hex()
        if payload is None or digest(header, payload) != stated:
            raise Damaged(branch, position, "altered")
        if r.position != position:
            raise Damaged(branch, position, "reordered")
        return Entry(*header, stated, payload)

    def row(self, branch: str, position: int, state: bytes) -> Row:
        """A row's fields, unchecked and without decompressing."""
        try:
            return _decode(state)
        except _GARBLED:
            raise Damaged(branch, position, "altered") from None

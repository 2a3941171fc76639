"""Converts between entries and the rows that `eventsourcing` stores."""

import threading
from typing import Any

import msgspec
import zstandard
from eventsourcing.persistence import Mapper, StoredEvent, Transcoder

from .entries import MAX_BYTES, Entry, digest
from .errors import Damaged

TOPIC = "entry"
# TypeError is among them because SQLite lets a tampered row hold text or NULL in place of bytes.
_DECODING_ERRORS = (msgspec.DecodeError, zstandard.ZstdError, ValueError, TypeError)


class PackedEntry(msgspec.Struct, array_like=True, gc=False, forbid_unknown_fields=True):
    """An entry as a row stores it. It repeats the position, so that a moved row can be told from an altered one."""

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


class MessagePackTranscoder(Transcoder):
    _encoder = msgspec.msgpack.Encoder()
    _decoder = msgspec.msgpack.Decoder(PackedEntry)

    def encode(self, obj: Any) -> bytes:
        return self._encoder.encode(obj)

    def decode(self, data: bytes) -> PackedEntry:
        return self._decoder.decode(data)


class _ZstdContexts(threading.local):
    """Zstandard's working memory. It is reused, and each thread has its own because sharing it is unsafe."""

    def __init__(self) -> None:
        # Level -1 reads back a third faster than level 1, and takes an eighth more room.
        self.compressor = zstandard.ZstdCompressor(level=-1)
        self.decompressor = zstandard.ZstdDecompressor()


_zstd = _ZstdContexts()


def pack(data: bytes) -> bytes:
    return _zstd.compressor.compress(data)


def unpack(packed: bytes) -> bytes | None:
    """Decompresses bytes. Returns None if they are garbled, or claim to be larger than the limit."""
    try:
        within_limit = 0 <= zstandard.frame_content_size(packed) <= MAX_BYTES
        return _zstd.decompressor.decompress(packed, allow_extra_data=False) if within_limit else None
    except _DECODING_ERRORS:
        return None


class EntryMapper(Mapper[str]):
    """The mapper for entries. It checks each hash, and compresses only the payload so that headers read cheaply."""

    def __init__(self) -> None:
        super().__init__(MessagePackTranscoder())

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        entry: Entry = domain_event
        _branch, *fields, nonce, prev, entry_hash, payload = msgspec.structs.astuple(entry)
        row = (*fields, bytes.fromhex(nonce), bytes.fromhex(prev), bytes.fromhex(entry_hash), pack(payload))
        return StoredEvent(entry.branch, entry.position, TOPIC, self.transcoder.encode(row))

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return self.entry(str(stored_event.originator_id), stored_event.originator_version, stored_event.state)

    def entry(self, branch: str, position: int, state: bytes) -> Entry:
        row = self.row(branch, position, state)
        header: tuple[Any, ...] = (branch, *msgspec.structs.astuple(row)[:-4], row.nonce.hex(), row.prev.hex())
        payload, stated_hash = unpack(row.packed), row.hash.hex()
        if payload is None or digest(header, payload) != stated_hash:
            raise Damaged(branch, position, "altered")
        if row.position != position:
            raise Damaged(branch, position, "reordered")
        return Entry(*header, stated_hash, payload)  # type: ignore[call-arg]

    def row(self, branch: str, position: int, state: bytes) -> PackedEntry:
        """A row's fields, with the hash unchecked and the payload still compressed."""
        try:
            row: PackedEntry = self.transcoder.decode(state)
        except _DECODING_ERRORS:
            raise Damaged(branch, position, "altered") from None
        return row

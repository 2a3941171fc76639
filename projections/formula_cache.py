"""Keeps the outlines of a campaign's formulas between commands. Building the parser would double a command's time."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from msgspec import DecodeError, Raw, msgpack

from turnledger.domain.formulas.outlines import Outline, outline_cache
from turnledger.ledger_store import Ledger, StoreError
from turnledger.ledger_store.files import replace_file
from turnledger.projections.cache_folders import FORMULAS, cache_folders, is_usable

MOST_UNUSED = 1000
"""How many outlines are kept beside those that the last command used."""


class FormulaCache:
    """Outlines in one file, which is read when the first formula is met. Its compression also gives it a checksum."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._used: dict[bytes, Outline] = {}
        self._changed = False

    @cached_property
    def _path(self) -> Path | None:
        return next((folder / FORMULAS for folder in cache_folders(self._ledger) if is_usable(folder)), None)

    @cached_property
    def _stored(self) -> dict[bytes, Raw]:
        if self._path:
            with suppress(OSError, zlib.error, DecodeError):
                return msgpack.decode(zlib.decompress(self._path.read_bytes()), type=dict[bytes, Raw])
        return {}

    def get(self, key: bytes) -> Outline | None:
        if key in self._stored:
            with suppress(DecodeError):  # Another version may have written it in another shape.
                self._used[key] = msgpack.decode(self._stored[key], type=Outline)
        return self._used.get(key)

    def put(self, key: bytes, outline: Outline) -> None:
        self._used[key] = outline
        self._changed = True

    def save(self) -> None:
        """Writes the file if anything is new. If that fails, or another process's wins, some are parsed again."""
        if self._changed and self._path:
            unused = ((key, outline) for key, outline in self._stored.items() if key not in self._used)
            kept = {**self._used, **dict(islice(unused, MOST_UNUSED))}
            with suppress(StoreError):
                replace_file(self._path, zlib.compress(msgpack.encode(kept)), private=True)


@contextmanager
def caching_formulas(ledger: Ledger) -> Iterator[None]:
    """Within the block, this thread looks for formulas in the ledger's cache, and adds those that it has to parse."""
    cache = FormulaCache(ledger)
    token = outline_cache.set(cache)
    try:
        yield
    finally:
        outline_cache.reset(token)
        cache.save()

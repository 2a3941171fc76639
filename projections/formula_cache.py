"""Keeps a campaign's parsed formulas between commands. Building the parser would double a command's time."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from msgspec import DecodeError, Raw, msgpack

from turnledger.domain.formulas.parse_trees import ParseTree, parse_cache
from turnledger.ledger_store import Ledger, StoreError
from turnledger.ledger_store.files import replace_file
from turnledger.projections.cache_folders import FORMULAS, cache_folders, is_usable

MOST_UNUSED = 1000
"""How many trees are kept beside those that the last command used."""


class FormulaCache:
    """Parse trees in one file, read when the first formula is met. Its compression also gives it a checksum."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._used: dict[bytes, ParseTree] = {}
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

    def get(self, key: bytes) -> ParseTree | None:
        if key in self._stored:
            with suppress(DecodeError):  # Another version may have written it in another shape.
                self._used[key] = msgpack.decode(self._stored[key], type=ParseTree)
        return self._used.get(key)

    def put(self, key: bytes, tree: ParseTree) -> None:
        self._used[key] = tree
        self._changed = True

    def save(self) -> None:
        """Writes the file if anything is new. If that fails, or another process's wins, some are parsed again."""
        if self._changed and self._path:
            unused = ((key, tree) for key, tree in self._stored.items() if key not in self._used)
            kept = {**self._used, **dict(islice(unused, MOST_UNUSED))}
            with suppress(StoreError):
                replace_file(self._path, zlib.compress(msgpack.encode(kept)), private=True)


@contextmanager
def caching_formulas(ledger: Ledger) -> Iterator[None]:
    """Within the block, this thread looks for formulas in the ledger's cache, and adds those that it has to parse."""
    cache = FormulaCache(ledger)
    token = parse_cache.set(cache)
    try:
        yield
    finally:
        parse_cache.reset(token)
        cache.save()

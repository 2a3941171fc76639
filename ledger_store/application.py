"""The `eventsourcing` application, which writes entries to streams and reads them back checked."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NoReturn, cast

from eventsourcing.application import Application
from eventsourcing.persistence import InfrastructureFactory, StoredEvent
from eventsourcing.utils import Environment, EnvType

from .entries import Entry
from .errors import Busy, Conflict, Damaged, StoreError, Unconfirmed, Unreadable
from .mapper import EntryMapper, PackedEntry
from .recorder import LAST, LedgerRecorder, table_of

RECENT_ENTRIES = 3
PAGE_ROWS = 512
PAGE_BYTES = 2 * 2**20


class _Factory(InfrastructureFactory[Any]):
    """Hands the application a recorder that is already connected."""

    def __init__(self, env: Environment, recorder: LedgerRecorder) -> None:
        super().__init__(env)
        self.recorder = recorder

    def aggregate_recorder(self, purpose: str = "events") -> LedgerRecorder:
        return self.recorder

    def application_recorder(self, *_: object, **__: object) -> NoReturn:
        raise NotImplementedError("A ledger has no global sequence, as that would lock every branch to write one.")

    tracking_recorder = process_recorder = application_recorder

    def close(self) -> None:
        self.recorder.close()


class EntryStore(Application[str]):
    """The entries of one ledger, with a stream for each branch. `rows` is its recorder."""

    mapper: EntryMapper

    def __init__(self, recorder: LedgerRecorder) -> None:
        self.rows = recorder
        super().__init__()
        # A command asks for the entries at a turn's ends again and again, and each may be megabytes to check.
        # The stored bytes are part of the key, so a row that has been altered since is checked anew.
        self._checked = lru_cache(maxsize=RECENT_ENTRIES)(self.mapper.entry)

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # The location alone says where a ledger is; another program's variables must not redirect it.
        return Environment(name, {})

    def construct_factory(self, env: Environment) -> InfrastructureFactory[Any]:
        return _Factory(env, self.rows)

    def construct_mapper(self) -> EntryMapper:
        return EntryMapper()

    def construct_recorder(self) -> Any:
        return self.factory.aggregate_recorder()

    def _state(self, branch: str, position: int) -> bytes:
        state = self.rows.state(table_of(branch), branch, position)
        if state is None:
            raise Damaged(branch, position, "removed")
        return state

    def entry(self, branch: str, position: int) -> Entry:
        return self._checked(branch, position, self._state(branch, position))

    def unchecked(self, branch: str, position: int) -> PackedEntry:
        return self.mapper.row(branch, position, self._state(branch, position))

    def last(self, branch: str) -> Entry | None:
        return cast(Entry | None, next(self.events.get(branch, desc=True, limit=1), None))

    def read(self, branch: str, after: int, through: int = LAST, desc: bool = False) -> Iterator[Entry]:
        """Reads a stream in growing pages, by default to its end. Raises `Damaged` at a bad or missing entry."""
        table, decode, open_ended = table_of(branch), self.mapper.entry, through == LAST
        limit, most = 8, PAGE_ROWS
        while after < through:
            wanted = through if desc else after + 1
            try:
                page = self.rows.page(table, branch, after, through, limit, desc)
            except Unreadable:
                if limit == 1:
                    raise Damaged(branch, wanted, "removed" if self.rows.fault else "altered") from None
                limit = most = 1  # Go on row by row, to reach the last one that can be read.
                continue
            for position, state in page:
                if position != wanted:
                    raise Damaged(branch, wanted, "removed")
                yield decode(branch, position, state)
                wanted += -1 if desc else 1
            after, through = (after, wanted) if desc else (wanted - 1, through)
            if len(page) < limit:
                if after < through and not open_ended:
                    raise Damaged(branch, wanted, "removed")
                return
            size = sum(len(state) for _, state in page)
            limit = max(1, min(limit * 4, most, limit * PAGE_BYTES // size))

    def commit(
        self,
        restores: int,
        rows: Sequence[StoredEvent],
        snapshots: Sequence[StoredEvent] = (),
        catalogue: Sequence[StoredEvent] = (),
    ) -> None:
        """Writes rows in one transaction. `restores` is how often the ledger had been restored when it was read."""
        try:
            self.recorder.insert_events(rows, snapshots=snapshots, catalogue=catalogue, restores=restores)
        except StoreError as error:
            # A server can commit and then lose the connection before it says so.
            if self.rows.path is None and self._holds((catalogue or rows)[-1]):
                return
            if isinstance(error, Conflict | Busy | Unconfirmed) or not snapshots:
                raise
            # Snapshots are a cache, and the entries may fit without them.
            self.commit(restores, rows, (), catalogue)

    def _holds(self, row: StoredEvent) -> bool:
        branch = str(row.originator_id)
        with suppress(StoreError):
            return self.rows.state(table_of(branch), branch, row.originator_version) == row.state
        return False


def check_links(entries: Iterator[Entry], prev: str | None = None) -> Iterator[Entry]:
    """Yields consecutive entries, each only after checking that the next one links to it.

    An entry that was rewritten with a fresh hash is sound in itself. Only the next one's `prev` reveals the change.
    """
    held = next(entries, None)
    if held is None:
        return
    if prev is not None and held.prev != prev:
        raise Damaged(held.branch, held.position, "altered")
    try:
        for entry in entries:
            if entry.prev != held.hash:
                break
            yield held
            held = entry
        else:
            yield held
            return
    except Damaged:
        yield held
        raise
    raise Damaged(held.branch, held.position, "altered")

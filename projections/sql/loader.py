"""Makes segments: from the ledger, a turn at a time, or by joining small ones."""

import shutil
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

import zstandard
from duckdb import DuckDBPyConnection

from turnledger.domain.state import State
from turnledger.ledger_store import Entry
from turnledger.projections.history import History
from turnledger.projections.parallel import TurnRange, on_ranges, turn_ranges
from turnledger.projections.sql import segments as seg
from turnledger.projections.sql.event_index import IndexRowBuilder
from turnledger.projections.sql.rows import RowBuilder
from turnledger.projections.sql.segments import STATE, Boundary, Manifest, Segment
from turnledger.projections.sql.tables import EVENT_INDEX, TableLayout, TableLines, part_of


class SegmentLoader:
    """Writes segments. Each ends with the turn in which it reaches `full` bytes of events."""

    def __init__(self, cache: Path, layout: TableLayout, edition: str, full: int) -> None:
        self.cache, self.layout, self.edition, self.full = cache, layout, edition, full

    def load(
        self,
        history: History,
        parts: Collection[str],
        start: Boundary,
        through: int,
        before: Segment | None,
        progress: Callable[[int], None],
    ) -> None:
        """Caches the entries after `start`, which is the end of a turn. `before` is the segment that ends there."""
        line = history.log
        first = next(line.entries(start.position, through))
        ranges = turn_ranges(history, first.turn, line.at(through).turn)
        # A child process works the layout out from the branch, which gives another if the query came from elsewhere.
        # The event index is made in less time than it takes to share the work out.
        if len(ranges) == 1 or EVENT_INDEX in parts or TableLayout.of(history).tables != self.layout.tables:
            self._load_in_order(history, parts, start, through, before, progress)
            return
        work = partial(self._load_range, self.cache, self.edition, self.full, parts, start.position, through)
        with on_ranges(history, work, ranges) as ends:
            for position in ends:
                progress(position)

    @classmethod
    def _load_range(
        cls,
        cache: Path,
        edition: str,
        full: int,
        parts: Collection[str],
        after: int,
        through: int,
        history: History,
        turns: TurnRange,
    ) -> int:
        """Caches the entries of some turns that lie between two positions, and returns the last one's position."""
        line, loader = history.log, cls(cache, TableLayout.of(history), edition, full)
        after, through = max(after, line.end_of(turns.first - 1)), min(through, line.end_of(turns.last))
        loader._load_in_order(history, parts, Boundary.at(line, after), through, None, lambda position: None)
        return through

    def _load_in_order(
        self,
        history: History,
        parts: Collection[str],
        start: Boundary,
        through: int,
        before: Segment | None,
        progress: Callable[[int], None],
    ) -> None:
        rows = (
            IndexRowBuilder(history, self.layout)
            if EVENT_INDEX in parts
            else RowBuilder(history, self.layout, parts, self._state(history, start, before))
        )
        entries = history.log.entries(start.position, through)
        turns = (list(own) for _, own in groupby(entries, lambda entry: entry.turn))
        with seg.writer() as db:
            while start.position < through:
                start = self._fill(db, rows, start, turns, progress)

    def _state(self, history: History, start: Boundary, before: Segment | None) -> State:
        if before and seg.checked(self.cache, before, [STATE]):
            return State.restore(zstandard.decompress(seg.file_of(self.cache / before.name, STATE).read_bytes()))
        return history.state_at(start.position) if start.position else State()

    def _fill(
        self,
        db: DuckDBPyConnection,
        rows: RowBuilder | IndexRowBuilder,
        start: Boundary,
        turns: Iterator[list[Entry]],
        progress: Callable[[int], None],
    ) -> Boundary:
        """Makes the next segment of each part."""
        with ExitStack() as folders:
            scratch = {part: folders.enter_context(seg.scratch_in(self.cache)) for part in rows.parts}
            sources = {
                table: scratch[part] / f"{table}.jsonl" for part in scratch for table in self.layout.tables_in(part)
            }
            size, longest = 0, Counter[str]()
            with ExitStack() as stack:
                files: dict[str, BinaryIO] = {}

                def write(lines: TableLines) -> None:
                    for table, text in lines:
                        if table not in files:
                            files[table] = stack.enter_context(sources[table].open("wb"))
                        files[table].write(text)
                        longest[table] = max(longest[table], len(text))

                for entries in turns:
                    write(rows.of_turn(entries))
                    last = entries[-1]
                    size += sum(len(entry.payload) for entry in entries)
                    progress(last.position)
                    # The open turn has a segment to itself, which is all that a new order makes stale.
                    if size >= self.full or last.turn >= rows.history.resolved:
                        break
                write(rows.finish())
            for table in files:
                lines = seg.lines_scan(sources[table], self.layout.tables[table], longest[table])
                seg.write_parquet(db, f"FROM {lines}", seg.file_of(scratch[part_of(table)], table))
                sources[table].unlink()
            end, state = Boundary.of(last.position, last.hash), last.seal and rows.snapshot()
            for part, folder in scratch.items():
                if state:
                    seg.file_of(folder, STATE).write_bytes(zstandard.compress(state))
                segment = Segment(start, end, bool(last.seal), part, self.edition)
                seg.publish(folder, segment, self.layout.tables_in(part), size)
            return end

    def join(self, pieces: list[Segment]) -> None:
        """Replaces consecutive segments of one part with one, without reading the ledger."""
        whole = Segment(pieces[0].start, pieces[-1].end, True, pieces[0].part, self.edition)
        tables, manifests = self.layout.tables_in(whole.part), dict[Path, Manifest]()
        for piece in pieces:
            if (manifest := seg.checked(self.cache, piece, [*tables, STATE])) is None:
                seg.discard(self.cache / piece.name)
                return
            manifests[self.cache / piece.name] = manifest
        with seg.scratch_in(self.cache) as scratch:
            with seg.writer() as db:
                for table in tables:
                    if paths := [
                        seg.file_of(at, table) for at, own in manifests.items() if own.sums[table] is not None
                    ]:
                        seg.write_parquet(db, f"FROM {seg.scan(paths)}", seg.file_of(scratch, table))
            if whole.part != EVENT_INDEX:
                shutil.copyfile(seg.file_of(self.cache / pieces[-1].name, STATE), seg.file_of(scratch, STATE))
            seg.publish(scratch, whole, tables, sum(own.size for own in manifests.values()))
        for folder in manifests:
            seg.discard(folder)

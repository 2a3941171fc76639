"""Makes segments: from the ledger, a turn at a time, or by joining small ones."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

import zstandard

from turnledger.domain.state import State
from turnledger.ledger_store import Entry
from turnledger.projections.history import History
from turnledger.projections.sql import segments as seg
from turnledger.projections.sql.rows import Lines, Rows
from turnledger.projections.sql.segments import STATE, Manifest, Point, Segment
from turnledger.projections.sql.tables import Layout


class Loader:
    """A segment is cut at the end of the turn in which it has taken `full` bytes of events."""

    def __init__(self, cache: Path, layout: Layout, edition: str, full: int) -> None:
        self.cache, self.layout, self.edition, self.full = cache, layout, edition, full

    def load(
        self, history: History, start: Point, through: int, before: Segment | None, progress: Callable[[int], None]
    ) -> None:
        """Caches the entries after `start`, which ends a turn and the segment `before`, if there is one."""
        rows = Rows(history, self.layout, self._state(history, start, before))
        entries = history.line.entries(start.position, through)
        turns = (list(own) for _, own in groupby(entries, lambda entry: entry.turn))
        while start.position < through:
            start = self._fill(rows, start, turns, progress)

    def _state(self, history: History, start: Point, before: Segment | None) -> State:
        if before and seg.checked(self.cache, before, [STATE]):
            return State.restore(zstandard.decompress(seg.file_of(self.cache / before.name, STATE).read_bytes()))
        return history.state_at(start.position) if start.position else State()

    def _fill(self, rows: Rows, start: Point, turns: Iterator[list[Entry]], progress: Callable[[int], None]) -> Point:
        with seg.scratch_in(self.cache) as scratch:
            size, longest = 0, Counter[str]()
            with ExitStack() as stack:
                files: dict[str, BinaryIO] = {}

                def write(lines: Lines) -> None:
                    for table, text in lines:
                        if table not in files:
                            files[table] = stack.enter_context((scratch / f"{table}.jsonl").open("wb"))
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
            with seg.writer() as db:
                for table in files:
                    source = scratch / f"{table}.jsonl"
                    lines = seg.lines_scan(source, self.layout.tables[table], longest[table])
                    seg.write_parquet(db, f"FROM {lines}", seg.file_of(scratch, table))
                    source.unlink()
            if last.seal:
                rows.state.campaign["seed"] = None
                seg.file_of(scratch, STATE).write_bytes(zstandard.compress(rows.state.snapshot()))
            end = Point.of(last.position, last.hash)
            seg.publish(scratch, Segment(start, end, bool(last.seal), self.edition), self.layout.tables, size)
            return end

    def join(self, parts: list[Segment]) -> None:
        """Replaces consecutive segments with one, without reading the ledger."""
        manifests: dict[Path, Manifest] = {}
        for part in parts:
            if (manifest := seg.checked(self.cache, part, [*self.layout.tables, STATE])) is None:
                seg.discard(self.cache / part.name)
                return
            manifests[self.cache / part.name] = manifest
        with seg.scratch_in(self.cache) as scratch, seg.writer() as db:
            for table in self.layout.tables:
                if paths := [seg.file_of(at, table) for at, own in manifests.items() if own.sums[table] is not None]:
                    seg.write_parquet(db, f"FROM {seg.scan(paths)}", seg.file_of(scratch, table))
            shutil.copyfile(seg.file_of(self.cache / parts[-1].name, STATE), seg.file_of(scratch, STATE))
            whole = Segment(parts[0].start, parts[-1].end, True, self.edition)
            seg.publish(scratch, whole, self.layout.tables, sum(own.size for own in manifests.values()))
        for folder in manifests:
            seg.discard(folder)

"""Finds the cached segments that cover a branch, and loads only the turns that they lack."""

import time
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from turnledger.domain import codec, filter
from turnledger.domain.lazy import LazyModule
from turnledger.domain.schema.facts import COMMON
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.ledger_store import BranchLog, Ledger
from turnledger.projections.history import History, ProgressCallback
from turnledger.projections.sql import segments as seg
from turnledger.projections.sql.segments import Boundary, Manifest, Segment
from turnledger.projections.sql.tables import EVENT_INDEX, TableLayout, part_of

if TYPE_CHECKING:
    from turnledger.projections.sql import loader
else:
    loader = LazyModule("turnledger.projections.sql.loader")

FULL = 24 * 2**20
"""The bytes of events at which a segment is cut."""
MOST_SMALL = 8
"""Asking after every turn makes a segment a turn. So many are joined into one, if they fit in one."""
_ABANDONED_SECONDS = 3600
_ROW_SOURCES = (
    *("sql/rows", "sql/event_index", "sql/loader"),
    *("dice/beacons", "described", "sentences", "arithmetic", "orders", "entities"),
)

Files = dict[str, list[Path]]
Chain = dict[Segment, Manifest]


def edition_of(rules: RuleSet, layout: TableLayout) -> str:
    """A checksum of the code and rules that rows are made with, so that an upgrade cannot leave stale rows."""
    sentences = [(fact.kind, fact.says) for fact in (*COMMON.values(), *rules.facts.values())]
    total = crc32(codec.encode([rules.name, rules.version, sentences, layout.tables]))
    for source in (Path(filter.__file__), *(Path(__file__).parents[1] / f"{name}.py" for name in _ROW_SOURCES)):
        total = crc32(source.read_bytes(), total)
    return f"{total:08x}"


class SegmentCache:
    """The cache as one query uses it.

    Processes share its folder without a lock, since a segment appears and disappears by one rename.
    """

    def __init__(
        self,
        folder: Path,
        ledger: Ledger,
        history: History,
        layout: TableLayout,
        progress: ProgressCallback | None,
    ) -> None:
        self.folder, self.ledger, self.layout, self.progress = folder, ledger, layout, progress
        self.installed, self.edition = history.installed, edition_of(history.rules, layout)
        self._loads = 0

    @cached_property
    def _loader(self) -> "loader.SegmentLoader":
        return loader.SegmentLoader(self.folder, self.layout, self.edition, FULL)

    def files(self, log: BranchLog, tables: Collection[str], after: int = 0) -> Files:
        """The checked files that hold the branch's entries in effect, at least from position `after` on."""
        loads = self._loads
        chains = {part: self._joined(log, part, tables, after) for part in sorted(set(map(part_of, tables)))}
        if self._loads > loads:
            self._sweep({segment for chain in chains.values() for segment in chain})
        return {
            table: [
                seg.file_of(self.folder / segment.name, table)
                for segment, manifest in reversed(chains[part_of(table)].items())
                if manifest.sums[table] is not None
            ]
            for table in tables
        }

    def has_any(self, part: str) -> bool:
        return bool(self._known(part))

    def _listed(self) -> list[Segment]:
        return [segment for path in self.folder.iterdir() if (segment := Segment.named(path.name))]

    def _known(self, part: str) -> list[Segment]:
        return [segment for segment in self._listed() if (segment.part, segment.edition) == (part, self.edition)]

    def _joined(self, log: BranchLog, part: str, tables: Collection[str], after: int) -> Chain:
        chain = self._chain(log, part, tables, after)
        closed = [segment for segment in chain if segment.closed]
        sizes = accumulate(chain[segment].size for segment in closed)
        small = [segment for segment, size in zip(closed, sizes, strict=True) if size < FULL]
        if not self._loads or len(small) < MOST_SMALL:
            return chain
        self._loader.join(small[::-1])
        return self._chain(log, part, tables, after)

    def _chain(self, log: BranchLog, part: str, tables: Collection[str], after: int) -> Chain:
        """The segments of one part that cover the branch, newest first. Gaps are loaded from the ledger."""
        chain: Chain = {}
        point, loaded = Boundary.at(log, log.head.position), set[Boundary]()
        known, own = self._known(part), [table for table in tables if part_of(table) == part]
        while point.position > after:
            ending = [each for each in known if each.end == point and each.start.position < point.position]
            if segment := min(ending, key=lambda each: each.start.position, default=None):
                known.remove(segment)
                if manifest := seg.checked(self.folder, segment, own):
                    chain[segment], point = manifest, segment.start
                else:
                    seg.discard(self.folder / segment.name)
            elif point in loaded:
                raise FileNotFoundError("what was just loaded has gone, or cannot be read back")
            else:
                loaded.add(point)
                self._load(log, part, set(map(part_of, tables)), after, point.position)
                known = self._known(part)
        return chain

    def _load(self, log: BranchLog, part: str, wanted: set[str], after: int, through: int) -> None:
        """Loads a part up to a position. Other wanted parts that lack the same turns share the pass.

        The event index shares none, since it reads the events in another way.
        """
        latest = {each: self._latest(log, each, through - (each == part)) for each in wanted}
        ends = {each: segment.end if segment else Boundary.at(log, 0) for each, segment in latest.items()}
        before, start = latest[part], ends[part]
        parts = [each for each in wanted if ends[each] == start and (each == EVENT_INDEX) == (part == EVENT_INDEX)]
        floor = log.end_of(log.at(after + 1).turn - 1) if after else 0
        if floor > start.position:
            before, start = None, Boundary.at(log, floor)

        def progress(position: int) -> None:
            if self.progress and through - start.position > 2 * MOST_SMALL:
                self.progress(position, log.head.position)

        self._loads += 1
        self._loader.load(History(log, self.installed), parts, start, through, before, progress)

    def _latest(self, log: BranchLog, part: str, through: int) -> Segment | None:
        """The last of a part's segments that ends a turn in effect, no later than a position."""
        closed = [each for each in self._known(part) if each.closed and each.end.position <= through]
        closed.sort(key=lambda each: -each.end.position)
        return next((each for each in closed if log.in_effect(each.end.position) and _holds(log, each.end)), None)

    def _sweep(self, used: Collection[Segment]) -> None:
        """Removes segments that no branch can use: another ledger's, an older edition's, or a stale open turn's."""
        others = [segment for segment in self._listed() if segment not in used]
        logs = [self.ledger.log(name) for name in self.ledger.branches()] if others else []
        for segment in others:
            end = segment.end.position
            wanting = (log for log in logs if segment.closed or end == log.head.position or not log.in_effect(end))
            if segment.edition != self.edition or not any(_holds(log, segment.end) for log in wanting):
                seg.discard(self.folder / segment.name)
        for path in self.folder.glob(f"{seg.SCRATCH}*"):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                    seg.discard(path)


def _holds(log: BranchLog, point: Boundary) -> bool:
    return 0 < point.position <= log.head.position and log.at(point.position).hash.startswith(point.hash)

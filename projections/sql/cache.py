"""Finds the segments that hold a line, and loads only what they lack."""

import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from turnledger.domain import codec, filter
from turnledger.domain.schema.facts import COMMON
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.ledger_store import Ledger, Line
from turnledger.projections.history import History
from turnledger.projections.sql import segments as seg
from turnledger.projections.sql.segments import Manifest, Point, Segment
from turnledger.projections.sql.tables import Layout

if TYPE_CHECKING:
    from turnledger.projections.sql.loading import Loader

FULL = 24 * 2**20
"""The bytes of events at which a segment is cut."""
MOST_SMALL = 8
"""Asking after every turn makes a segment a turn. So many are joined into one."""
_ABANDONED_SECONDS = 3600
_ORIGIN = Point.of(0, "0" * 64)
_MAKERS = ("sql/rows", "sql/loading", "described", "sentences", "arithmetic", "orders", "entities")

Files = dict[str, list[Path]]


def edition_of(rules: RuleSet, layout: Layout) -> str:
    """Changes with anything but the ledger that rows are made from, so an upgrade cannot leave old ones."""
    sentences = [(fact.kind, fact.says) for fact in (*COMMON.values(), *rules.facts.values())]
    total = crc32(codec.encode([rules.name, rules.version, sentences, layout.tables]))
    for source in (Path(filter.__file__), *(Path(__file__).parents[1] / f"{name}.py" for name in _MAKERS)):
        total = crc32(source.read_bytes(), total)
    return f"{total:08x}"


class Cache:
    """For one query. Processes share the folder with no lock: segments appear whole, and go whole."""

    def __init__(
        self, folder: Path, ledger: Ledger, rules: RuleSet, layout: Layout, progress: Callable[[int, int], None] | None
    ) -> None:
        self.folder, self.ledger, self.rules, self.layout, self.progress = folder, ledger, rules, layout, progress
        self.edition = edition_of(rules, layout)

    @cached_property
    def _loader(self) -> "Loader":
        from turnledger.projections.sql.loading import Loader

        return Loader(self.folder, self.layout, self.edition, FULL)

    def files(self, line: Line, tables: Collection[str], after: int = 0) -> Files:
        """The checked files that hold the line's entries in effect, at least from position `after` on."""
        chain, loaded = self._chain(line, tables, after)
        if loaded:
            closed = [pair for pair in chain.items() if pair[0].closed]
            small = [segment for segment, _ in takewhile(lambda pair: pair[1].size < FULL, closed)]
            self._sweep(chain)
            if len(small) >= MOST_SMALL:
                self._loader.join(small[::-1])
                chain, _ = self._chain(line, tables, after)
        return {
            table: [
                seg.file_of(self.folder / s.name, table) for s in reversed(chain) if chain[s].sums[table] is not None
            ]
            for table in tables
        }

    def _listed(self) -> list[Segment]:
        return [segment for path in self.folder.iterdir() if (segment := Segment.named(path.name))]

    def _chain(self, line: Line, tables: Collection[str], after: int) -> tuple[dict[Segment, Manifest], bool]:
        """From the head back, by hashes alone while the cache is warm. Also says whether it loaded anything."""
        chain: dict[Segment, Manifest] = {}
        point, loaded = Point.of(line.head.position, line.head.hash), set[Point]()
        known = [segment for segment in self._listed() if segment.edition == self.edition]
        while point.position > after:
            ending = [each for each in known if each.end == point and each.start.position < point.position]
            if segment := min(ending, key=lambda each: each.start.position, default=None):
                known.remove(segment)
                if manifest := seg.checked(self.folder, segment, tables):
                    chain[segment], point = manifest, segment.start
                else:
                    seg.discard(self.folder / segment.name)
            elif point in loaded:
                raise FileNotFoundError("what was just loaded has gone, or cannot be read back")
            else:
                loaded.add(point)
                self._load(line, known, after, point.position)
                known = [segment for segment in self._listed() if segment.edition == self.edition]
        return chain, bool(loaded)

    def _load(self, line: Line, known: list[Segment], after: int, through: int) -> None:
        earlier = sorted((s for s in known if s.closed and s.end.position < through), key=lambda s: -s.end.position)
        before = next((s for s in earlier if line.in_effect(s.end.position) and _holds(line, s.end)), None)
        start = before.end if before else _ORIGIN
        floor = line.end_of(line.at(after + 1).turn - 1) if after else 0
        if floor > start.position:
            before, start = None, Point.of(floor, line.at(floor).hash)

        def progress(position: int) -> None:
            if self.progress and through - start.position > 2 * MOST_SMALL:
                self.progress(position, line.head.position)

        self._loader.load(History(line, self.rules), start, through, before, progress)

    def _sweep(self, used: Collection[Segment]) -> None:
        """Removes what no branch can use: another ledger's, an older edition's, and open turns that have moved on."""
        others = [segment for segment in self._listed() if segment not in used]
        lines = [self.ledger.line(name) for name in self.ledger.branches()] if others else []
        for segment in others:
            end = segment.end.position
            wanting = (line for line in lines if segment.closed or end == line.head.position or not line.in_effect(end))
            if segment.edition != self.edition or not any(_holds(line, segment.end) for line in wanting):
                seg.discard(self.folder / segment.name)
        for path in self.folder.glob(f"{seg.SCRATCH}*"):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                    seg.discard(path)


def _holds(line: Line, point: Point) -> bool:
    return 0 < point.position <= line.head.position and line.at(point.position).hash.startswith(point.hash)

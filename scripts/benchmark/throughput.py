"""Append, replay, what-if and size, each as a ratio to the yardstick on the same events."""

import gc
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path

from turnledger.commands import Campaign
from turnledger.commands.unit_of_work import encode_batches
from turnledger.domain import events as ev
from turnledger.domain.game import EventBatch
from turnledger.ledger_store import MAIN, Ledger

from .stock import Stock

BULK = 50_000
"""Events in one of the yardstick's transactions, which bounds its memory."""
COMMITS = 1_000
"""How many commits the test with a commit for each submission makes."""


def timed(work: Callable[[], object], runs: int = 1) -> float:
    """The best of some runs."""
    seconds = []
    for _ in range(runs):
        gc.collect()
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def batches_of(campaign: Campaign) -> Iterator[EventBatch]:
    history = campaign.history()
    return (EventBatch(entry.turn, history.events_of(entry), entry.seal) for entry in history.entries())


def by_submission(batches: Iterable[EventBatch]) -> Iterator[EventBatch]:
    """The same events as a played campaign stores them: an entry for each block, and one for the resolve."""
    for batch in batches:
        cuts = [
            at for at, event in enumerate(batch.events) if at and isinstance(event, ev.BlockFiled | ev.ResolveAsked)
        ]
        for start, end in zip([0, *cuts], [*cuts, None], strict=True):
            yield EventBatch(batch.turn, batch.events[start:end], batch.seal if end is None else "")


def grouped(batches: Iterable[EventBatch]) -> Iterator[list[EventBatch]]:
    group, size = [], 0
    for batch in batches:
        group.append(batch)
        size += len(batch.events)
        if size >= BULK:
            yield group
            group, size = [], 0
    yield group


def copy(campaign: Campaign, commits: Iterable[list[EventBatch]], path: Path) -> float:
    """Seconds to encode, hash, compress and store the batches, with a transaction for each list."""
    seconds, rules = 0.0, campaign.rules
    with Ledger.create(
        path, encode_batches([EventBatch(0, [])], "new", rules), campaign.ledger.branches()[MAIN].about
    ) as ledger:
        log = ledger.log()
        for pages in commits:
            start = time.perf_counter()
            log = ledger.append(log, encode_batches(pages, "autoplay", rules))
            seconds += time.perf_counter() - start
    return seconds


def commit_by_commit(campaign: Campaign, folder: Path) -> list[float]:
    """Seconds for the yardstick and for us. Disks vary, so each is the best of three, in turns."""
    commits = [[batch] for batch in islice(by_submission(islice(batches_of(campaign), 1, None)), COMMITS)]
    runs = []
    for run in range(3):
        with closing(Stock(folder / f"small-{run}.db")) as stock:
            theirs = stock.append(flat(commits))
        runs.append((theirs, copy(campaign, commits, folder / f"small-{run}.ledger")))
    return [min(seconds) for seconds in zip(*runs, strict=True)]


def flat(commits: Iterable[list[EventBatch]]) -> Iterator[list[ev.Event]]:
    return ([event for batch in batches for event in batch.events] for batches in commits)


def whatif(campaign: Campaign) -> Callable[[], object]:
    """Each call replaces one actor's orders in turn 1, on a new branch."""
    numbers, orders = count(), f"orders for {campaign.history().world.actors()[0].id}\nask: And if?"
    return lambda: campaign.whatif(f"whatif-{next(numbers)}", 1, orders)


def loading(path: Path, runs: int) -> float:
    with closing(Stock(path)) as stock:
        return timed(stock.load, runs)


def replaying(path: Path, runs: int) -> float:
    with Campaign.open(path) as campaign:
        return timed(campaign.replay, runs)


def supposing(path: Path, runs: int) -> float:
    with Campaign.open(path) as campaign:
        return timed(whatif(campaign), runs)


def apart(job: Callable[[Path, int], float], path: Path, runs: int) -> float:
    """Runs a job in a new process, since the heap that other jobs have left behind would slow it."""
    with get_context("spawn").Pool(1) as pool:
        return pool.apply(job, (path, runs))


def measure(campaign: Campaign, folder: Path) -> dict[str, float]:
    events = sum(len(batch.events) for batch in batches_of(campaign))
    runs = 3 if events < 300_000 else 1
    path = Path(str(campaign.ledger.path))
    size = path.stat().st_size
    stock_commits, commits = commit_by_commit(campaign, folder)
    with closing(Stock(folder / "stock.db")) as stock:
        stock_append = stock.append(flat(grouped(batches_of(campaign))))
    append = copy(campaign, grouped(batches_of(campaign)), folder / "bulk.ledger")
    copy(campaign, grouped(by_submission(batches_of(campaign))), folder / "played.ledger")
    stock_load = apart(loading, folder / "stock.db", runs)
    return {
        "events": events,
        "stock loads/s": events / stock_load,
        "append": stock_append / append,
        "per submission": stock_commits / commits,
        "replay": stock_load / apart(replaying, path, runs),
        "replay played": stock_load / apart(replaying, folder / "played.ledger", runs),
        "what-if": stock_load / apart(supposing, path, runs),
        "size": (folder / "stock.db").stat().st_size / size,
    }

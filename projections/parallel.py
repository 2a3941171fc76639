"""Shares long work between this process and a child process for each other core."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from itertools import pairwise
from queue import SimpleQueue
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from turnledger.domain.errors import Refusal
from turnledger.domain.registry import rule_set
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.ledger_store import BranchLog, Ledger
from turnledger.projections.history import History
from turnledger.projections.processes import ChildProcess

Task = TypeVar("Task")
Result = TypeVar("Result")

START_BYTES = 2**20
"""The bytes of events that take about as long to work through as a child process takes to start."""
RANGE_BYTES = 8 * 2**20
"""About the most that a range holds, so that no process is left working long after the others."""
_MOST_RANGES = 16
"""Each range loads the state at its start. Where snapshots are missing, that reads all the turns before it."""
_MOST_WORKERS = 8
_NOT_DONE = object()


class TurnRange(NamedTuple):
    """A run of turns, with both ends included."""

    first: int
    last: int


def usable_cores() -> int:
    """How many processes long work may use. Each holds a whole state in memory, so there is a limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


def can_load_by_name(rules: RuleSet | None) -> bool:
    """Whether another process would find the same rule set. One that a program has built for itself it would not."""
    with suppress(Refusal):
        return rules is None or rule_set(rules.name) is rules
    return False


@contextmanager
def shared_out(
    tasks: Sequence[Task], here: Callable[[Task], Result], in_child: Callable[[Task], Result], workers: int
) -> Iterator[Iterator[Result]]:
    """Gives the results of tasks, in order. Children start at once, and leave the first task to this process.

    `in_child` must pickle. Whatever fails in a child is done again `here`, so errors are always this process's own.
    """
    waiting = deque(range(1, len(tasks)))
    finished: SimpleQueue[tuple[int, Any]] = SimpleQueue()

    def take() -> int | None:
        try:
            return waiting.popleft()
        except IndexError:
            return None

    def keep_busy(child: ChildProcess) -> None:
        while (number := take()) is not None:
            try:
                finished.put((number, child.call(in_child, tasks[number])))
            except Exception:
                finished.put((number, _NOT_DONE))
                return

    def results() -> Iterator[Result]:
        done: dict[int, Any] = {}
        for number, task in enumerate(tasks):
            while number and number not in done:
                if finished.empty() and (own := take()) is not None:
                    done[own] = here(tasks[own])
                else:
                    done.update([finished.get()])
            result = done.pop(number, _NOT_DONE)
            yield here(task) if result is _NOT_DONE else result

    with ExitStack() as stack:
        for _ in range(min(workers, len(tasks)) - 1):
            try:
                child = stack.enter_context(ChildProcess(grace=2))
            except OSError:  # The system allows no more processes, and the work can be done without them.
                break
            thread = Thread(target=keep_busy, args=(child,), daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(child.stop)
        yield results()


def turn_ranges(history: History, first: int, last: int) -> list[TurnRange]:
    """Cuts a run of turns into ranges, as many for each process. The first is longer, as children start late."""
    turns = last - first + 1
    if turns < 3:
        return [TurnRange(first, last)]
    turn_bytes = max(1, sum(len(entry.payload) for entry in history.entries(last - 1, last - 1)))
    workers, size = _workers_for(history), turns * turn_bytes
    count = workers * math.ceil(size / (workers * RANGE_BYTES))
    count = max(1, min(count, size // (2 * START_BYTES), turns, _MOST_RANGES))
    head_start = min(START_BYTES // turn_bytes, turns - count)
    starts = [first + head_start + (turns - head_start) * number // count for number in range(1, count + 1)]
    return [TurnRange(start, following - 1) for start, following in pairwise([first, *starts])]


def _workers_for(history: History) -> int:
    return usable_cores() if can_load_by_name(history.installed) else 1


def on_ranges(
    history: History, work: Callable[[History, TurnRange], Result], ranges: Sequence[TurnRange]
) -> AbstractContextManager[Iterator[Result]]:
    """`shared_out` for ranges of a history, which each child opens for itself. `work` must pickle."""
    log, rules = history.log, history.installed.name if history.installed else ""
    address = _HistoryAddress(log.store.rows.address, log.branch, log.head.position, log.head.hash, rules)
    return shared_out(ranges, partial(work, history), partial(_on_range, address, work), _workers_for(history))


class _HistoryAddress(NamedTuple):
    location: str
    branch: str
    position: int
    hash: str
    rules: str


def _on_range(address: _HistoryAddress, work: Callable[[History, TurnRange], Result], turns: TurnRange) -> Result:
    with Ledger.open(address.location) as ledger:
        now = ledger.log(address.branch)
        then = BranchLog(now.store, now.catalogue, now.branch, now.at(address.position))
        if then.head.hash != address.hash:
            raise LookupError("Another ledger has taken this one's place.")
        return work(History(then, rule_set(address.rules) if address.rules else None), turns)

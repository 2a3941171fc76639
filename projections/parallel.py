"""Shares long work between this process and a child process for each other core."""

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

RANGE_BYTES = 4 * 2**20
"""The bytes of events that take about as long to work through as a child process takes to start."""
_MOST_RANGES = 16
"""Each range loads the state at its start. Where snapshots are missing, that reads all the turns before it."""
_MOST_WORKERS = 8
_FAILED = object()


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
    """Gives the results of tasks, in order. Children start at once; this process joins in when it reads the results.

    `in_child` must pickle. Whatever fails in a child is done again `here`, so errors are always this process's own.
    """
    waiting = deque(range(len(tasks)))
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
                finished.put((number, _FAILED))
                return

    def results() -> Iterator[Result]:
        done: dict[int, Any] = {}
        for number, task in enumerate(tasks):
            while number not in done:
                if finished.empty() and (own := take()) is not None:
                    done[own] = here(tasks[own])
                else:
                    done.update([finished.get()])
            result = done.pop(number)
            yield here(task) if result is _FAILED else result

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
    """Cuts a run of turns into ranges to work on side by side. Where that would gain nothing, there is one."""
    turns = last - first + 1
    # A child cannot open a ledger on a server, since a ledger does not keep the password that opened it.
    is_file = history.log.store.rows.path is not None
    if turns < 3 or usable_cores() == 1 or not is_file or not can_load_by_name(history.installed):
        return [TurnRange(first, last)]
    turn_bytes = sum(len(entry.payload) for entry in history.entries(last - 1, last - 1))
    count = max(1, min(turns * turn_bytes // RANGE_BYTES, turns, _MOST_RANGES))
    starts = [first + turns * number // count for number in range(count + 1)]
    return [TurnRange(start, following - 1) for start, following in pairwise(starts)]


def on_ranges(
    history: History, work: Callable[[History, TurnRange], Result], ranges: Sequence[TurnRange]
) -> AbstractContextManager[Iterator[Result]]:
    """`shared_out` for ranges of a history, which each child opens for itself. `work` must pickle."""
    log, rules = history.log, history.installed.name if history.installed else ""
    address = _HistoryAddress(log.store.rows.location, log.branch, log.head.position, log.head.hash, rules)
    return shared_out(ranges, partial(work, history), partial(_on_range, address, work), usable_cores())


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

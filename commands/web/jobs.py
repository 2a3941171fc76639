"""Work that may be slow runs in a child process, where it holds up no other request and can be killed."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import TypeVar

import anyio
from anyio import from_thread, to_process

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web.settings import JOBS, WAITING_JOBS, Settings

T = TypeVar("T")


class Crowded(Refusal):
    """Too much long work is running and waiting already."""


class Jobs:
    """The GM has a lane of their own, so that players cannot keep them waiting."""

    def __init__(self, settings: Settings) -> None:
        self._location = settings.location
        self._lanes = {gm: anyio.Semaphore(JOBS) for gm in (True, False)}
        self._children = anyio.CapacityLimiter(2 * JOBS)

    def run(self, work: Callable[[Campaign], T], branch: str | None, gm: bool, seconds: float | None) -> T:
        """Call it from a request's thread. `work` must pickle; with no `seconds` it must stop by itself."""
        return from_thread.run(self._run, work, branch, self._lanes[gm], seconds)

    async def _run(
        self, work: Callable[[Campaign], T], branch: str | None, lane: anyio.Semaphore, seconds: float | None
    ) -> T:
        if lane.statistics().tasks_waiting >= WAITING_JOBS:
            raise Crowded("The server is busy with other long work.", "Try again in a moment.")
        async with lane:
            with anyio.move_on_after(seconds):
                try:
                    return await to_process.run_sync(
                        _in_child, self._location, branch, work, cancellable=True, limiter=self._children
                    )
                except anyio.BrokenWorkerProcess:
                    raise Refusal("That failed, perhaps for want of memory.", "Ask for less.") from None
        hint = "Ask for fewer turns." + " The command line has no time limit." * (lane is self._lanes[True])
        raise Refusal(f"That was stopped after {seconds:g} seconds.", hint)


def _in_child(location: str, branch: str | None, work: Callable[[Campaign], T]) -> T:
    # DuckDB needs a main module, and the child has none if the parent's is not a file, as under a Windows launcher.
    sys.modules.setdefault("__main__", ModuleType("__main__"))
    with Campaign.open(location, branch) as campaign:
        return work(campaign)

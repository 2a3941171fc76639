"""Work that may be slow runs in a child process, where it holds up no other request and can be stopped."""

import threading
from collections.abc import Callable
from typing import TypeVar

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web import settings
from turnledger.projections.processes import ChildDied, ChildProcess, Listener

T = TypeVar("T")
_GRACE = 2.0
"""The seconds that a stopped child gets to close the ledger, and to end a query's own process."""


class Crowded(Refusal):
    """Too much long work is running and waiting already."""


def on_campaign(location: str, branch: str | None, caller: str, work: Callable[[Campaign], T]) -> T:
    """A job that opens the campaign for some work."""
    with Campaign.open(location, branch) as campaign:
        return work(campaign.acting_as(caller))


class Jobs:
    """Runs slow work in child processes. The GM has a lane of their own, so that players cannot keep them waiting."""

    def __init__(self) -> None:
        self._lanes = {
            gm: (threading.Semaphore(settings.JOBS + settings.WAITING_JOBS), threading.Semaphore(settings.JOBS))
            for gm in (True, False)
        }
        self._lock = threading.Lock()
        self._closed = False
        self._children: dict[ChildProcess, bool] = {}
        """Whether each is busy."""

    def run(self, job: Callable[[], T], gm: bool, seconds: float | None, listen: Listener | None = None) -> T:
        """`job` must pickle; with no `seconds` it must stop by itself. `listen` is given its results so far."""
        admitted, running = self._lanes[gm]
        if not admitted.acquire(blocking=False):
            raise Crowded("The server is busy with other long work.", "Try again in a moment.")
        try:
            with running:
                return self._call(job, seconds, listen)
        except TimeoutError:
            hint = "Ask for fewer turns." + " The command line has no time limit." * gm
            raise Refusal(f"That was stopped after {seconds:g} seconds.", hint) from None
        except ChildDied:
            raise Refusal("That was cut short: the server is stopping, or is short of memory.") from None
        finally:
            admitted.release()

    def _call(self, job: Callable[[], T], seconds: float | None, listen: Listener | None) -> T:
        with self._lock:
            if self._closed:
                raise ChildDied
            idle = (child for child, busy in self._children.items() if not busy and child.alive)
            child = next(idle, None) or ChildProcess(_GRACE)
            self._children[child] = True
        try:
            return child.call(job, seconds=seconds, listen=listen)
        except (TimeoutError, ChildDied):
            child.close()
            raise
        finally:
            with self._lock:
                self._children[child] = False
                if self._closed or not child.alive:
                    self._children.pop(child)
                    child.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child, busy in self._children.items():
                if busy:
                    child.stop()  # The thread that is waiting for it closes it.
                else:
                    child.close()

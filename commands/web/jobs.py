"""Work that may be slow runs in a child process, where it holds up no other request and can be stopped."""

import multiprocessing
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web import settings

T = TypeVar("T")
_GRACE = 2.0


class Crowded(Refusal):
    """Too much long work is running and waiting already."""


class _Child:
    """It is asked to end before it is killed, so that it closes the ledger and ends a query's own process.

    The pools in libraries can only kill.
    """

    def __init__(self, location: str) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(location, theirs), daemon=True)
        with theirs:
            self.process.start()

    def end(self) -> None:
        self.process.terminate()
        self.process.join(_GRACE)
        self.process.kill()
        self.process.join()


def _serve(location: str, pipe: Any) -> None:
    def leave(*_: object) -> None:
        for each in stops:
            signal.signal(each, signal.SIG_IGN)  # A second signal would cut the tidying short.
        sys.exit()

    stops = (signal.SIGINT, signal.SIGTERM)
    for each in stops:
        signal.signal(each, leave)
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_answer(location, *pipe.recv()))


def _answer(location: str, branch: str | None, work: Callable[[Campaign], object]) -> object:
    try:
        with Campaign.open(location, branch) as campaign:
            return work(campaign)
    except Exception as error:
        error.add_note(traceback.format_exc())
        return error


class Jobs:
    """The GM has a lane of their own, so that players cannot keep them waiting."""

    def __init__(self, location: str) -> None:
        self._location = location
        self._lanes = {
            gm: (threading.Semaphore(settings.JOBS + settings.WAITING_JOBS), threading.Semaphore(settings.JOBS))
            for gm in (True, False)
        }
        self._lock = threading.Lock()
        self._closed = False
        self._children: dict[_Child, bool] = {}
        """Whether each is busy."""

    def run(self, work: Callable[[Campaign], T], branch: str | None, gm: bool, seconds: float | None) -> T:
        """`work` must pickle; with no `seconds` it must stop by itself."""
        admitted, running = self._lanes[gm]
        if not admitted.acquire(blocking=False):
            raise Crowded("The server is busy with other long work.", "Try again in a moment.")
        try:
            with running:
                answer: T | Exception = self._ask(work, branch, seconds)
        except TimeoutError:
            hint = "Ask for fewer turns." + " The command line has no time limit." * gm
            raise Refusal(f"That was stopped after {seconds:g} seconds.", hint) from None
        except (EOFError, ConnectionError):
            raise Refusal("That was cut short: the server is stopping, or is short of memory.") from None
        finally:
            admitted.release()
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _ask(self, work: Callable[[Campaign], object], branch: str | None, seconds: float | None) -> Any:
        with self._lock:
            if self._closed:
                raise EOFError
            idle = (child for child, busy in self._children.items() if not busy and child.process.is_alive())
            child = next(idle, None) or _Child(self._location)
            self._children[child] = True
        try:
            child.pipe.send((branch, work))
            if not child.pipe.poll(seconds):
                raise TimeoutError
            answer = child.pipe.recv()
        except BaseException:
            child.end()
            child.pipe.close()
            with self._lock:
                del self._children[child]
            raise
        self._children[child] = False
        return answer

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._children:
                child.end()

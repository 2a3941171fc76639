"""`ChildProcess`: the one way to run a function in another process.

`multiprocessing` would run the caller's script again in each child, unless the script guards against that, and the
process pools of libraries can only kill a child, which leaves its own children and open ledger behind.
"""

import gc
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import IO, Any, NamedTuple, Self, TypeVar, cast

from turnledger.projections.collector import collect_seldom

T = TypeVar("T")
Listener = Callable[[Any], None]
_PROGRAM = f"import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); import {__name__} as m; m.serve()"
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class ChildDied(Exception):
    """The child process ended before it gave its result."""


class _Interim(NamedTuple):
    """A result so far."""

    value: object


class ChildProcess:
    """A Python process that calls functions for its parent, one at a time. All that it is sent must pickle.

    `grace` is how many seconds it gets to tidy up when it is stopped, before it is killed.
    """

    def __init__(self, grace: float = 0) -> None:
        self._grace = grace
        self._process = Popen([sys.executable, "-P", "-c", _PROGRAM], stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        self._requests, self._results = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self._write(sys.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(
        self, function: Callable[..., T], *args: Any, seconds: float | None = None, listen: Listener | None = None
    ) -> T:
        """Returns or raises what the function does. After `seconds`, stops the child and raises `TimeoutError`.

        `listen` is given whatever the function passes to `tell_parent` meanwhile.
        """
        timed_out = threading.Event()

        def time_out() -> None:
            timed_out.set()
            self.stop()

        timer = threading.Timer(seconds or 0, time_out)
        if seconds is not None:
            timer.start()
        try:
            self._write((function, args))
            while isinstance(result := self._result(), _Interim):
                if listen:
                    listen(result.value)
            return cast(T, result)
        except ChildDied:
            if timed_out.is_set():
                timer.join()
                raise TimeoutError from None
            raise
        finally:
            timer.cancel()

    def _result(self) -> Any:
        try:
            value, error = pickle.load(self._results)
        except (EOFError, pickle.UnpicklingError):
            raise ChildDied from None
        if error:
            raise error
        return value

    def stop(self) -> None:
        """Ends the child. Any thread may call it, and one that is waiting for a result gets `ChildDied`."""
        self._process.terminate()
        with suppress(TimeoutExpired):
            self._process.wait(self._grace)
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.stop()
        self._results.close()
        with suppress(OSError):
            self._requests.close()

    def _write(self, message: object) -> None:
        data = pickle.dumps(message)
        with suppress(OSError):  # If the child has died, `_result` says so.
            self._requests.write(data)
            self._requests.flush()


def tell_parent(value: object) -> None:
    """In a child process, hands a result so far to the parent."""
    _reply(pickle.dumps((_Interim(value), None)))


def _reply(data: bytes) -> None:
    assert sys.__stdout__
    sys.__stdout__.buffer.write(data)
    sys.__stdout__.buffer.flush()


def serve() -> None:
    """The child's main loop. It ends when it is told to, or when its parent has gone and the pipes close."""

    def leave(*_: object) -> None:
        for each in _STOP_SIGNALS:
            signal.signal(each, signal.SIG_IGN)  # A second signal would cut the tidying short.
        gc.freeze()  # The parent is waiting, and a last collection would scan all that the child has loaded.
        sys.exit()

    for each in _STOP_SIGNALS:
        signal.signal(each, leave)
    collect_seldom()
    sys.stdout = sys.stderr
    with suppress(EOFError, BrokenPipeError):
        while True:
            function, args = pickle.load(sys.stdin.buffer)
            try:
                reply = pickle.dumps((function(*args), None))
            except Exception as error:
                error.add_note(traceback.format_exc())
                reply = pickle.dumps((None, error))
            _reply(reply)

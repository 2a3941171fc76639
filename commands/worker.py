"""The worker inside `serve`: it ticks in the background, and keeps each channel's listener running."""

from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from threading import Event, Thread
from typing import Any, Self

from turnledger.commands.deliveries import LISTEN_ERROR
from turnledger.commands.delivery.channel import DeliveryError, open_channel
from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.delivery.location import has_store
from turnledger.commands.schedule.origin import is_origin
from turnledger.commands.send import deliver
from turnledger.commands.session import Session
from turnledger.commands.tick import tick, tick_lines
from turnledger.domain.errors import Refusal
from turnledger.ledger_store import StoreError
from turnledger.projections.deliveries import delivery_lines

LOOK_SECONDS = 1.0
TICK_SECONDS = 60.0
_STOP_SECONDS = 5.0


class Worker:
    """The background worker.

    It runs while its `with` block does. It ticks every minute and at each deadline, and sends after every write.

    `open_campaign` returns None for as long as there is no ledger. `say` is given a line about all that is done.
    """

    def __init__(self, open_campaign: Callable[[], Session | None], say: Callable[[str], None]) -> None:
        self._open, self._say = open_campaign, say
        self._stop = Event()
        self._thread = Thread(target=self._run, name="schedule", daemon=True)
        self._listeners: dict[str, _ListenerThread] = {}
        self._said: list[str] = []
        self._seen = ("", False)
        self._last_tick = float("-inf")
        self._deadlines: list[datetime] = []

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join(_STOP_SECONDS)

    def _run(self) -> None:
        campaign = None
        while not self._stop.is_set():
            try:
                campaign = campaign or self._open()
                if campaign:
                    self._look(campaign)
            except Exception as error:
                # The worker must outlive any one failure, or a full disk on Monday would stop Friday's turn.
                self._report([f"The schedule failed, and will try again: {_reason(error)}"])
                self._stop.wait(TICK_SECONDS)
            self._stop.wait(LOOK_SECONDS)
        for listener in self._listeners.values():
            listener.stop()
        if campaign:
            campaign.close()

    def _look(self, campaign: Session) -> None:
        connected = self._keep_listeners(campaign)
        seen, now = (campaign.head, is_origin(campaign.ledger)), campaign.clock()
        changed, self._seen = seen != self._seen, seen
        # The state is costly to load, and a ledger that has never had a deadline need not be.
        if changed and is_origin(campaign.ledger):
            schedule = campaign.history().now.schedule
            times = [schedule.due, *schedule.extensions.values()] if schedule else []
            self._deadlines = [*map(datetime.fromisoformat, times)]
        if not (connected or self._deadlines):
            return
        passed = [due for due in self._deadlines if due <= now]
        just_passed = any(due.timestamp() > self._last_tick for due in passed)
        # The wall clock is used, since the monotonic one stands still while a computer sleeps.
        if just_passed or (passed and changed) or abs(now.timestamp() - self._last_tick) >= TICK_SECONDS:
            self._last_tick = now.timestamp()
            self._report(tick_lines(tick(campaign, retry="due")))
        elif changed:
            for line in delivery_lines(deliver(campaign, "due")):
                self._say(line)

    def _report(self, lines: list[str]) -> None:
        """Says each line, unless the last tick said the same."""
        for line in lines:
            if line not in self._said:
                self._say(line)
        self._said = lines

    def _keep_listeners(self, campaign: Session) -> bool:
        """Starts and stops listeners as connections are made, changed and ended. Returns whether there are any."""
        settings: dict[str, Any] = {}
        if has_store(campaign.ledger):
            with ConnectionStore(campaign.ledger) as store:
                settings = {name: store.settings(name, object) for name in store.channels()}
        for name, listener in list(self._listeners.items()):
            if settings.get(name) != listener.settings:
                self._listeners.pop(name).stop()
        for name in settings.keys() - self._listeners.keys():
            self._listeners[name] = _ListenerThread(campaign, name, settings[name])
            self._last_tick = float("-inf")
        return bool(settings)


class _ListenerThread:
    """A thread in which one channel listens. Of several servers on one ledger, only one listens at a time."""

    def __init__(self, campaign: Session, name: str, settings: object) -> None:
        self.settings = settings
        self._stop = Event()
        self._thread = Thread(target=self._run, args=(Session(campaign.ledger), name), name=name, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        self._thread.join(_STOP_SECONDS)

    def _run(self, campaign: Session, name: str) -> None:
        with ConnectionStore(campaign.ledger) as store:
            while not self._stop.is_set():
                with store.lock(f"listen-{name}") as mine:
                    if mine:
                        store.delete(name, LISTEN_ERROR)
                        try:
                            with closing(open_channel(name, campaign, store)) as channel:
                                channel.listen(self._stop)
                            return
                        except Exception as error:
                            store.put(name, LISTEN_ERROR, f"It is not listening: {_reason(error)}")
                self._stop.wait(TICK_SECONDS)


def _reason(error: Exception) -> str:
    """A failure in words. Our own errors hold no secret, but a library's might, so only its type is given."""
    return str(error) if isinstance(error, DeliveryError | Refusal | StoreError) else type(error).__name__

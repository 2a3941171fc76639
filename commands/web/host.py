"""What one worker holds: an open ledger, a lock, counters and caches. None of it is needed by the next request."""

import secrets
import threading
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from time import monotonic

import anyio

from turnledger.commands import Campaign, Refusal, StoreError
from turnledger.commands.access import Access, Link, digest_of, is_actor
from turnledger.commands.web.jobs import Jobs
from turnledger.commands.web.settings import Settings
from turnledger.commands.web.states import States
from turnledger.domain.audience import GM
from turnledger.ledger_store import Ledger
from turnledger.ledger_store.errors import Unconfirmed, no_ledger
from turnledger.projections.history import History

_RELEASED = b"released"
_WRITING_THREADS = 2


class Denied(Refusal):
    """A request that is turned away for who sent it, or when, rather than for what it says."""

    def __init__(self, status: int, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.status = status


class Repeated(Exception):
    """This very form has been sent before, as by a double click."""


def open_if_there(location: str) -> Campaign | None:
    try:
        return Campaign.open(location)
    except StoreError as error:
        if error.hint == no_ledger(location).hint:
            return None
        raise


_states = States()


class Served(Campaign):
    """For one thread at a time. States are shared between them; worlds are not, as they index themselves lazily."""

    _history: History | None = None

    def history(self) -> History:
        fresh = super().history()
        if self._history is None or (self._history.branch, self._history.line.head) != (fresh.branch, fresh.line.head):
            fresh.now = _states.at_head(fresh)
            self._history = fresh
        return self._history

    def actor(self, name: str) -> str:
        """A link gives an actor's id, which needs no world to be built to look it up."""
        return name if is_actor(self.history(), name) else super().actor(name)


class Tally:
    """Counts within the present minute."""

    def __init__(self) -> None:
        self._minute = 0
        self._counts: Counter[Hashable] = Counter()

    def count(self, key: Hashable, most: int, what: str) -> None:
        if (minute := int(monotonic() // 60)) != self._minute:
            self._minute, self._counts = minute, Counter()
        self._counts[key] += 1
        if self._counts[key] > most:
            raise Denied(429, f"That is more than {most} {what} in a minute.", "Wait a minute, and try again.")


class Host:
    def __init__(self, settings: Settings, address: str = "") -> None:
        self.settings = settings
        self.cookie = settings.cookie
        self.tally = Tally()
        self.jobs = Jobs(settings.location)
        self.queue = anyio.Semaphore(_WRITING_THREADS)
        """Writers wait here rather than in threads, which readers need."""
        self._address = address
        self._opening, self._writing = threading.Lock(), threading.Lock()
        self._access: Access | None = None
        self._writer: Served | None = None

    def access(self) -> Access | None:
        """None until the ledger exists. Another worker, or the command line, may be the one to create it."""
        with self._opening:
            if self._access is None and (campaign := open_if_there(self.settings.location)):
                access = Access(campaign)
                if self.settings.founder:
                    access.adopt(self.settings.founder)
                    access.served_at(self._address or access.address)
                self._access, self._writer = access, Served(campaign.ledger)
        return self._access

    def close(self) -> None:
        """A request that is still running finds the ledger closed, and does not open it again."""
        self.jobs.close()
        with self._opening:
            if self._access:
                self._access.ledger.close()

    def sign_in(self, token: str) -> tuple[Link, Served | None] | None:
        """A token's link, and the campaign for the request to read."""
        access = self.access()
        if access is None:
            founder = self.settings.founder
            return (Link(founder, GM), None) if secrets.compare_digest(digest_of(token), founder) else None
        link = access.find(token)
        if link is None:
            return None
        campaign = Served(access.ledger)
        if link.viewer != GM and not access.holds(link, campaign.history()):
            raise Denied(
                403, "The one that this link was made for is no longer in the game.", "Ask the GM for another."
            )
        return link, campaign

    @contextmanager
    def writing(self, branch: str | None = None, once: str = "") -> Iterator[Campaign]:
        """One write at a time. With `once`, the id of a form, it raises `Repeated` rather than act on that twice."""
        assert self._writer
        with self._writing, _claimed(self._writer.ledger, once):
            yield self._writer.on(branch) if branch else self._writer


@contextmanager
def _claimed(ledger: Ledger, once: str) -> Iterator[None]:
    """The claim is in the store, since the second click may reach another worker."""
    if not once:
        yield
        return
    stream, mine = f"once/{digest_of(once)[:32]}", secrets.token_bytes(8)
    ledger.side_append(stream, mine)
    records = ledger.side_records(stream)
    place = records.index(mine)
    if place and records[place - 1] != _RELEASED:
        raise Repeated
    try:
        yield
    except Exception as error:
        if not isinstance(error, Unconfirmed):
            ledger.side_append(stream, _RELEASED)
        raise

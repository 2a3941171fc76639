"""The states at the latest heads, shared between one worker's requests."""

import threading
from collections import deque
from copy import copy

from turnledger.commands import Campaign
from turnledger.commands.access import Access, SignInLink
from turnledger.commands.births import is_actor
from turnledger.domain import events as ev
from turnledger.domain.audience import GM
from turnledger.domain.state import State, apply
from turnledger.ledger_store import BranchLog
from turnledger.projections.history import History

_KEPT, _IDLE = 8, 4
_MOST_BEHIND = 64


class StateCache:
    """Maps a head's hash to its state. The hash covers all history, so no entry goes stale. Do not change one."""

    def __init__(self) -> None:
        self._kept: dict[str, State] = {}
        self._lock = threading.Lock()

    def at_head(self, history: History) -> State:
        head = history.log.head.hash
        if state := self._kept.get(head):
            return state
        # A crowd that arrives together waits for one load, rather than each making its own.
        with self._lock:
            if head not in self._kept:
                self._kept[head] = self._caught_up(history) or history.state_at()
                if len(self._kept) > _KEPT:
                    del self._kept[next(iter(self._kept))]
            return self._kept[head]

    def _caught_up(self, history: History) -> State | None:
        """A kept state with the orders that have come since. Orders change no entity, so the two share those."""
        events: list[ev.Event] = []
        entry = history.log.head
        for _ in range(_MOST_BEHIND):
            if entry.label != "submit":
                return None
            events[:0] = history.events_of(entry)
            if earlier := self._kept.get(entry.prev):
                return _with_orders(earlier, events)
            entry = history.log.at(entry.position - 1)
        return None


def _with_orders(earlier: State, events: list[ev.Event]) -> State | None:
    if not all(isinstance(event, ev.BlockFiled | ev.OrderGiven | ev.Attributed) for event in events):
        return None
    state = copy(earlier)
    state.used, state.filed = set(earlier.used), dict(earlier.filed)
    state.orders = {actor: list(orders) for actor, orders in earlier.orders.items()}
    state.messages = {key: copy(memory) for key, memory in earlier.messages.items()}
    apply(state, events)
    return state


class HistoryPool:
    """Histories that no request is using. Each keeps its typed world, which is a third of a small page's work to make.

    A world indexes itself as it is read, so it is lent to one request at a time.
    """

    def __init__(self) -> None:
        self._idle: deque[History] = deque(maxlen=_IDLE)
        self._lock = threading.Lock()

    def borrow(self, log: BranchLog) -> History | None:
        with self._lock:
            for history in reversed(self._idle):
                if _is_at_head_of(history, log):
                    self._idle.remove(history)
                    history.log = log  # It has the present list of branches.
                    return history
        return None

    def give_back(self, history: History) -> None:
        with self._lock:
            self._idle.append(history)


def _is_at_head_of(history: History, log: BranchLog) -> bool:
    return (history.branch, history.log.head.hash) == (log.branch, log.head.hash)


_states, _histories = StateCache(), HistoryPool()


class CachedCampaign(Campaign):
    """A campaign that reads its state from the cache. It is for one thread, because a world indexes itself lazily."""

    _history: History | None = None

    def history(self) -> History:
        fresh = super().history()
        if self._history is None or not _is_at_head_of(self._history, fresh.log):
            self._history = _histories.borrow(fresh.log)
        if self._history is None:
            fresh.now = _states.at_head(fresh)
            self._history = fresh
        return self._history

    def end_request(self) -> None:
        """Lets another request have this one's history."""
        if self._history:
            _histories.give_back(self._history)
            self._history = None

    def admits(self, access: Access, link: SignInLink) -> bool:
        """Whether a link still works. The GM's needs no history, so that a damaged ledger can be restored."""
        return link.viewer == GM or access.holds(link, self.history())

    def actor(self, name: str) -> str:
        """The id of an actor. A link already gives an id, so no world need be built to look it up."""
        return name if is_actor(self.history(), name) else super().actor(name)

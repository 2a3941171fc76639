"""Tells an actor from a namesake that is created after an undo or on a fork, by the entry that first created it."""

from bisect import bisect_left

from turnledger.commands.session import Session
from turnledger.domain import events as ev
from turnledger.domain.errors import Refusal
from turnledger.domain.schema.entities import kind_name
from turnledger.ledger_store import Entry
from turnledger.projections.history import History

PositionAndHash = tuple[int, str]
"""Names one entry of the ledger."""


class Births:
    """Finds and remembers actors' births. A birth stays the same when a what-if replays it."""

    def __init__(self, campaign: Session) -> None:
        self.campaign = campaign
        self._founders: dict[str, frozenset[str]] = {}
        self._births: dict[tuple[str, str], tuple[PositionAndHash, PositionAndHash]] = {}

    def of(self, history: History, actor: str) -> PositionAndHash | None:
        """The birth of an actor that is in the game, or None if it was in the setup."""
        if not is_actor(history, actor):
            raise Refusal(f"{history.now.name_of(actor)} has left the game.")
        return None if actor in self._founded(history) else self._first_birth(history, actor)

    def is_same_actor(self, history: History, actor: str, born: PositionAndHash | None) -> bool:
        """Whether an actor is in the game, and is the one that had this birth."""
        if not is_actor(history, actor):
            return False
        if born is None:
            return actor in self._founded(history)
        return _is_in_effect(history, born) or self._first_birth(history, actor) == born

    def _founded(self, history: History) -> frozenset[str]:
        """The actors in a branch's setup, which never changes."""
        if history.branch not in self._founders:
            self._founders[history.branch] = frozenset(history.founding_actors)
        return self._founders[history.branch]

    def _first_birth(self, history: History, actor: str) -> PositionAndHash:
        """The entry that created a living actor or, if that is a what-if's replay, the entry that it replays."""
        known = self._births.get((history.branch, actor))
        if known is None or not _is_in_effect(history, known[0]):
            birth = _creation(history, actor)
            assert birth
            first, cause = birth
            while first.label == "whatif":
                parent = self.campaign.on(self.campaign.ledger.branches()[first.branch].parent)
                earlier = _creation(parent.history(), actor)
                if earlier is None or earlier[1] != cause:
                    break
                first = earlier[0]
            known = (birth[0].position, birth[0].hash), (first.position, first.hash)
            self._births[history.branch, actor] = known
        return known[1]


def _is_in_effect(history: History, mark: PositionAndHash) -> bool:
    return history.log.in_effect(mark[0]) and history.log.at(mark[0]).hash == mark[1]


def _creation(history: History, actor: str) -> tuple[Entry, ev.Input | None] | None:
    """The entry in effect that created an actor, and the input, such as a ruling, that it followed from."""

    def has_joined(turn: int) -> bool:
        state = history.state(turn)
        return actor in state.record or actor in state.campaign["retired"]

    turn = history.setup_turn + bisect_left(range(history.setup_turn, history.open_turn), True, key=has_joined)
    for entry in history.entries(turn, turn):
        cause = None
        for event in history.events_of(entry):
            if isinstance(event, ev.Input):
                cause = event
            elif isinstance(event, ev.Outcome) and any(
                (change.entity, change.field) == (actor, ev.KIND) and change.after for change in event.changes
            ):
                return entry, cause
    return None


def is_actor(history: History, actor: str) -> bool:
    return bool(history.now.record.get(actor, {}).get(ev.KIND) == kind_name(history.rules.actor))

"""What a front needs on every page or message: the campaign's name, its turns, and the names of its actors."""

from turnledger.domain.audience import GM, PUBLIC
from turnledger.projections.history import History


class Overview:
    """One branch as it now stands. It is not filtered, so show `actors` only to the GM."""

    def __init__(self, history: History) -> None:
        state = history.now
        self._history = history
        self.name: str = state.campaign["name"]
        self.rules, self.branch, self.is_canon = history.rules.name, history.branch, history.log.is_canon
        self.setup_turn, self.resolved, self.open_turn = history.setup_turn, history.resolved, history.open_turn
        self.phases_done, self.schedule, self.beacon_from = state.done.keys(), state.schedule, state.promised_source
        self.name_of, self.viewer, self.turn = state.name_of, history.viewer, history.turn

    def date(self, turn: int) -> str:
        return self._history.date(turn).label

    def actors(self, players_only: bool = False) -> list[tuple[str, str]]:
        """The id and name of each actor."""
        return [(each.id, each.name) for each in self._history.world.actors() if not (players_only and each.npc)]

    def readers(self, audience: str) -> str:
        """An audience in words, for telling the GM who reads what they wrote."""
        if audience in ("", GM, PUBLIC):
            return "everyone" if audience == PUBLIC else "you alone"
        return f"{', '.join(map(self.name_of, audience.split(',')))} and you"

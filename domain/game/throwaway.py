"""A game that is played only to see how it ends."""

from collections.abc import Collection

from turnledger.domain import events as ev
from turnledger.domain.game.game import Game


class ThrowawayGame(Game):
    """A game that is played only to see how it ends.

    Its events are never stored, so it makes no snapshots and records computed fields only when asked.

    Rules and formulas work computed fields out for themselves, and so play just as in any other game.
    """

    def _record_computed(self) -> None:
        self.turn.recorder.touched.clear()

    def _end_closed_batch(self) -> None:
        pass

    def take_events(self) -> list[ev.Event]:
        """Hands over the events made since the last call."""
        events, self._unsaved.open[:] = self._unsaved.open[:], []
        return events

    def record_computed_for(self, entity_ids: Collection[str]) -> None:
        self.computed.record_only(entity_ids)

"""Answering for the dice."""

from typing import TYPE_CHECKING

from turnledger.commands.session import Progress, Session
from turnledger.domain.audience import GM, PUBLIC

if TYPE_CHECKING:
    from turnledger.projections.dice.audit import Audit
    from turnledger.projections.dice.fairness import Fairness
    from turnledger.projections.dice.proof import Proof


class Auditing(Session):
    def audit(self, roll: str, viewer: str = GM) -> "Audit":
        """One roll in full: its arithmetic, its chance, what it caused, and the check against its key."""
        from turnledger.projections.dice.audit import audit

        history = self.history()
        return audit(history, roll, history.viewer(viewer))

    def fairness(self, viewer: str = GM, progress: Progress | None = None) -> "Fairness":
        """Each actor's luck against expectation, over the rolls that the viewer may see."""
        from turnledger.projections.dice.fairness import fairness, rolls_seen

        history = self.history()
        viewer = history.viewer(viewer)
        return fairness(rolls_seen(history, viewer, progress), viewer, history.now.name_of)

    def proof(self, turn: int | None = None, viewer: str = PUBLIC) -> "Proof":
        """A resolved turn's rolls with their keys; by default, the last turn's."""
        from turnledger.projections.dice.proof import proof

        history = self.history()
        return proof(history, turn, history.viewer(viewer))

    def proof_page(self, turn: int | None = None, viewer: str = PUBLIC) -> str:
        """The proof in a page that checks it. Serve it under `projections.dice.page.content_policy()`."""
        from turnledger.projections.dice.page import checker_page

        return checker_page(self.proof(turn, viewer))

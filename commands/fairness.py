"""`fairness`: each actor's luck."""

from turnledger.commands.session import ProgressCallback, Session
from turnledger.domain.audience import GM
from turnledger.projections.dice.fairness import Fairness, rolls_seen
from turnledger.projections.dice.fairness import fairness as measure_fairness


def fairness(campaign: Session, viewer: str = GM, progress: ProgressCallback | None = None) -> Fairness:
    """Each actor's luck against expectation, over the rolls that the viewer may see."""
    history = campaign.history()
    viewer = history.viewer(viewer)
    return measure_fairness(rolls_seen(history, viewer, progress), viewer, history.now.name_of)

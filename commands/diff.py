"""`diff`: how two branches differ."""

from turnledger.commands.session import Session
from turnledger.domain.audience import GM
from turnledger.projections.diff import Comparison, compare


def diff(
    campaign: Session, a: str, b: str, turn: int | None = None, viewer: str = GM, whole: bool = False
) -> Comparison:
    """How branch `b` differs from branch `a`: now, or as a turn left them."""
    ours, theirs = campaign.on(a).history(), campaign.on(b).history()
    return compare(ours, theirs, turn, ours.viewer(viewer), whole)

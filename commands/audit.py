"""`audit`: one roll in full."""

from turnledger.commands.session import Session
from turnledger.domain.audience import GM
from turnledger.projections.dice.audit import Audit
from turnledger.projections.dice.audit import audit as audit_roll


def audit(campaign: Session, roll: str, viewer: str = GM) -> Audit:
    """One roll in full: its arithmetic, its chance, what it caused, and the check against its key."""
    history = campaign.history()
    return audit_roll(history, roll, history.viewer(viewer))

"""`branches`: the list of a ledger's branches."""

from turnledger.commands.session import Session
from turnledger.projections.branches import BranchInfo
from turnledger.projections.branches import branches as list_branches


def branches(campaign: Session) -> list[BranchInfo]:
    """Every branch, with where it came from."""
    return list_branches(campaign.ledger)

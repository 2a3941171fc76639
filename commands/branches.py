"""`branches`: the list of a ledger's branches."""

from turnledger.commands.promotion import inputs_since
from turnledger.commands.session import Session
from turnledger.domain.errors import Refusal
from turnledger.projections.branches import BranchInfo, baseline
from turnledger.projections.branches import branches as list_branches


def branches(campaign: Session) -> list[BranchInfo]:
    """Every branch, with where it came from, and whether canon has moved too far for it to be promoted."""
    listed, canon = list_branches(campaign.ledger), campaign.on(None).history()
    for each in listed:
        branch = campaign.on(each.name).history()
        try:
            inputs_since(canon, branch, baseline(campaign.ledger, branch.log))
        except Refusal as refusal:
            each.stale = refusal.problems[0].message
    return listed

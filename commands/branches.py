"""`branches`: the list of a ledger's branches."""

from contextlib import suppress

from turnledger.commands.promotion import inputs_since
from turnledger.commands.session import Session
from turnledger.domain.errors import Refusal
from turnledger.projections.branches import BranchInfo, baseline
from turnledger.projections.branches import branches as list_branches
from turnledger.projections.history import History


def branches(campaign: Session) -> list[BranchInfo]:
    """Every branch, with where it came from, and whether canon has moved too far for it to be promoted."""
    listed = list_branches(campaign.ledger)
    with suppress(Refusal):  # A ledger whose rule set is not installed can still be listed.
        canon = campaign.on(None).history()
        for each in listed:
            each.stale = _why_stale(campaign, canon, campaign.on(each.name).history())
    return listed


def _why_stale(campaign: Session, canon: History, branch: History) -> str:
    try:
        inputs_since(canon, branch, baseline(campaign.ledger, branch.log))
    except Refusal as refusal:
        return refusal.problems[0].message
    return ""

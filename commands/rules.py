"""`rules`: the reference of a campaign's rule set."""

from turnledger.commands.session import Session
from turnledger.projections.rulebook import Rulebook
from turnledger.projections.rulebook import rulebook as build_rulebook


def rulebook(campaign: Session) -> Rulebook:
    """The rule set's reference, with this campaign's options and tables."""
    return build_rulebook(campaign.rules, campaign.history().now.campaign)

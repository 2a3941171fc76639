"""`rules`: the reference of a campaign's rule set."""

from msgspec.structs import replace

from turnledger.commands.session import Session
from turnledger.domain.audience import GM
from turnledger.projections.rulebook import Rulebook
from turnledger.projections.rulebook import rulebook as build_rulebook


def rulebook(campaign: Session, viewer: str = GM) -> Rulebook:
    """The rule set's reference, with this campaign's options and tables.

    Only the GM's has the rulings and the fields, since even the name of a field can be a secret.
    """
    book = build_rulebook(campaign.rules, campaign.history().now.campaign)
    return book if viewer == GM else replace(book, fields={}, rulings=[])

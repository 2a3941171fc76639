"""`status`: where the open turn stands."""

from turnledger import commands
from turnledger.commands.delivery.location import has_store
from turnledger.commands.schedule.origin import schedule_of
from turnledger.commands.session import Session
from turnledger.domain.audience import GM
from turnledger.domain.errors import Refusal
from turnledger.projections.deadlines import deadline_of
from turnledger.projections.overview import Overview
from turnledger.projections.status import Status, filing_of
from turnledger.projections.status import status as build_status


def status(campaign: Session, viewer: str = GM) -> Status:
    """The open turn, whose orders are in, its deadline, warnings, questions waiting for the GM, and deliveries."""
    history = campaign.history()
    found = build_status(history, history.viewer(viewer))
    if found.viewer == GM and found.canon:
        found.deadline = deadline_of(schedule_of(campaign.ledger, history), history.now)
        try:
            found.delivery = commands.deliveries.deliveries(campaign) if has_store(campaign.ledger) else []
        except Refusal as refusal:
            found.warnings.append(str(refusal))
    return found


def overview(campaign: Session) -> Overview:
    """The campaign's name, its turns and its actors."""
    return Overview(campaign.history())


def late(campaign: Session, standing: bool = True) -> list[str]:
    """The names of the players who have sent no orders. Without `standing`, only those with none in force."""
    history = campaign.history()
    wanted = ("no", "standing") if standing else ("no",)
    return [actor.name for actor in history.world.actors() if filing_of(history.now, actor) in wanted]

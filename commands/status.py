"""`status`: where the open turn stands."""

from turnledger.commands.session import Session
from turnledger.domain.audience import GM
from turnledger.projections.status import Status, filing_of
from turnledger.projections.status import status as build_status


def status(campaign: Session, viewer: str = GM) -> Status:
    """The open turn, whose orders are in, warnings, and questions waiting for the GM."""
    history = campaign.history()
    return build_status(history, history.viewer(viewer))


def late(campaign: Session, standing: bool = True) -> list[str]:
    """The names of the players who have sent no orders. Without `standing`, only those with none in force."""
    history = campaign.history()
    wanted = ("no", "standing") if standing else ("no",)
    return [actor.name for actor in history.world.actors() if filing_of(history.now, actor) in wanted]

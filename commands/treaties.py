"""`treaties`: who is bound to whom, and what is on offer."""

from turnledger.commands.session import Session
from turnledger.domain.audience import PUBLIC
from turnledger.projections.pictures import draw
from turnledger.projections.treaties import Treaties, treaties_in, treaty_graph


def treaties(campaign: Session, turn: int | None = None, viewer: str = PUBLIC) -> Treaties:
    """The treaties and open offers that a viewer knows of: now, or as a turn left them."""
    return treaties_in(campaign.history().view_as(viewer, turn))


def treaties_svg(campaign: Session, turn: int | None = None, viewer: str = PUBLIC) -> str:
    """The treaties in force, drawn as lines between their parties."""
    view = campaign.history().view_as(viewer, turn)
    return draw(treaty_graph(view), f"{view.state.campaign['name']}: treaties")

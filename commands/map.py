"""`map`: the rule set's picture of the world."""

from turnledger.commands.session import Session
from turnledger.domain.audience import PUBLIC
from turnledger.projections.maps import draw_map as draw_map


def map_svg(campaign: Session, turn: int | None = None, viewer: str = PUBLIC) -> str:
    """The rule set's picture of the world: now, or as a turn left it."""
    history = campaign.history()
    return draw_map(history, history.view_as(viewer, turn), history.turn(turn))

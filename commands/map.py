"""`map`: the rule set's picture of the world."""

from typing import Any

from turnledger.commands.session import Session
from turnledger.domain.audience import PUBLIC
from turnledger.domain.engine.view import View
from turnledger.projections.atlas import Atlas


def map_svg(campaign: Session, turn: int | None = None, viewer: str = PUBLIC) -> str:
    """The rule set's picture of the world: now, or as a turn left it."""
    history = campaign.history()
    return draw_map(history.view_as(viewer, turn), history.turn(turn))


def draw_map(view: View[Any, Any], turn: int) -> str:
    """The map of what a view holds, as SVG, dated at `turn`."""
    return Atlas().draw(view, turn)

"""A rule set's picture of the world, as one audience sees it."""

from collections.abc import Sequence
from typing import Any

from turnledger.domain.engine.view import View
from turnledger.domain.errors import Refusal
from turnledger.projections.pictures import draw


def map_of(view: View[Any, Any], turn: int, owners: Sequence[str] = ()) -> str:
    """The map as SVG, dated at `turn`. `owners` are the names in the order of their looks; by default, the actors."""
    rules, campaign = view.rules, view.state.campaign
    if rules.picture is None:
        raise Refusal(f"The {rules.name} rules draw no map.", "`turnledger chart` draws the standings.")
    date = rules.date(view.options, turn).label if turn >= campaign["first_turn"] else "at the start"
    return draw(rules.picture(view), f"{campaign['name']}: {date}", owners or [actor.name for actor in view.actors()])

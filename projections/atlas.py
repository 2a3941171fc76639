"""A rule set's picture of the world, as one audience sees it."""

from typing import Any

from turnledger.domain import hints
from turnledger.domain.display import Graph
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Refusal
from turnledger.projections.pictures import draw


class Atlas:
    """Draws maps in which each owner, or other group, keeps the look that it first had."""

    def __init__(self) -> None:
        self.groups: dict[str, None] = {}

    def draw(self, view: View[Any, Any], turn: int) -> str:
        """The map as SVG, dated at `turn`."""
        rules, campaign = view.rules, view.state.campaign
        if rules.picture is None:
            raise Refusal(f"The {rules.name} rules draw no map.", hints.CHART_INSTEAD)
        picture, groups = rules.picture(view), [actor.name for actor in view.actors()]
        if isinstance(picture, Graph):
            present = {node.group for node in picture.nodes if node.group}
            groups = sorted(present) if present.isdisjoint(groups) else groups
        self.groups |= dict.fromkeys(groups)
        date = rules.date(view.options, turn).label if turn >= campaign["first_turn"] else "at the start"
        return draw(picture, f"{campaign['name']}: {date}", list(self.groups))

"""A rule set's picture of the world as one audience sees it."""

from turnledger.domain import hints
from turnledger.domain.display import Graph, Picture
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Refusal
from turnledger.projections.history import History
from turnledger.projections.pictures import draw
from turnledger.projections.pictures.overlay import Overlay


def draw_map(
    history: History, view: View, turn: int, overlay: Overlay | None = None, picture: Picture | None = None
) -> str:
    """The map as SVG, dated at `turn`. Colours go by the actors of the setup, so they are the same in every turn."""
    rules, campaign, picture = view.rules, view.state.campaign, picture or picture_of(view)
    owners = [view.state.name_of(actor) for actor in history.founding_actors]
    groups = picture.groups if isinstance(picture, Graph) and picture.groups else owners
    date = rules.date(view.options, turn).label if turn >= campaign["first_turn"] else "at the start"
    return draw(picture, f"{campaign['name']}: {date}", groups, overlay)


def picture_of(view: View) -> Picture:
    if view.rules.picture is None:
        raise Refusal(f"The {view.rules.name} rules draw no map.", hints.CHART_INSTEAD)
    return view.rules.picture(view)

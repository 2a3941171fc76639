"""`treaties`: who is bound to whom, and what is on offer."""

from turnledger.commands.letters import letters
from turnledger.commands.session import Session
from turnledger.domain.audience import PUBLIC
from turnledger.projections.diplomacy_form import Diplomacy, cedable
from turnledger.projections.letters import letters_document
from turnledger.projections.pictures import draw
from turnledger.projections.treaties import Treaties, treaties_in, treaty_graph

_RECENT_TURNS = 24


def treaties(campaign: Session, turn: int | None = None, viewer: str = PUBLIC) -> Treaties:
    """The treaties and open offers that a viewer knows of: now, or as a turn left them."""
    return treaties_in(campaign.history().view_as(viewer, turn))


def treaties_svg(campaign: Session, turn: int | None = None, viewer: str = PUBLIC) -> str:
    """The treaties in force, drawn as lines between their parties."""
    view = campaign.history().view_as(viewer, turn)
    return draw(treaty_graph(view), f"{view.state.campaign['name']}: treaties")


def diplomacy(campaign: Session, viewer: str, correspondent: str | None = None, all_letters: bool = False) -> Diplomacy:
    """A viewer's treaties and recent letters, with what it can put into a new offer."""
    history = campaign.history()
    view, since = history.view_as(viewer), 0 if all_letters else history.open_turn - _RECENT_TURNS
    found, written = treaties_in(view), [] if view.viewer == PUBLIC else letters(campaign, viewer, correspondent, since)
    may_order = view.viewer in view.state.record and view.state.takes_orders_from(view.viewer)
    return Diplomacy(
        treaties=found,
        picture=treaties_svg(campaign, viewer=viewer) if found.in_force else "",
        letters=letters_document(written[::-1]),
        has_earlier_letters=since > history.setup_turn + 1,
        others=[(actor.id, actor.name) for actor in view.actors() if actor.id != view.viewer],
        may_order=may_order,
        may_offer=view.rules.has_treaties,
        money=view.rules.treasury.unit if view.rules.treasury else None,
        cedable=cedable(view) if may_order else {},
    )

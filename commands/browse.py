"""The world as something to look through: entities, the map, and the figures in a report."""

from collections.abc import Callable, Collection

from msgspec import Struct

from turnledger.commands.edit_orders import order_list
from turnledger.commands.session import Session
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.schema.entities import Entity
from turnledger.projections import profiles
from turnledger.projections.document import Table
from turnledger.projections.editor.builder import OrderChoice, order_choices
from turnledger.projections.editor.legality import MOST_CANDIDATES, Grade
from turnledger.projections.editor.order_list import OrderList
from turnledger.projections.editor.places import Places
from turnledger.projections.entities import entity_id
from turnledger.projections.maps import draw_map, picture_of
from turnledger.projections.pictures.overlay import Overlay
from turnledger.projections.profiles import EntityTable, Profile
from turnledger.projections.report.subjects import TableSubjects
from turnledger.projections.why import sentence


class ExploredMap(Struct):
    """A map for a page on which places can be chosen.

    `places` has the name of each place by its id, unless there are too many for a menu. `orders` are the viewer's
    own, if it has any to give.
    `place` is the one that was chosen, and `choices` are the orders that can name it.
    """

    svg: str
    places: dict[str, str] | None
    orders: OrderList | None
    place: Profile | None
    choices: list[OrderChoice]


def profile(campaign: Session, entity: str, turn: int | None = None, viewer: str = GM) -> Profile:
    """One entity's values in words, with the things that belong to it."""
    view = campaign.history().view_as(viewer, turn)
    return profiles.profile_of(view, view.get(Entity, entity_id(view, entity)))


def entity_table(
    campaign: Session, kind: str = "", turn: int | None = None, viewer: str = GM, start: int = 0
) -> tuple[EntityTable, list[str]]:
    """A page of the entities of one kind, by default the actors, and the names of all the kinds that have any."""
    view = campaign.history().view_as(viewer, turn)
    kinds = {each.name: each for each in view.index.kinds.values() if view.all(each.cls)}
    chosen = kinds.get(kind) or view.index.kinds[view.rules.actor]
    return profiles.entity_table(view, chosen, view.all(chosen.cls), start), list(kinds)


def report_subjects(
    campaign: Session, turn: int, viewer: str = PUBLIC
) -> Callable[[Table, str], dict[tuple[int, int], tuple[str, str]]]:
    """For a table in a turn's report, and its title, finds the entity and field of each figure, by row and column."""
    history = campaign.history()
    return TableSubjects(history.view_as(viewer, None if turn == history.open_turn else turn)).of


def explain_sentence(
    campaign: Session, turn: int, keys: Collection[str], viewer: str = PUBLIC
) -> list[sentence.ExplainedOutcome]:
    """The outcomes behind a sentence in a turn's report, newest first. `keys` are from `sentence.sentence_key`."""
    history = campaign.history()
    return sentence.explain_sentence(history, turn, history.viewer(viewer), keys)


def explore_map(
    campaign: Session,
    link_to: Callable[[str], str],
    turn: int | None = None,
    viewer: str = PUBLIC,
    place: str = "",
    draft: str | None = None,
) -> ExploredMap:
    """The map with a link on each place, and with the viewer's orders drawn on it: a `draft`, or those on record."""
    history = campaign.history()
    view = history.view_as(viewer, turn)
    picture = picture_of(view)
    places = Places(view, picture)
    orders = order_list(campaign, view.viewer, draft) if turn is None and view.viewer in history.now.record else None
    rows = enumerate(orders.rows if orders else (), start=1)
    routes = {number: places.route(row.order) for number, row in rows if row.order}
    chosen = places.entities.get(place)
    overlay = Overlay(link_to, view.state.name_of, routes, place, place if chosen else places.home())
    choices = order_choices(orders.search(), chosen) if orders and chosen and not history.now.lock else []
    return ExploredMap(
        draw_map(history, view, history.turn(turn), overlay, picture),
        places.labels() if len(places.entities) <= MOST_CANDIDATES else None,
        orders,
        profiles.profile_of(view, chosen) if chosen else None,
        [choice for choice in choices if choice.verdict.grade == Grade.LEGAL],
    )

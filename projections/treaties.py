"""The treaties and open offers that a viewer knows of: as data, as tables, and as a picture."""

from itertools import combinations

from msgspec import Struct

from turnledger.domain.audience import PUBLIC, RESERVED
from turnledger.domain.display import Edge, Graph, Node, Sheet
from turnledger.domain.engine.view import View
from turnledger.domain.orders.alternatives import options_of
from turnledger.domain.orders.diplomacy.answers import Accept, Break, Decline, TreatyOrder, Withdraw
from turnledger.domain.orders.diplomacy.records import all_treaties
from turnledger.domain.orders.diplomacy.terms import describe_terms
from turnledger.domain.orders.syntax import spell
from turnledger.domain.schema.treaties import IN_FORCE, OFFERED, Treaty
from turnledger.domain.words import listed
from turnledger.projections.document import Block, Document, Heading, Paragraph, Table

_VERBS: dict[str, type[TreatyOrder]] = {"accept": Accept, "decline": Decline, "withdraw": Withdraw, "break": Break}


class TreatySummary(Struct):
    """A treaty or an offer in words. `parties` are names, the offerer's first; `waiting_for` have yet to accept.

    `orders` has the lines by which the viewer can act on it, by verb, and `ordered` the one that it has given.
    """

    id: str
    name: str
    parties: list[str]
    terms: str
    secret: bool
    first_turn: int | None
    last_turn: int | None
    waiting_for: list[str]
    orders: dict[str, str]
    ordered: str


class Treaties(Struct):
    viewer: str
    in_force: list[TreatySummary]
    offers: list[TreatySummary]


def treaties_in(view: View, own_only: bool = False) -> Treaties:
    """The treaties and offers that a view knows of.

    With `own_only`, an actor's view lists only those to which it is a party.
    """
    known = all_treaties(view, **({"parties": view.viewer} if own_only and view.viewer not in RESERVED else {}))
    known = [treaty for treaty in known if treaty.parties]  # One whose parties have all left ends with the turn.
    lines = [] if view.viewer in RESERVED or not known else view.index.filed_orders(view.viewer)
    ordered = {
        order.treaty: line.typed for line in lines for order in options_of(view, line) if isinstance(order, TreatyOrder)
    }
    found = Treaties(view.viewer, [], [])
    for treaty in sorted(known, key=lambda treaty: treaty.first_turn or 0):
        summary = _summary(view, treaty, ordered.get(treaty.id, ""))
        (found.offers if treaty.status == OFFERED else found.in_force).append(summary)
    return found


def _summary(view: View, treaty: Treaty, ordered: str) -> TreatySummary:
    name_of, viewer = view.state.name_of, view.viewer
    verbs = [verb for verb, form in _VERBS.items() if viewer in treaty.parties and form.applies_to(treaty, viewer)]
    return TreatySummary(
        id=treaty.id,
        name=treaty.name,
        parties=[name_of(party) for party in treaty.parties],
        terms=describe_terms(view, treaty),
        secret=treaty.secret,
        first_turn=treaty.first_turn,
        last_turn=treaty.last_turn,
        waiting_for=[
            name_of(each) for each in treaty.parties if treaty.status == OFFERED and each not in treaty.accepted
        ],
        orders={
            verb: spell(_VERBS[verb].about(treaty), view)
            for verb in verbs
            if verb != "accept" or viewer not in treaty.accepted
        },
        ordered=ordered,
    )


def treaty_sheets(treaties: Treaties) -> list[Sheet]:
    """The tables for a report. One with no rows is left out."""
    in_force = Sheet(
        "Treaties",
        ("Treaty", "Parties", "Terms", "Since turn", "Through turn"),
        [(each.name, listed(each.parties), each.terms, each.first_turn, each.last_turn) for each in treaties.in_force],
    )
    offers = Sheet(
        "Open offers",
        ("Offer", "From", "Waiting for", "Terms", "Through turn"),
        [
            (each.name, each.parties[0], listed(each.waiting_for), each.terms, each.last_turn)
            for each in treaties.offers
        ],
    )
    return [sheet for sheet in (in_force, offers) if sheet.rows]


def offers_to_answer(treaties: Treaties) -> list[str]:
    """A sentence for each offer that waits for the viewer, with the order that accepts it."""
    return [
        f"{offer.parties[0]} offers “{offer.name}”: {offer.terms}. To agree, order: {offer.orders['accept']}"
        for offer in treaties.offers
        if "accept" in offer.orders and not offer.ordered
    ]


def treaties_document(treaties: Treaties) -> Document:
    blocks: list[Block] = []
    for sheet in treaty_sheets(treaties):
        blocks += [Heading(sheet.title), Table(sheet.columns, sheet.rows)]
    if not blocks:
        blocks.append(Paragraph(f"There is no {'public treaty' if treaties.viewer == PUBLIC else 'treaty or offer'}."))
    return Document("", blocks)


def treaty_graph(view: View) -> Graph:
    """Who is bound to whom: a line between each two parties to a treaty in force, with the treaties' names."""
    names: dict[tuple[str, str], list[str]] = {}
    for treaty in all_treaties(view, status=IN_FORCE):
        for one, other in combinations(sorted(treaty.parties), 2):
            names.setdefault((one, other), []).append(f"{treaty.name} (secret)" if treaty.secret else treaty.name)
    bound = sorted({party for pair in names for party in pair})
    nodes = [Node(party, view.state.name_of(party)) for party in bound]
    return Graph("map", nodes, [Edge(one, other, ", ".join(labels)) for (one, other), labels in names.items()])

"""How treaties keep themselves: they come into force, pay each turn, and end."""

from collections.abc import Iterator
from itertools import groupby

from turnledger.domain.amounts import amount
from turnledger.domain.engine.turn import Turn
from turnledger.domain.errors import Illegal
from turnledger.domain.orders.diplomacy.answers import Accept, Break, Decline, Withdraw
from turnledger.domain.orders.diplomacy.exchange import cede, pay, unable_to_pay
from turnledger.domain.orders.diplomacy.offers import Offer
from turnledger.domain.orders.diplomacy.records import all_treaties, name_key, new_id, treaty_outcome
from turnledger.domain.orders.diplomacy.terms import describe_terms
from turnledger.domain.schema import diplomacy_facts as facts
from turnledger.domain.schema.entities import Actor, replace
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.treaties import IN_FORCE, OFFERED, Payment, Treaty
from turnledger.domain.words import listed

TREATY_ORDERS: tuple[type[Order], ...] = (Withdraw, Offer, Decline, Accept, Break)
"""Everyone's orders run in this sequence of kinds, so that crossing ones do not depend on who comes first."""


def carry_out_treaty_orders(turn: Turn, orders: list[Order]) -> None:
    own = [order for order in orders if type(order) in TREATY_ORDERS]
    for order in sorted(own, key=lambda order: TREATY_ORDERS.index(type(order))):
        turn.carry_out(order)


class Settlement:
    """The exchanges that fall due in one phase: those of newly agreed treaties and, if `instalments`, of old ones.

    One exchange may bring in the money for another, so each is tried until no more can be made.
    """

    def __init__(self, turn: Turn, instalments: bool) -> None:
        self.turn = turn
        self.unpaid = list(_instalments(turn)) if instalments else []
        self.obstacles: dict[str, str] = {}
        """Why each agreed offer could not be concluded when it was last tried."""

    def advance(self) -> None:
        """Makes every exchange that can be made now."""
        while self._pay_instalments() | self._conclude_offers():
            pass

    def finish(self) -> None:
        """Makes what exchanges it can, and tells the parties of the rest."""
        self.advance()
        turn = self.turn
        for treaty, payments in self.unpaid:
            _default(turn, treaty, payments)
        self.unpaid = []
        for offer, *copies in _agreed_offers(turn):
            _fail_to_conclude(turn, offer, copies, self.obstacles[offer.id])

    def _pay_instalments(self) -> bool:
        waiting, self.unpaid = self.unpaid, []
        for treaty, payments in waiting:
            if unable_to_pay(self.turn, payments):
                self.unpaid.append((treaty, payments))
            else:
                pay(self.turn, treaty, payments)
        return len(self.unpaid) < len(waiting)

    def _conclude_offers(self) -> bool:
        concluded = False
        for offers in _agreed_offers(self.turn):
            mark = len(self.turn.recorder.events)
            try:
                _conclude(self.turn, offers)
                concluded = True
            except Illegal as error:
                self.turn.recorder.rewind(mark)
                self.obstacles[offers[0].id] = str(error)
        return concluded


def _instalments(turn: Turn) -> Iterator[tuple[Treaty, list[Payment]]]:
    """This turn's payments, oldest treaty first. Those between two parties are made together, or not at all."""

    def pair(payment: Payment) -> list[str]:
        return sorted((payment.payer, payment.receiver))

    for treaty in sorted(all_treaties(turn, status=IN_FORCE), key=lambda treaty: treaty.first_turn or 0):
        due = [each for each in treaty.payments if each.each_turn and set(pair(each)) <= set(treaty.parties)]
        for _, payments in groupby(sorted(due, key=pair), pair):
            yield treaty, list(payments)


def _default(turn: Turn, treaty: Treaty, payments: list[Payment]) -> None:
    assert turn.rules.treasury
    short, unit = unable_to_pay(turn, payments), turn.rules.treasury.unit
    for payment in payments:
        if payment.payer in short:
            sum_, receiver, to = amount(treaty=payment.amount), turn.get(Actor, payment.receiver), treaty.keepers()
            turn.tell(facts.DEFAULTED, payment.payer, to=to, treaty=treaty, sum=sum_, unit=unit, receiver=receiver)


def _agreed_offers(turn: Turn) -> list[list[Treaty]]:
    """The offers to which every party has agreed. Those with the same name and terms count as one."""
    if not (offers := all_treaties(turn, status=OFFERED)):
        return []
    accepting = {party for offer in offers for party in offer.accepted}
    alike: dict[tuple[str, str], list[Treaty]] = {}
    for offer in offers:
        if accepting.issuperset(offer.parties):  # Most offers are still waiting, and comparing terms is slow.
            alike.setdefault((name_key(offer.name), offer.terms_digest()), []).append(offer)
    return [
        copies
        for copies in alike.values()
        if copies[0].parties[1:] and {party for each in copies for party in each.accepted} >= set(copies[0].parties)
    ]


def _acceptances(turn: Turn, offers: list[Treaty]) -> list[Accept]:
    """This phase's orders that accepted some offers."""
    ids = {offer.id for offer in offers}
    return [
        order
        for party in offers[0].parties
        for order in turn.orders(turn.get(Actor, party), Accept)
        if order.treaty in ids and order.id in turn.agenda.succeeding
    ]


def _conclude(turn: Turn, offers: list[Treaty]) -> None:
    """Turns an offer into a treaty and makes its first exchange, or raises `Illegal`."""
    offer, name_of = offers[0], turn.state.name_of
    if short := unable_to_pay(turn, offer.payments):
        raise Illegal(f"{listed([name_of(payer) for payer in short])} cannot pay.")
    last_turn = turn.number + offer.turns - 1 if offer.turns else None
    treaty = replace(
        offer,
        id=new_id(turn, offer),
        rev=0,
        status="in force",
        first_turn=turn.number,
        last_turn=last_turn if _is_lasting(offer) else turn.number,
        accepted=(),
    )
    causes = {order.id: turn.recorder.order_audience(order) for order in _acceptances(turn, offers)}
    with turn.recorder.citing(causes):
        with treaty_outcome(turn, facts.OFFER_CLOSED, offer):
            for each in offers:
                turn.remove(each)
        parties = [turn.get(Actor, party) for party in treaty.parties]
        with treaty_outcome(turn, facts.MADE, treaty, parties[0], parties=parties, terms=describe_terms(turn, treaty)):
            turn.create(treaty)
        pay(turn, treaty, treaty.payments)
        cede(turn, treaty, treaty.cessions)


def _is_lasting(treaty: Treaty) -> bool:
    """Whether anything is left of a treaty once its first exchange has been made."""
    return treaty.peace or bool(treaty.promises) or any(payment.each_turn for payment in treaty.payments)


def _fail_to_conclude(turn: Turn, offer: Treaty, copies: list[Treaty], reason: str) -> None:
    """Tells the parties that an agreed offer could not be carried out. It stays open, and must be accepted again."""
    acceptances = _acceptances(turn, [offer, *copies])
    with treaty_outcome(turn, facts.NOT_MADE, offer, reason=reason):
        turn.put(replace(offer, accepted=offer.parties[:1]))
        for copy in copies:
            turn.remove(copy)
    for order in acceptances:
        turn.fail(order, reason)


def end_treaties(turn: Turn) -> None:
    """At the close of a turn: lets offers lapse, releases those who leave a treaty, and ends those that are over."""
    for treaty in all_treaties(turn):
        leavers = [turn.get(Actor, each) for each in sorted({*treaty.leaving, *treaty.breached_by})]
        staying = tuple(party for party in treaty.parties if party not in (*treaty.leaving, *treaty.breached_by))
        is_over = treaty.last_turn is not None and treaty.last_turn <= turn.number
        if treaty.status == OFFERED:
            fact = facts.OFFER_LAPSED if is_over or len(staying) < 2 else None
        elif len(staying) < 2:
            fact = facts.BROKEN
        elif is_over:
            fact = facts.ENDED if _is_lasting(treaty) else facts.FULFILLED
        else:
            fact = None
        if fact:
            parties = [turn.get(Actor, party) for party in treaty.parties]
            with treaty_outcome(turn, fact, treaty, parties=parties, leavers=_known_leavers(treaty, leavers)):
                turn.remove(treaty)
        elif leavers:
            payments = tuple(each for each in treaty.payments if {each.payer, each.receiver} <= set(staying))
            with treaty_outcome(turn, facts.LEFT, treaty, leavers=leavers):
                turn.put(replace(treaty, parties=staying, payments=payments, leaving=(), breached_by=()))


def _known_leavers(treaty: Treaty, leavers: list[Actor]) -> list[Actor]:
    """Those who broke a treaty by order. A breach is told by itself, and only to those who could see it."""
    return [leaver for leaver in leavers if leaver.id in treaty.leaving]

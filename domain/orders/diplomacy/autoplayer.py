"""The autoplayer's diplomacy: it answers offers, and keeps its word."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from random import Random

from turnledger.domain.engine.view import View
from turnledger.domain.orders.autoplayer import random_orders
from turnledger.domain.orders.diplomacy.answers import Accept, Decline
from turnledger.domain.orders.diplomacy.breaches import peace_treaties, victims_of
from turnledger.domain.orders.diplomacy.exchange import net_debts
from turnledger.domain.orders.diplomacy.records import all_treaties
from turnledger.domain.schema.entities import Actor, replace
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.treaties import IN_FORCE, OFFERED, Treaty


def proposals(view: View, actor: Actor, random: Random) -> Iterable[Order]:
    """Answers to open offers, and then the rule set's own proposals, less any that would breach a peace."""
    treaties = all_treaties(view, parties=actor.id)
    if not treaties:
        return (view.rules.autoplay or random_orders)(view, actor, random)
    return _proposals_under_treaties(view, actor, random, treaties)


def _proposals_under_treaties(view: View, actor: Actor, random: Random, treaties: list[Treaty]) -> Iterator[Order]:
    offers = [treaty for treaty in treaties if treaty.status == OFFERED and actor.id not in treaty.accepted]
    answers = [(Accept if _costs_nothing(offer, actor) else Decline).about(offer) for offer in offers]
    yield from answers
    partners = {party for treaty in peace_treaties(view, actor.id, answers) for party in treaty.parties}
    for proposal in (view.rules.autoplay or random_orders)(view, _less_its_dues(view, actor, treaties), random):
        if partners.isdisjoint(victims_of(view, actor, proposal)):
            yield proposal


def _costs_nothing(offer: Treaty, actor: Actor) -> bool:
    """Whether an offer asks for nothing but peace. The autoplayer cannot weigh land, loans or promises."""
    gives = any(each.payer == actor.id for each in offer.payments) or any(c.giver == actor.id for c in offer.cessions)
    return not gives and not offer.promises


def _less_its_dues(view: View, actor: Actor, treaties: list[Treaty]) -> Actor:
    """The actor without the money that its treaties will take this turn and next, so that it plans on the rest."""
    due = [each for treaty in treaties if treaty.status == IN_FORCE for each in treaty.payments if each.each_turn]
    reserve = 2 * max(net_debts(due)[actor.id], Decimal(0))
    if not (reserve and view.rules.treasury):
        return actor
    held = getattr(actor, view.rules.treasury.field)
    return replace(actor, **{view.rules.treasury.field: held - type(held)(reserve)})

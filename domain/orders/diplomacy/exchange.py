"""Moves the money and entities that a treaty calls for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from turnledger.domain.amounts import amount
from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal
from turnledger.domain.ids import slug
from turnledger.domain.orders.diplomacy.records import treaty_outcome
from turnledger.domain.schema import diplomacy_facts as facts
from turnledger.domain.schema.entities import Actor, Entity, kind_name, replace
from turnledger.domain.schema.treaties import Cession, Handover, Payment, Treaty
from turnledger.domain.words import either


def net_debts(payments: Iterable[Payment]) -> dict[str, Decimal]:
    """What each actor pays, less what it receives."""
    debts = defaultdict[str, Decimal](Decimal)
    for payment in payments:
        debts[payment.payer] += payment.amount
        debts[payment.receiver] -= payment.amount
    return debts


def unable_to_pay(world: World, payments: Iterable[Payment]) -> list[str]:
    """The actors who lack the money for their part in some payments that are made together."""
    short = []
    for payer, debt in net_debts(payments).items():
        try:
            world.afford(world.get(Actor, payer), debt)
        except Illegal:
            short.append(payer)
    return short


def pay(turn: Turn, treaty: Treaty, payments: Iterable[Payment]) -> None:
    for payment in payments:
        assert turn.rules.treasury
        payer, receiver = turn.get(Actor, payment.payer), turn.get(Actor, payment.receiver)
        sum_, unit = amount(treaty=payment.amount), turn.rules.treasury.unit
        with treaty_outcome(turn, facts.PAID, treaty, payer, treaty.keepers(), sum=sum_, unit=unit, receiver=receiver):
            turn.charge(payer, sum_)
            turn.earn(receiver, sum_)


def cession_of(world: World, entity: Entity) -> Cession:
    for cession in world.rules.cessions:
        if isinstance(entity, cession.kind):
            return cession
    if not world.rules.cessions:
        raise Illegal("These rules have nothing that a treaty can cede. Put a promise in quotes instead.")
    kinds = [kind_name(cession.kind) for cession in world.rules.cessions]
    namesakes = [f'"{name}"' for name in world.names(*kinds) if slug(entity.name) in slug(name)]
    example = f", such as {either(namesakes[:3])}" if namesakes else ""
    raise Illegal(f"{entity.name} cannot be ceded. Only an entity of the kind {either(kinds)} can{example}.")


def check_handover(world: World, handover: Handover) -> None:
    """Raises `Illegal` unless the giver can hand the entity over now."""
    entity = world.get(Entity, handover.entity)
    cession = cession_of(world, entity)
    if getattr(entity, cession.owner) != handover.giver:
        raise Illegal(f"{world.state.name_of(handover.giver)} does not hold {entity.name}.")
    if cession.check:
        cession.check(world, entity)


def check_own_side(world: World, offer: Treaty, actor: Actor) -> None:
    """Raises `Illegal` if, as things stand, an actor could not do its part when an offer became a treaty."""
    if offer.payments:
        world.afford(actor, net_debts(offer.payments)[actor.id])
    for handover in offer.cessions:
        if handover.giver == actor.id:
            check_handover(world, handover)


def cede(turn: Turn, treaty: Treaty, handovers: Sequence[Handover]) -> None:
    """Hands entities over, or raises `Illegal`. The caller takes back whatever was done before that."""
    for handover in handovers:
        check_handover(turn, handover)
        entity, receiver = turn.get(Entity, handover.entity), turn.get(Actor, handover.receiver)
        cession = cession_of(turn, entity)
        new_owner: dict[str, Any] = {cession.owner: receiver.id}
        with treaty_outcome(turn, facts.CEDED, treaty, handover.giver, entity=entity, receiver=receiver):
            if cession.hand_over:
                cession.hand_over(turn, entity, receiver)
            else:
                turn.put(replace(entity, **new_owner))
        if cession.settle:
            cession.settle(turn, entity)

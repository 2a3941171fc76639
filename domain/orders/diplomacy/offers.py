"""The order that offers a treaty."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Annotated, Self

from turnledger.domain import limits
from turnledger.domain.audience import PUBLIC
from turnledger.domain.engine.creation import checked_name
from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal
from turnledger.domain.orders.diplomacy.exchange import cession_of, check_handover
from turnledger.domain.orders.diplomacy.records import name_key, named_treaties, new_id, treaty_outcome
from turnledger.domain.orders.diplomacy.terms import Clause, Terms, describe_terms, read_terms, spell_terms
from turnledger.domain.orders.syntax import spell_name
from turnledger.domain.schema import diplomacy_facts as facts
from turnledger.domain.schema.entities import Actor, Entity, replace
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.ruleset import Objection
from turnledger.domain.schema.shapes import ActorId, Mark
from turnledger.domain.schema.treaties import IN_FORCE, OFFERED, Handover, Payment, Treaty

OPEN_TURNS = 3
"""For how many turns after its own an offer can be accepted."""
_TOO_MANY = f"An actor has at most {limits.TREATIES_OFFERED} offers and treaties of its own making."


class Offer(Order, frozen=True, tag="offer_treaty"):
    """Offers a treaty, which the others may accept in the next three turns. Part its terms with semicolons:
    `peace`, `for N turns`, `secret`, `we|they pay AMOUNT [a turn]`, `we|they cede NAME`, or a promise in quotes.
    """

    syntax = "offer {name} to {actors}: {terms}"
    usage = "offer NAME to ACTOR...: TERM; TERM"
    actions = 0
    early = True
    repeatable = False
    name: Annotated[str, Mark.NAME]
    actors: tuple[ActorId, ...]
    terms: str = ""
    parsed: Terms = Terms()

    def refine(self, world: World) -> Self:
        parsed = read_terms(world, self.terms)
        return replace(self, name=checked_name(self.name), terms="", parsed=parsed)

    def spell(self, world: World) -> str:
        others = ", ".join(spell_name(world, each) for each in self.actors)
        return f"offer {self.name} to {others}: {spell_terms(self.parsed, lambda each: spell_name(world, each))}"

    def check(self, world: World, actor: Actor) -> None:
        if len({actor.id, *self.actors}) <= len(self.actors):
            raise Illegal(f"Name each other party once, and leave out {actor.name}.")
        if len(self.actors) >= limits.TREATY_PARTIES:
            raise Illegal(f"A treaty has at most {limits.TREATY_PARTIES} parties.")
        for each in self.actors:
            world.get(Actor, each)
        offer = self.as_treaty(world, actor)
        for handover in offer.cessions:
            check_handover(world, handover)
            entity = world.get(Entity, handover.entity)
            if not offer.secret and world.index.kinds[type(entity)].audience(entity) != PUBLIC:
                raise Illegal(f"Not everyone knows of {entity.name}, so a treaty that cedes it must be `secret`.")
        if len({handover.entity for handover in offer.cessions}) < len(offer.cessions):
            raise Illegal("That cedes the same thing twice.")
        own = [treaty for treaty in world.all(Treaty, parties=actor.id) if treaty.parties[0] == actor.id]
        for treaty in named_treaties(world, actor.id, self.name):
            if treaty.status == IN_FORCE and (treaty in own or set(treaty.parties) == set(offer.parties)):
                raise Illegal(f"“{treaty.name}” is in force. Give the new offer another name.")
        if sum(name_key(treaty.name) != name_key(self.name) for treaty in own) >= limits.TREATIES_OFFERED:
            raise Illegal(_TOO_MANY)

    def as_treaty(self, world: World, actor: Actor) -> Treaty:
        """The offer as an entity, still without an id."""
        terms, payments, cessions = self.parsed, [], []
        for clause in terms.clauses:
            for giver, receiver in self._sides(world, actor, clause):
                if clause.entity:
                    cessions.append(Handover(giver, receiver, clause.entity))
                elif clause.amount:
                    payments.append(Payment(giver, receiver, clause.amount, clause.each_turn))
        return Treaty(
            id="",
            name=self.name,
            parties=(actor.id, *self.actors),
            status="offered",
            peace=terms.peace,
            secret=terms.secret,
            payments=tuple(payments),
            cessions=tuple(cessions),
            promises=terms.promises,
            turns=terms.turns,
            first_turn=world.number,
            last_turn=world.number + OPEN_TURNS,
            accepted=(actor.id,),
        )

    def _sides(self, world: World, actor: Actor, clause: Clause) -> Iterator[tuple[str, str]]:
        """Who gives to whom. `we` give to each of the others, and each of `they` gives to us."""
        givers = [clause.giver] if clause.giver else list(self.actors) if clause.they else [actor.id]
        receivers = [clause.receiver] if clause.receiver else list(self.actors) if givers == [actor.id] else [actor.id]
        for each in (*givers, *receivers):
            if each != actor.id and each not in self.actors:
                raise Illegal(f"{world.state.name_of(each)} is not a party to this treaty.")
        if clause.entity:
            entity = world.get(Entity, clause.entity)
            owner = getattr(entity, cession_of(world, entity).owner)
            givers = [owner] if owner in givers else givers[:1]
            if len(receivers) > 1:
                raise Illegal(f"Say who receives {entity.name}, as in `we cede {entity.name} to NAME`.")
        if givers == receivers:
            raise Illegal(f"{world.state.name_of(givers[0])} cannot pay or cede to itself.")
        return (pair for pair in product(givers, receivers) if pair[0] != pair[1])

    def run(self, turn: Turn, actor: Actor) -> None:
        offer = self.as_treaty(turn, actor)
        renewed = False
        for earlier in named_treaties(turn, actor.id, self.name):
            own, same = earlier.parties[0] == actor.id, earlier.terms_digest() == offer.terms_digest()
            answered = set(earlier.parties) == set(offer.parties) and earlier.first_turn != turn.number
            if earlier.status != OFFERED:
                continue
            if own and same:
                renewed = True
                with treaty_outcome(turn, facts.RENEWED, earlier, actor, until=offer.last_turn):
                    turn.put(replace(earlier, last_turn=offer.last_turn))
            elif own or (answered and not same):
                with treaty_outcome(turn, facts.REPLACED, earlier, actor):
                    turn.remove(earlier)
        if not renewed:
            offer = replace(offer, id=new_id(turn, offer, "offer"))
            others, terms = [turn.get(Actor, each) for each in self.actors], describe_terms(turn, offer)
            with treaty_outcome(turn, facts.OFFERED, offer, actor, others=others, terms=terms, until=offer.last_turn):
                turn.create(offer)


def excess_offers(orders: Sequence[Order]) -> list[Objection]:
    """Objects to the offers in one turn's orders that are past the limit by themselves."""
    offers = [order for order in orders if isinstance(order, Offer)]
    return [(offer, Illegal(_TOO_MANY)) for offer in offers[limits.TREATIES_OFFERED :]]

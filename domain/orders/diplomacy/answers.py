"""The orders that act on an offer or a treaty: accept, decline, withdraw and break."""

from collections.abc import Iterator, Sequence
from typing import Annotated, ClassVar, Self

from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.view import View
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal, NotNow, did_you_mean
from turnledger.domain.orders.diplomacy.exchange import check_own_side
from turnledger.domain.orders.diplomacy.records import all_treaties, name_key, treaty_outcome
from turnledger.domain.orders.syntax import spell_name
from turnledger.domain.schema import diplomacy_facts as facts
from turnledger.domain.schema.entities import Actor, replace
from turnledger.domain.schema.forms import Order, form_name
from turnledger.domain.schema.ruleset import Objection
from turnledger.domain.schema.shapes import ActorId, Mark
from turnledger.domain.schema.treaties import IN_FORCE, OFFERED, Treaty
from turnledger.domain.schema.values import quoted
from turnledger.domain.words import either, listed


def _syntax(verb: str) -> tuple[str, ...]:
    return tuple(
        f"{verb} {treaty}{{name}}{actor}" for actor in (" from|with {actor}", "") for treaty in ("treaty ", "")
    )


class TreatyOrder(Order, frozen=True):
    """An order that names one of its writer's treaties or offers. Reading it fills in that one's id, as `treaty`."""

    actions = 0
    early = True
    repeatable = False
    slot_labels: ClassVar = {"name": "treaty", "actor": "other party"}
    none_found: ClassVar[str]
    name: Annotated[str, Mark.NAME]
    actor: ActorId | None = None
    treaty: str = ""

    @classmethod
    def applies_to(cls, treaty: Treaty, party: str) -> bool:
        """Whether a party may give this order about a treaty."""
        return treaty.status == OFFERED and treaty.parties[0] != party

    @classmethod
    def about(cls, treaty: Treaty) -> Self:
        return cls(treaty.name, treaty.parties[0], treaty.id)

    @classmethod
    def slot_choices(cls, world: World, actor: Actor) -> dict[str, list[str]]:
        return {"name": [each.name for each in all_treaties(world, parties=actor.id) if cls.applies_to(each, actor.id)]}

    def refine(self, world: World) -> Self:
        party = world.viewer if isinstance(world, View) else ""
        known = [treaty for treaty in all_treaties(world, parties=party) if self.applies_to(treaty, party)]
        found = [
            each for each in known if name_key(each.name) == name_key(self.name) and self.actor in (None, *each.parties)
        ]
        found = [treaty for treaty in found if treaty.parties[0] == self.actor] or found
        if not found:
            names = list(dict.fromkeys(treaty.name for treaty in known))
            near = did_you_mean(self.name, names)
            advice = near or (f" There is {listed([*map(quoted, names)])}." if names else "")
            source = f" from {world.state.name_of(self.actor)}" if self.actor else ""
            raise Illegal(self.none_found.format(name=quoted(self.name) + source) + advice, misspelt=bool(near))
        if len(found) > 1:
            ways = [f"`{self.about(treaty).spell(world)}`" for treaty in found]
            raise Illegal(f"{len(found)} go by the name {quoted(self.name)}. Write {either(ways)}.")
        return self.about(found[0])

    def spell(self, world: World) -> str:
        source = f" from {spell_name(world, self.actor)}" if self.actor else ""
        return f"{form_name(self).replace('_', ' ')} {self.name}{source}"

    def check(self, world: World, actor: Actor) -> None:
        treaty = world.find(Treaty, self.treaty)
        if treaty is None or actor.id not in treaty.parties or not self.applies_to(treaty, actor.id):
            raise Illegal(f"The offer of “{self.name}” is no longer open. If its terms have changed, answer them anew.")


class Accept(TreatyOrder, frozen=True, tag="accept_treaty"):
    """Accepts an offer. Once all its parties have, the treaty is in force from this turn, before any action."""

    syntax = _syntax("accept")
    usage = "accept [treaty] NAME [from ACTOR]"
    none_found = "No offer {name} is open to you. An offer can be answered once it has come in your report."
    terms_digest: str = ""
    """The terms that were accepted, so that neither a ruling nor a what-if can put others in their place."""

    @classmethod
    def about(cls, treaty: Treaty) -> Self:
        return cls(treaty.name, treaty.parties[0], treaty.id, treaty.terms_digest())

    def check(self, world: World, actor: Actor) -> None:
        super().check(world, actor)
        offer = world.get(Treaty, self.treaty)
        if offer.terms_digest() != self.terms_digest:
            raise Illegal(f"The terms of “{self.name}” have changed, so it must be accepted anew.")
        if isinstance(world, View):
            try:
                check_own_side(world, offer, actor)
            except Illegal as error:
                raise NotNow(str(error)) from None

    def run(self, turn: Turn, actor: Actor) -> None:
        offer = turn.get(Treaty, self.treaty)
        with treaty_outcome(turn, facts.ACCEPTED, offer, actor):
            turn.put(replace(offer, accepted=tuple(sorted({*offer.accepted, actor.id}))))


class Decline(TreatyOrder, frozen=True, tag="decline_treaty"):
    """Turns an offer down, which closes it for all its parties."""

    syntax = _syntax("decline")
    usage = "decline [treaty] NAME [from ACTOR]"
    none_found = Accept.none_found

    def run(self, turn: Turn, actor: Actor) -> None:
        offer = turn.get(Treaty, self.treaty)
        with treaty_outcome(turn, facts.DECLINED, offer, actor):
            turn.remove(offer)


class Withdraw(TreatyOrder, frozen=True, tag="withdraw_treaty"):
    """Takes back an offer of your own, before anyone can accept it this turn."""

    syntax = _syntax("withdraw")
    usage = "withdraw [treaty] NAME"
    none_found = "You have no open offer {name}."

    @classmethod
    def applies_to(cls, treaty: Treaty, party: str) -> bool:
        return treaty.status == OFFERED and treaty.parties[0] == party

    @classmethod
    def about(cls, treaty: Treaty) -> Self:
        return cls(treaty.name, None, treaty.id)

    def run(self, turn: Turn, actor: Actor) -> None:
        offer = turn.get(Treaty, self.treaty)
        with treaty_outcome(turn, facts.WITHDRAWN, offer, actor):
            turn.remove(offer)


class Break(TreatyOrder, frozen=True, tag="break_treaty"):
    """Leaves a treaty at the end of this turn. Until then it binds as before."""

    syntax = _syntax("break")
    usage = "break [treaty] NAME [from ACTOR]"
    none_found = "You are party to no treaty {name}."

    @classmethod
    def applies_to(cls, treaty: Treaty, party: str) -> bool:
        return treaty.status == IN_FORCE

    def check(self, world: World, actor: Actor) -> None:
        treaty = world.find(Treaty, self.treaty)
        if treaty is None or actor.id not in treaty.parties:
            raise Illegal(f"“{self.name}” no longer binds {actor.name}.")

    def run(self, turn: Turn, actor: Actor) -> None:
        treaty = turn.get(Treaty, self.treaty)
        with treaty_outcome(turn, facts.NOTICE_GIVEN, treaty, actor, to=actor.id):
            turn.put(replace(treaty, leaving=tuple(sorted({*treaty.leaving, actor.id}))))


def contradictions(orders: Sequence[Order]) -> Iterator[Objection]:
    """Objects to any order that says otherwise about a treaty than an earlier one."""
    first: dict[str, Order] = {}
    for order in orders:
        if isinstance(order, TreatyOrder) and type(first.setdefault(order.treaty, order)) is not type(order):
            yield order, Illegal(f'That contradicts the order "{first[order.treaty].typed}".')

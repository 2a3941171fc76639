"""The treaty, which is a kind of entity in every rule set, and what a rule set declares about cessions."""

from collections.abc import Callable, Collection
from decimal import Decimal
from hashlib import sha256
from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, Self

from msgspec import Struct

from turnledger.domain.audience import PUBLIC, among
from turnledger.domain.codec import canonical
from turnledger.domain.errors import Illegal
from turnledger.domain.schema.entities import Entity, replace
from turnledger.domain.schema.shapes import ActorId, Mark, Positive, Range, Ref
from turnledger.domain.schema.typevars import Ceded

if TYPE_CHECKING:
    from turnledger.domain.engine.turn import Turn
    from turnledger.domain.engine.world import World

OFFERED, IN_FORCE = "offered", "in force"


class Payment(Struct, frozen=True, order=True):
    """Money that a treaty moves: once, when it is made, or in each turn that it lasts."""

    payer: ActorId
    receiver: ActorId
    amount: Annotated[Decimal, Range(0)]
    each_turn: bool = False


class Handover(Struct, frozen=True, order=True):
    """An entity that changes hands when a treaty is made."""

    giver: ActorId
    receiver: ActorId
    entity: Annotated[str, Ref()]


class Treaty(Entity, frozen=True, kw_only=True, tag="treaty"):
    """A treaty in force, or the offer of one. Only its parties know of an offer or of a secret treaty."""

    parties: Annotated[tuple[ActorId, ...], Mark.PUBLIC]
    """The first of them made the offer."""
    status: Annotated[Literal["offered", "in force"], Mark.PUBLIC] = "in force"
    peace: Annotated[bool, Mark.PUBLIC] = False
    secret: Annotated[bool, Mark.PUBLIC] = False
    payments: Annotated[tuple[Payment, ...], Mark.PUBLIC] = ()
    cessions: Annotated[tuple[Handover, ...], Mark.PUBLIC] = ()
    promises: Annotated[tuple[str, ...], Mark.PUBLIC] = ()
    turns: Annotated[Positive | None, Mark.PUBLIC] = None
    """How long it was agreed to last."""
    first_turn: Annotated[int | None, Mark.PUBLIC] = None
    """The turn in which it was offered or, once it is in force, made."""
    last_turn: Annotated[int | None, Mark.PUBLIC] = None
    """It ends, or the offer lapses, when this turn closes."""
    accepted: Annotated[tuple[ActorId, ...], Mark.PUBLIC] = ()
    """For an offer: the parties that have agreed so far."""
    leaving: Annotated[tuple[ActorId, ...], Mark.GM_ONLY, Mark.SCRATCH] = ()
    """The parties that have ordered `break` this turn."""
    breached_by: Annotated[tuple[ActorId, ...], Mark.GM_ONLY, Mark.SCRATCH] = ()
    """The parties that have openly attacked a partner this turn."""

    recurs = True

    def keepers(self) -> str:
        return among(*self.parties)

    def witnesses(self) -> str:
        return self.keepers() if self.secret or self.status == OFFERED else PUBLIC

    @classmethod
    def tidy_id(cls, typed: str) -> str:
        """A typed id, with underscores for its hyphens.

        No other id has an underscore, so a name that is refused as taken cannot betray a secret treaty.
        """
        return typed.replace("-", "_")

    def fill_in(self, world: Any, given: Collection[str]) -> Self:
        if len(set(self.parties)) < max(len(self.parties), 2):
            raise Illegal(f"{self.name} needs two or more parties, each named once.")
        first = world.number + (not world.state.open) if self.first_turn is None else self.first_turn
        if self.status == OFFERED:
            return replace(self, first_turn=first, accepted=self.accepted or self.parties[:1])
        last = first + self.turns - 1 if self.turns and self.last_turn is None else self.last_turn
        return replace(self, first_turn=first, last_turn=last)

    def check(self, world: Any) -> None:
        for payment in self.payments:
            check_payment(world.rules, payment.amount)

    def terms_digest(self) -> str:
        """The same for two offers exactly when they bind the same parties to the same terms."""
        lists = (self.parties, self.payments, self.cessions, self.promises)
        terms = [self.peace, self.secret, self.turns, *(sorted(each) for each in lists)]
        return sha256(canonical(terms)).hexdigest()[:16]


def check_payment(rules: Any, amount: Decimal) -> None:
    """Raises `Illegal` unless a treaty under these rules can pay such a sum."""
    if not rules.treasury:
        raise Illegal("These rules have no money to pay. Put a promise in quotes instead.")
    if not amount or (rules.counts_whole_money and amount % 1):
        whole = "whole " if rules.counts_whole_money else ""
        raise Illegal(f"A payment is a {whole}number of {rules.treasury.unit}, and more than nothing.")


class Cession(Struct, Generic[Ceded], frozen=True):
    """Declares that a treaty may hand over entities of a kind, by changing the field that names their owner."""

    kind: type[Ceded]
    owner: str = "owner"
    check: Callable[["World", Ceded], None] | None = None
    """Takes the world and the entity, and raises `Illegal` if that one cannot be ceded."""
    hand_over: Callable[["Turn", Ceded, Any], None] | None = None
    """Takes the turn, the entity and its receiver, and makes the change where that is more than setting `owner`."""
    settle: Callable[["Turn", Ceded], None] | None = None
    """Takes the turn and the entity as it was before it changed hands, and records whatever else follows."""

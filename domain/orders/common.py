"""The orders that every rule set takes."""

from decimal import Decimal
from typing import Annotated, Any

from turnledger.domain.amounts import amount
from turnledger.domain.audience import among
from turnledger.domain.errors import Illegal
from turnledger.domain.schema import facts
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Estimate, Order
from turnledger.domain.schema.shapes import ActorId, Mark, Range

Money = Annotated[Decimal, Range(0), Mark.MONEY]
WholeMoney = Annotated[int, Range(1), Mark.MONEY]


class Action(Order, frozen=True, tag="action"):
    """Anything that the rules have no order for. It uses an action, and the GM decides what comes of it."""

    syntax = "action: {text}"
    text: str

    def run(self, turn: Any, actor: Actor) -> None:
        turn.ask(facts.ACTED, actor, text=self.text)


class Ask(Order, frozen=True, tag="ask"):
    """A private question for the GM."""

    syntax = "ask: {text}"
    actions = 0
    text: str

    def run(self, turn: Any, actor: Actor) -> None:
        turn.ask(facts.ASKED, actor, text=self.text)


class Give(Order, frozen=True, tag="give"):
    """Pays another actor before any action is taken. Only the two of them see it."""

    syntax = "give {amount} to {actor}[: {text}]"
    wordings = ("{amount} to {actor}",)
    actions = 0
    early = True
    amount: Money
    actor: ActorId
    text: str = ""

    def check(self, world: Any, actor: Actor) -> None:
        if self.actor == actor.id or not self.amount:
            raise Illegal("A gift is more than nothing, and goes to someone else.")
        world.get(Actor, self.actor)
        world.afford(actor, self.amount)

    def estimate(self, world: Any, actor: Actor) -> Estimate:
        return Estimate(self.amount)

    def run(self, turn: Any, actor: Actor) -> None:
        receiver, gift = turn.get(Actor, self.actor), amount(gift=self.amount)
        figures = {"sum": gift, "unit": turn.rules.treasury.unit, "receiver": receiver, "text": self.text}
        with turn.outcome(facts.GAVE, actor, to=among(actor.id, receiver.id), **figures):
            turn.pay(actor, gift)
            turn.earn(receiver, gift)


class GiveWhole(Give, frozen=True, tag="give"):
    __doc__ = Give.__doc__
    amount: WholeMoney  # type: ignore[assignment]

"""What a rule is handed: the world, its dice, its orders, and the means to record what happens."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from fractions import Fraction
from typing import TypeVar

from turnledger.domain import events as ev
from turnledger.domain.amounts import Amount
from turnledger.domain.dice import Purpose
from turnledger.domain.engine.agenda import Agenda
from turnledger.domain.engine.index import EntityIndex
from turnledger.domain.engine.recorder import Because, as_causes
from turnledger.domain.engine.roller import Roller
from turnledger.domain.engine.world import World
from turnledger.domain.engine.writable import WritableWorld
from turnledger.domain.errors import Illegal
from turnledger.domain.ids import slug
from turnledger.domain.schema import facts
from turnledger.domain.schema.entities import Actor, Entity
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.typevars import Options, Tables

T = TypeVar("T")


def check_order(world: World, order: Order) -> Actor:
    """Raises `Illegal` if an order cannot be carried out now. Returns its giver."""
    actor: Actor = world.get(world.rules.actor, order.giver)
    if world.rules.allow:
        world.rules.allow(world, actor, order)
    order.check(world, actor)
    return actor


class Turn(WritableWorld[Options, Tables]):
    """A world in which a rule may also roll dice and carry out orders. Every method of it is for rules to call.

    The kernel works through its parts: `index`, `recorder`, `roller` and `agenda`.
    Phases share nothing but the state, so whatever one leaves for the next goes in an entity's field.
    """

    def __init__(self, index: EntityIndex, events: list[ev.Event]) -> None:
        super().__init__(index, events)
        self.roller = Roller(self.state, self.recorder)
        self.agenda = Agenda()
        self.ruling: ev.Ruled | None = None
        """The ruling that is being applied, if any."""
        self.named_values: Mapping[str, tuple[int | Fraction, str]] = {}
        """Numbers that its formulas may name, such as a check's `total` and `margin`, each with its audience."""

    @property
    def phase(self) -> str:
        """The name of the phase that is running; empty during a setup or a ruling."""
        return self.recorder.phase

    def roll(
        self,
        purpose: Purpose,
        actor: Entity | str,
        /,
        *subjects: str,
        target: int | Amount | None = None,
        modifiers: Mapping[str, int] | None = None,
        count: int = 0,
        sides: int = 0,
    ) -> ev.Roll:
        """Rolls the dice with the id `TURN/ACTOR/PURPOSE/SUBJECT...`. `count` and `sides` override the purpose's."""
        who = actor if isinstance(actor, str) else actor.id
        roll_id = self.state.next_id("/".join((str(self.state.turn), who, purpose.name, *map(slug, subjects))))
        count, sides = count or purpose.count, sides or purpose.sides
        return self.roller.roll(roll_id, purpose, who, count, sides, target, modifiers)

    def pick(self, purpose: Purpose, actor: Entity | str, among: Sequence[T], /, *subjects: str) -> tuple[T, ev.Roll]:
        """Chooses at random, by a die with a side for each candidate."""
        assert among and purpose.plain
        roll = self.roll(purpose, actor, *subjects, sides=len(among))
        return among[roll.faces[0] - 1], roll

    def draw_lots(
        self, purpose: Purpose, actor: Entity | str, among: Sequence[T], /, *subjects: str
    ) -> tuple[T, ev.Roll | None]:
        """Like `pick`, but a lone candidate is chosen without a roll."""
        return self.pick(purpose, actor, among, *subjects) if len(among) > 1 else (among[0], None)

    def due(self, actor: Actor | None = None) -> list[Order]:
        """The orders for this phase that have not been taken up yet, as listed: an actor's, or everyone's."""
        if actor:
            return self.agenda.due([actor.id])
        return self.agenda.due(giver for giver in self.agenda.by_actor if giver in self._entities)

    def take_up(self, order: Order) -> bool:
        """Says that a phase checks and runs an order in its own way, so that the kernel does not.

        Returns False if the order is to be left alone, since its `if` does not hold or its `else` is not needed.
        """
        return self.agenda.take_up(order, runs=False)

    def carry_out(self, order: Order, *, run: bool = True) -> bool:
        """Checks an order and runs it, or records why it fails. Its rolls and outcomes cite it.

        With `run=False` it is only checked, for a phase that resolves many orders at once.
        """
        if not self.agenda.take_up(order, runs=run):
            return False
        recorder = self.recorder
        mark, outer = len(recorder.events), recorder.causes
        recorder.causes = {order.id: recorder.order_audience(order)}
        try:
            actor = check_order(self, order)
            if run:
                order.run(self, actor)
        except Illegal as error:
            if len(recorder.events) > mark:
                recorder.rewind(mark)
            self.fail(order, str(error))
            return False
        finally:
            recorder.causes = outer
        return True

    def fail(self, order: Order, reason: str, because: Because = None) -> None:
        """Records that an order failed, and why. Whatever it costs must not have been paid."""
        if not self.agenda.fail(order, reason, because):
            return
        figures = {"id": order.id, "order": order.typed, "reason": reason}
        cited = [order, *as_causes(because)]
        self.tell(facts.ORDER_FAILED, order.giver, because=cited, to=self.recorder.order_audience(order), **figures)

    def citing(self, order: Order) -> AbstractContextManager[None]:
        """Has every roll and outcome in a `with` block cite an order, in a phase that resolves many at once."""
        return self.recorder.citing({order.id: self.recorder.order_audience(order)})

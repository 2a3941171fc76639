"""What a rule is handed: the world, its dice, its orders, and the means to record what happens."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import chain, compress
from typing import Any, TypeVar

from msgspec import Struct

from turnledger.domain import dice
from turnledger.domain import events as ev
from turnledger.domain.amounts import Amount
from turnledger.domain.audience import GM, OWN, sees
from turnledger.domain.codec import as_stored
from turnledger.domain.engine.recorder import Because, Recorder, listed
from turnledger.domain.engine.world import Options, Tables
from turnledger.domain.errors import Illegal, Problem
from turnledger.domain.ids import slug
from turnledger.domain.schema import facts
from turnledger.domain.schema.entities import Actor, Entity
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.state import CAMPAIGN, State, apply
from turnledger.domain.table_dice import Throws, matches

T = TypeVar("T")


class Turn(Recorder[Options, Tables]):
    """Phases share nothing but the state, so whatever one leaves for the next goes in an entity's field."""

    def __init__(self, rules: RuleSet, state: State, events: list[ev.Event]) -> None:
        super().__init__(rules, state, events)
        self.beacon = ""
        self.throws: Throws | None = None
        self.agenda: dict[str, list[Order]] = {}
        """The orders of the phase that is running, by actor."""
        self.handled: set[str] = set()
        self.ruling: ev.Ruled | None = None
        self._keys: dict[str, bytes] = {}
        self._secret = ""

    def roll(
        self,
        purpose: dice.Purpose,
        actor: Entity | str,
        /,
        *subjects: str,
        target: int | Amount | None = None,
        modifiers: Mapping[str, int] | None = None,
        count: int = 0,
        sides: int = 0,
    ) -> ev.Roll:
        """Rolls `TURN/ACTOR/PURPOSE/SUBJECT...`. `count` and `sides` override the purpose's."""
        who = actor if isinstance(actor, str) else actor.id
        state = self.state
        roll_id = f"{state.turn}/{who}/{purpose.name}"
        for subject in subjects:
            roll_id = f"{roll_id}/{slug(subject)}"
        if roll_id in state.used:
            roll_id = state.next_id(roll_id)
        audience = who if purpose.seen == OWN else purpose.seen
        working = who if purpose.working == OWN else purpose.working
        sides = sides or purpose.sides
        faces, source = self.throw(roll_id, audience, sides, count or purpose.count)
        named = dict(compress(modifiers.items(), modifiers.values())) if modifiers else {}
        causes = self.causes
        if state.record[CAMPAIGN]["modifiers"] and not purpose.plain:
            causes = self._modify(roll_id, working, named)
        total = purpose.sign * dice.face_total(faces, 0, purpose.naturals) + sum(named.values())
        needed, terms = (target, None) if target is None or isinstance(target, int) else (target.whole, target)
        success = None if needed is None else total <= needed if purpose.under else total >= needed
        roll = ev.Roll(
            roll_id, self.phase, who, purpose.name, audience, sides, faces, total, named, working, needed, success,
            purpose.luck, source, self.beacon, terms, purpose.under, purpose.sign, purpose.naturals, causes=causes,
        )  # fmt: skip
        self.events.append(roll)
        apply(state, (roll,))
        return roll

    def pick(
        self, purpose: dice.Purpose, actor: Entity | str, among: Sequence[T], /, *subjects: str
    ) -> tuple[T, ev.Roll]:
        """Chooses at random, by a die with a side for each candidate."""
        assert among and purpose.plain
        roll = self.roll(purpose, actor, *subjects, sides=len(among))
        return among[roll.faces[0] - 1], roll

    def draw_lots(
        self, purpose: dice.Purpose, actor: Entity | str, among: Sequence[T], /, *subjects: str
    ) -> tuple[T, ev.Roll | None]:
        """Like `pick`, but a lone candidate is chosen without a roll."""
        return self.pick(purpose, actor, among, *subjects) if len(among) > 1 else (among[0], None)

    def throw(self, roll_id: str, audience: str, sides: int, count: int) -> tuple[list[int], str]:
        """The faces of a roll, and their source."""
        turn_dice = self.state.dice
        if not turn_dice.secret:
            raise Illegal("That takes a roll, and a setup makes none.")
        faces = turn_dice.table.get(roll_id) if turn_dice.table else None
        if faces and (len(faces) != count or max(faces) > sides):
            faces = None
        if self.throws and (line := self.throws.take(roll_id, sides, count)):
            if self.phase in turn_dice.beacons and line.faces != faces and not self.throws.overrule:
                problem = f"{roll_id} was rolled before an undo, and its dice stand. A what-if can change them."
                self.throws.problems.append(Problem(problem, line.where))
            faces = self.throws.bound[roll_id] = line.faces
        if faces:
            return faces, "table"
        if self._secret != turn_dice.secret:
            self._secret, self._keys = turn_dice.secret, {}
        key = self._keys.get(audience) or self._keys.setdefault(audience, dice.key_for(self._secret, audience))
        return dice.throw(key, roll_id, self.beacon, sides, count), "keyed"

    def _modify(self, roll_id: str, working: str, named: dict[str, int]) -> dict[str, str] | None:
        """Adds the GM's modifiers to a roll. One is named by its reason only to those who may read that."""
        causes = self.causes
        for _, modifier in sorted(self.state.campaign["modifiers"].items()):
            if matches(modifier["rolls"], roll_id):
                name = modifier["name"] if sees(working, modifier["named_to"]) else "ruling"
                named[name] = named.get(name, 0) + modifier["sum"]
                causes = (causes or {}) | modifier["causes"]
        return causes

    def ask(
        self, fact: facts.Fact, actor: Entity | str | None, /, *subjects: str, because: Because = None, **figures: Any
    ) -> None:
        """Records an outcome that leaves something to the GM. Its sentence is the question."""
        with self.outcome(fact, actor, because=because, **figures):
            outcome, waiting = self.current, self.state.campaign["questions"]
            base = "/".join((str(self.number), *filter(None, [outcome.actor]), slug(fact.kind), *map(slug, subjects)))
            key, repeat = base, 1
            while key in waiting:
                repeat += 1
                key = f"{base}#{repeat}"
            question = {"turn": self.number, "actor": outcome.actor, "kind": fact.kind, "audience": outcome.audience}
            shown = all(sees(outcome.actor, each) for each in (outcome.audience, *(outcome.private or {}).values()))
            self.keep("questions", key, question | {"shown": shown, "figures": as_stored(outcome.figures)}, GM)

    def due(self, actor: Actor | None = None) -> list[Order]:
        """The orders for this phase that have not been taken up yet, as listed: an actor's, or everyone's."""
        if actor:
            orders: Iterable[Order] = self.agenda.get(actor.id, ())
        else:
            orders = chain.from_iterable(each for giver, each in self.agenda.items() if giver in self._entities)
        handled = self.handled
        return [order for order in orders if order.id not in handled]

    def take_up(self, order: Order) -> None:
        """Says that a phase checks and runs an order in its own way, so that the kernel does not."""
        self.handled.add(order.id)

    def carry_out(self, order: Order, *, run: bool = True) -> bool:
        """Checks an order and runs it, or records why it fails. Its outcomes cite it by themselves.

        With `run=False` it is only checked, for a phase that resolves many orders at once.
        """
        self.handled.add(order.id)
        mark, outer = len(self.events), self.causes
        self.causes = {order.id: self.order_audience(order)}
        try:
            actor = self.get(self.rules.actor, order.giver)
            if self.rules.allow:
                self.rules.allow(self, actor, order)
            order.check(self, actor)
            if run:
                order.run(self, actor)
        except Illegal as error:
            if len(self.events) > mark:
                self.rewind(mark)
            self.fail(order, str(error))
            return False
        finally:
            self.causes = outer
        return True

    def fail(self, order: Order, reason: str, because: Because = None) -> None:
        """Records that an order failed, and why. Whatever it costs must not have been paid."""
        self.handled.add(order.id)
        figures = {"id": order.id, "order": order.typed, "reason": reason}
        cited = [order, *listed(because)]
        self.tell(facts.ORDER_FAILED, order.giver, because=cited, to=self.order_audience(order), **figures)

    def citing(self, order: Order) -> AbstractContextManager[None]:
        """Has every roll and outcome cite an order, in a phase that resolves many at once."""
        return _Citing(self, {order.id: self.order_audience(order)})


class _Citing(Struct):
    """A class, since `contextmanager` costs as much as a roll."""

    turn: Turn[Any, Any]
    causes: dict[str, str] | None

    def __enter__(self, *_: object) -> None:
        self.turn.causes, self.causes = self.causes, self.turn.causes

    __exit__ = __enter__

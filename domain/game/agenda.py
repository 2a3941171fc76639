"""The agenda of a running phase, which decides between the alternatives of `if` and `else` orders."""

from collections.abc import Iterable, Sequence
from itertools import chain

from turnledger.domain import events as ev
from turnledger.domain.engine.agenda import Agenda
from turnledger.domain.engine.recorder import Because, as_causes
from turnledger.domain.engine.turn import Turn, check_order
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal
from turnledger.domain.orders.conditions import evaluate_condition
from turnledger.domain.orders.diplomacy.breaches import peace_treaties, victims_of
from turnledger.domain.schema import facts
from turnledger.domain.schema.conditional import Conditional
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.treaties import Treaty


def _runs_itself(order: Order) -> bool:
    """Whether an order has a `run`. One without is collected by its phase, and resolved together with others."""
    return type(order).run is not Order.run


class LineChoice:
    """One `Conditional` line during a phase: its alternatives, and how far down them the turn has come."""

    def __init__(self, turn: Turn, line: Conditional) -> None:
        self.turn, self.line = turn, line
        self.options = turn.index.alternatives(line)
        self.decided_first = not all(_runs_itself(option) for option in self.options)
        """Whether it must be decided before the phase runs, so that the phase collects the right alternative."""
        self.passed_over: dict[int, bool] = {}
        """The alternatives that the phase came to too soon, each with whether it can simply be run later."""
        self.listed: set[int] = set()
        """The alternatives that have been among the orders due, and so were there for the phase to collect."""

    @property
    def position(self) -> int:
        return self.turn.state.choices.get(self.line.id, (0, False))[0]

    @property
    def current(self) -> Order | None:
        return self.options[self.position] if self.position < len(self.options) else None

    def position_of(self, order: Order) -> int:
        return next((place for place, option in enumerate(self.options) if option is order), self.position)

    def condition_holds(self) -> bool:
        """Tests the current alternative's condition, once, and moves on to the next if it does not hold."""
        turn, position, line = self.turn, self.position, self.line
        alternative, order = line.alternatives[position], self.options[position]
        if not (alternative.formula or alternative.words) or turn.state.choices.get(line.id) == (position, True):
            return True
        holds, why = evaluate_condition(View(turn, line.giver), alternative)
        if holds:
            turn.tell(facts.CONDITION_HELD, line.giver, because=order, order=order.typed, why=why)
            turn.recorder.emit(ev.AlternativeChosen(line.id, position, held=True))
        else:
            self.move_on(facts.CONDITION_FAILED, why, None)
        return holds

    def move_on(self, fact: facts.Fact, reason: str, because: Because) -> None:
        """Records why the current alternative does not run, and makes the next one current."""
        position, line = self.position, self.line
        order, later = self.options[position], self.options[position + 1 :]
        figures = {"id": line.id, "order": order.typed, "reason": reason, "instead": later[0].typed if later else ""}
        self.turn.tell(fact, line.giver, because=[order, *as_causes(because)], **figures)
        self.turn.recorder.emit(ev.AlternativeChosen(line.id, position + 1))


class PhaseAgenda(Agenda):
    """Lets a rule act on an alternative only while it is the current one of its line, and its condition holds.

    It also notes whom each order is aimed at, before the order can change who owns what.
    """

    def __init__(self, turn: Turn, orders: Sequence[Order]) -> None:
        self.turn = turn
        self.choices: dict[str, LineChoice] = {}
        self.victims: dict[str, list[str]] = {}
        if Conditional in map(type, orders):
            self.choices = {order.id: LineChoice(turn, order) for order in orders if isinstance(order, Conditional)}
            options = (self.choices[order.id].options if order.id in self.choices else [order] for order in orders)
            orders = [option for each in options for option in each if option.when == turn.phase]
        super().__init__(orders)
        # The index stays up to date, as it must: a treaty can be made in the phase in which it is breached.
        can_be_breached = turn.rules.hostile and Treaty in turn.index.kinds
        self._parties = turn.index.index_field(Treaty, "parties") if can_be_breached else {}
        self.watched = self.by_actor if self.choices else self._parties

    def due(self, actor_ids: Iterable[str]) -> list[Order]:
        orders = super().due(actor_ids)
        if not self.choices:
            return orders
        return [order for order in orders if order.id not in self.choices or self._may_yet_run(order)]

    def _may_yet_run(self, order: Order) -> bool:
        choice = self.choices[order.id]
        if not choice.decided_first:
            return choice.position_of(order) >= choice.position
        if order is choice.current:
            choice.listed.add(choice.position)
        return order is choice.current

    def decide_collected_orders(self) -> None:
        """Decides the lines whose alternatives a phase will collect. Conditions come first, as checks may read them."""
        choices = [choice for choice in self.choices.values() if choice.decided_first and self._is_undecided(choice)]
        for choice in choices:
            while choice.current and not choice.condition_holds():
                pass
        for choice in choices:
            self._try_ahead(choice, len(choice.options) - 1)
            if choice.current:
                choice.condition_holds()

    def _is_undecided(self, choice: LineChoice) -> bool:
        return choice.current is not None and choice.current.when not in self.turn.state.done

    def _try_ahead(self, choice: LineChoice, stop: int) -> None:
        """Moves past the alternatives before position `stop` that could not run if they were due now."""
        turn = self.turn
        while choice.position < stop:
            order = choice.options[choice.position]
            if not choice.condition_holds():
                continue
            try:
                check_order(turn, order)
                return
            except Illegal as error:
                choice.move_on(facts.FELL_BACK, str(error), None)

    def permits(self, order: Order, runs: bool) -> bool:
        if order.id in self.choices and not self._is_chosen(self.choices[order.id], order, runs):
            return False
        turn = self.turn
        if order.giver in self._parties and order.id not in self.succeeding and peace_treaties(turn, order.giver):
            self.victims[order.id] = victims_of(turn, turn.get(Actor, order.giver), order)
        return True

    def _is_chosen(self, choice: LineChoice, order: Order, runs: bool) -> bool:
        wanted, current = choice.position_of(order), choice.current
        # If the phase comes to a fallback first, a gift or a letter can wait, and anything else is now or never.
        can_wait = current and order.early and current.when == order.when
        if wanted > choice.position and not can_wait and order.id not in self.handled and self._is_undecided(choice):
            self._try_ahead(choice, wanted)
        if wanted > choice.position:
            choice.passed_over[wanted] = runs
        if wanted != choice.position:
            return False
        if choice.condition_holds():
            return True
        self._catch_up(choice)
        return False

    def fail(self, order: Order, reason: str, because: Because) -> bool:
        choice = self.choices.get(order.id)
        if choice is None or choice.position >= len(choice.options) - 1:
            return super().fail(order, reason, because)
        self.handled.discard(order.id)
        self.succeeding.pop(order.id, None)
        choice.move_on(facts.FELL_BACK, reason, because)
        self._catch_up(choice)
        return False

    def _catch_up(self, choice: LineChoice) -> None:
        """Deals with an alternative that has become current after its time."""
        order = choice.current
        if order and choice.passed_over.get(choice.position):
            self.turn.carry_out(order)
        elif order and order.when in self.turn.state.done:
            self.turn.fail(order, f"The {order.when} phase, in which it would have run, was over by then.")

    def finish(self) -> None:
        """Carries out the orders that the rule set has not taken up, so that none is dropped."""
        for order in chain(*self.by_actor.values()):
            if order.id in self.handled:
                continue
            choice = self.choices.get(order.id)
            if choice and order is choice.current and self._was_missed(choice):
                self.turn.fail(order, "By the time that it was needed, its place in the turn had passed.")
            else:
                self.turn.carry_out(order)

    def _was_missed(self, choice: LineChoice) -> bool:
        position = choice.position
        return position in choice.passed_over or not (
            position in choice.listed or _runs_itself(choice.options[position])
        )

    def attacks(self) -> list[tuple[Order, list[str]]]:
        """The orders that ran against others, of actors who are bound by a peace, each with its victims."""
        return [(order, self.victims[key]) for key, order in self.succeeding.items() if self.victims.get(key)]

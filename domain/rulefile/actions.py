"""Compiles a rule file's `[actions]` to orders."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from turnledger.domain import limits
from turnledger.domain.amounts import Amount, tidy
from turnledger.domain.audience import GM, sees
from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.view import View
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal, NotNow
from turnledger.domain.formulas.chance import chance_of_outline
from turnledger.domain.formulas.errors import FormulaError, HiddenError, SyntaxNode
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.terms import CompiledTerm, NoOutline, exact, outline_of
from turnledger.domain.formulas.types import CHECK, NUMBER
from turnledger.domain.ids import field_name
from turnledger.domain.rulefile.changes import as_subtraction, change_number
from turnledger.domain.rulefile.computed import fitted
from turnledger.domain.rulefile.document import Section
from turnledger.domain.rulefile.effects import EffectCompiler, in_order
from turnledger.domain.rulefile.program import Effect, Program
from turnledger.domain.rulefile.rules import BODY_KEYS, RULE_KEYS, compile_body, read_rule, run_rule
from turnledger.domain.rulefile.runner import Runner
from turnledger.domain.rulefile.slots import WORDING_KEYS, Wording, slots_in
from turnledger.domain.schema import facts
from turnledger.domain.schema.entities import Actor, Entity, Field
from turnledger.domain.schema.forms import Estimate, Order
from turnledger.domain.schema.ruleset import Objection
from turnledger.domain.schema.values import unknown
from turnledger.domain.words import counted

WORK = "work"
"""Where the campaign's record keeps the actions that take several turns and are under way."""
_ACTION_KEYS = (*WORDING_KEYS, "wordings", "step", "uses", "limit", "per", "cost", "turns", "start", "hostile")


class DeclaredAction:
    """An action of a rule file. `form` makes its order class, once the phase of its step is known."""

    def __init__(self, program: Program, name: str, section: Section) -> None:
        section.expect("an action", (*RULE_KEYS, *_ACTION_KEYS))
        self.program, self.name, self.section = program, name, section
        self.wording = wording = Wording(program, name, section, program.scope_of(program.library.actor))
        scope = wording.scope
        program.ordered.update(slot.variable.type.element.name for slot in wording.slots.values())
        wording.compile_needs(scope)
        self.rule = read_rule(program, "actions", name, section, scope)
        self.step, self.per = field_name(section.get("step", str, "")), field_name(section.get("per", str, ""))
        self.limit = section.whole("limit", int(bool(self.per)), 1)
        if self.per and self.per not in wording.slots and self.per not in program.mistakes.broken:
            section.report("per", unknown("slot", self.per, wording.slots))
        self.costs = list(self._costs(section.section("cost")))
        self.turns = program.formula(section, "turns", scope, NUMBER)
        self.hostile = program.formula(section, "hostile", scope, None)
        if self.hostile and self.hostile.type.element.sort != "entity":
            problem = "hostile names whom the action is aimed at: a player, or a thing with an owner."
            section.report("hostile", problem)
        if "start" in section and "turns" not in section:
            section.report("start", "Only an action that takes turns has a start. Put this under do.")
        self.start = EffectCompiler(program, self.rule).lines(scope, section.lines("start"))
        self.body = compile_body(program, self.rule, scope, section)
        self.is_left_to_gm = not any(key in section for key in BODY_KEYS)
        self.at_once = in_order([self._pay, self.body]) if self.costs else self.body
        self.check_term: CompiledTerm | None = None
        if source := section.formula("check"):
            with suppress(FormulaError):
                self.check_term = scope.compile(scope.parse(source))

    def _costs(self, section: Section) -> Iterator[tuple[Field, CompiledTerm, SyntaxNode]]:
        library, scope = self.program.library, self.wording.scope
        fields = library.kinds[library.actor].fields
        numbers = [name for name, each in fields.items() if each.shape.is_number]
        for name in section:
            with section.reading(name):
                if name not in self.program.mistakes.broken and (source := section.formula(name)):
                    if name not in numbers or fields[name].origin == "computed":
                        raise unknown(f"kept number of a {library.actor}", name, numbers)
                    yield fields[name], self.program.compile(scope, source, NUMBER), scope.parse(source)

    def form(self, phase: str) -> type[Order]:
        section, wordings = self.section, tuple(self.section.words("wordings"))
        for loose in wordings:
            with section.reading("wordings"):
                for slot, _ in slots_in(f"to {loose}"):
                    if slot not in self.wording.slots:
                        raise unknown("slot", slot, self.wording.slots)
        namespace = {
            "__doc__": section.prose() or ("Left to the GM." if self.is_left_to_gm else ""),
            "wordings": wordings,
            "lasts": bool(self.turns),
            "phase": phase,
            "actions": section.whole("uses", 1, 0, limits.ORDERS_PER_ACTOR),
            "once": self.limit == 1 and not self.per,
            "check": lambda order, world, actor: self.check(order, world, actor),
            "run": lambda order, turn, actor: self.run(order, turn, actor),
            "estimate": lambda order, world, actor: self.estimate(order, world, actor),
            "candidates": staticmethod(self.candidates),
        }
        self.order_class = self.wording.form_class(Order, self.name, namespace)
        return self.order_class

    def _frame(self, order: Order, world: World, actor: Actor) -> Frame:
        return self.wording.frame(world, order, self.rule.me, actor.id)

    def check(self, order: Order, world: World, actor: Actor) -> None:
        frame = self._frame(order, world, actor)
        try:
            self.wording.check(frame, actor.id)
            for field, term, _ in self.costs:
                self._afford(frame, actor, field, term)
        except HiddenError:
            pass
        except FormulaError as error:
            if isinstance(world, View):
                raise NotNow(f"That cannot be worked out as things stand. {error.message}") from None
            raise self.program.failure(error, self.rule.id, actor.name) from None

    def _afford(self, frame: Frame, actor: Actor, field: Field, term: CompiledTerm) -> None:
        if field.seen == GM and frame.viewer != GM:
            return
        (price, audience), name = frame.measure(term.run), field.name
        price = price if type(price) is int else fitted(Amount(price, ()), field.shape).value
        held = exact(getattr(actor, name) if field.origin == "kept" else frame.world.state.record[actor.id].get(name))
        if price > max(held, 0):
            if field.seen == GM or not sees(actor.id, audience):
                raise NotNow(f"{actor.name} cannot afford that.")
            unit = name.replace("_", " ")
            raise NotNow(f"That costs {tidy(price):,f} {unit}, and {actor.name} has {tidy(held):,f}.")

    def _pay(self, runner: Runner) -> None:
        prices = [(field, node, *runner.measure(term.explain)) for field, term, node in self.costs]
        for field, node, price, audience in prices:
            if (step := as_subtraction(price, field.shape)).value < 0:
                actor = runner.turn.index.entities[runner.actor]
                change_number(runner, runner.turn.index.kinds[type(actor)], actor, field, None, step, audience, node)

    def run(self, order: Order, turn: Turn, actor: Actor) -> None:
        effect: Effect = (lambda runner: self._begin(runner, order)) if self.turns else self.at_once
        self._run_effect(effect, turn, actor.id, order)
        if self.is_left_to_gm and not self.turns:
            turn.ask(facts.ACTED, actor.id, text=order.typed)

    def _run_effect(self, effect: Effect, turn: Turn, actor: str, order: Order) -> None:
        values, subjects = self.wording.values(order), self.wording.subjects(order)
        run_rule(Runner(self.program, self.rule, turn, actor, values, subjects), effect)

    def _begin(self, runner: Runner, order: Order) -> None:
        """Pays for an action that takes several turns, runs its `start`, and notes it as under way."""
        assert self.turns
        turn, turns = runner.turn, max(1, self.turns.run(runner) // 1)
        self._pay(runner)
        self.start(runner)
        runner.finish()
        work: dict[str, Any] = {
            "action": self.name,
            "actor": runner.actor,
            "args": order.bare().args(),
            "order": order.typed,
            "last_turn": turn.number + turns - 1,
            "causes": turn.recorder.causes or {},
        }
        place = 1 + max(map(int, turn.state.campaign.get(WORK, ())), default=0)
        with turn.outcome(facts.WORK_BEGUN, runner.actor, order=order.typed, turns=turns):
            turn.recorder.set_campaign_key(WORK, str(place), work, GM)

    def finish_work(self, turn: Turn, place: str, work: Mapping[str, Any]) -> None:
        """Runs the rest of an action whose last turn has come. It comes to nothing if what it names has gone."""
        order, actor = msgspec.convert(work["args"], self.order_class), work["actor"]
        named = [getattr(order, name) for name in self.wording.slots_of_sort("entity")]
        possible = all(turn.find(Entity, each) for each in (actor, *filter(None, named)))
        with turn.recorder.citing(work["causes"]):
            with turn.outcome(facts.WORK_DONE if possible else facts.WORK_LOST, actor, order=work["order"]):
                turn.recorder.set_campaign_key(WORK, place, None, GM)
            if possible:
                self._run_effect(self.body, turn, actor, order)
                if self.is_left_to_gm:
                    turn.ask(facts.ACTED, actor, text=work["order"])

    def estimate(self, order: Order, view: World, actor: Actor) -> Estimate:
        frame, treasury, cost, chance = self._frame(order, view, actor), view.rules.treasury, None, None
        with suppress(FormulaError):
            for field, term, _ in self.costs:
                if treasury and field.name == treasury.field:
                    cost = fitted(term.explain(frame), field.shape)
        if self.check_term and self.check_term.type is CHECK:
            with suppress(FormulaError, NoOutline):
                chance = chance_of_outline(outline_of(self.check_term, frame))
        return Estimate(cost, chance)

    def candidates(self, view: World, actor: Actor, slot: str, chosen: Mapping[str, Any]) -> Sequence[Any] | None:
        slots = self.wording.slots
        if (term := slots[slot].choices) is None or self.rule.me is None:
            return None
        frame = Frame(view)
        frame.values = {each.variable.slot: chosen.get(name) for name, each in slots.items()}
        frame.values[self.rule.me.slot] = actor.id
        try:
            return list(term.run(frame))
        except (FormulaError, TypeError):
            return None  # The list depends on something hidden, or on a slot that was left out.

    def victims(self, world: World, actor: Actor, order: Order) -> list[str]:
        if self.hostile is None:
            return []
        try:
            found = self.hostile.run(self._frame(order, world, actor))
        except FormulaError:
            return []
        entities = filter(None, (world.find(Entity, each) for each in (found if self.hostile.type.item else [found])))
        return [keeper for entity in entities for keeper in entity.keepers().split(",") if keeper != GM]


def vet_limits(actions: Mapping[type, DeclaredAction], actor: Actor, orders: Sequence[Order]) -> Iterator[Objection]:
    given: Counter[tuple[str, Any]] = Counter()
    for order in orders:
        action = actions.get(type(order))
        if action and action.limit and not order.once:
            key = action.name, getattr(order, action.per) if action.per else None
            given[key] += 1
            if given[key] > action.limit:
                each = f" for each {action.per.replace('_', ' ')}" if action.per else ""
                yield order, Illegal(f"{actor.name} may give {counted(action.limit, 'such order')} a turn{each}.")

"""The functions of a `RuleSet` that follow from a rule file's declarations."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from random import Random
from typing import Any

from msgspec.structs import replace

from turnledger.domain.engine.view import View
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal
from turnledger.domain.formulas.errors import HiddenError
from turnledger.domain.formulas.terms import CompiledTerm, Reads, Variable
from turnledger.domain.formulas.types import NUMBER, TRUTH
from turnledger.domain.orders.autoplayer import random_orders
from turnledger.domain.rulefile import display, steps
from turnledger.domain.rulefile.actions import DeclaredAction, vet_limits
from turnledger.domain.rulefile.program import Program, rule_frame
from turnledger.domain.schema.entities import Actor, Entity
from turnledger.domain.schema.forms import Order, form_name
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.treaties import Cession


def allowance_of(program: Program) -> Callable[[View, Actor], int] | None:
    """The function that gives a player's number of actions, if the file has an `allowance`."""
    scope = program.scope_of(program.library.actor)
    term = program.formula(program.top, "allowance", scope, NUMBER)
    if term is None:
        return None
    if term.constant:
        return lambda view, actor: int(term.run(None))  # type: ignore[arg-type]
    if term.reads & Reads.OTHERS:
        problem = "A player must be able to work out the allowance. To show it anyway, write reveal(...)."
        program.top.report("allowance", problem)

    def allowance(view: View, actor: Actor) -> int:
        with program.blaming("allowance", actor.name):
            return max(0, int(term.run(rule_frame(view.whole, scope.me, actor.id)) // 1))

    return allowance


def cessions_of(program: Program) -> Iterator[Cession]:
    """What a treaty may hand over: the entities of each kind for which its `cedable` holds."""
    for kind in program.kinds.values():
        source, scope = kind.section.formula("cedable"), program.scope_of(kind.name)
        if source is None or source.text == "no":
            continue
        with kind.section.reading("cedable"):
            if "owner" not in kind.keepers:
                raise Illegal("Only a kind that has an owner can be ceded.")
            check = partial(_check_cedable, scope.me, program.compile(scope, source, TRUTH))
            yield Cession(program.library.kinds[kind.name].cls, check=check)


def _check_cedable(me: Variable | None, condition: CompiledTerm, world: World, entity: Entity) -> None:
    with suppress(HiddenError):
        if not condition.run(rule_frame(world, me, entity.id)):
            raise Illegal(f"{entity.name} cannot be ceded.")


def with_hooks(program: Program, rules: RuleSet, actions: dict[type[Order], DeclaredAction]) -> RuleSet:
    """The rules with the file's hooks. Each does what that of the extended rules does, and then the file's part."""
    base, own_forms = rules, [form for form in rules.orders if form in actions]

    def vet(view: View, actor: Actor, orders: Sequence[Order]) -> Iterable[Any]:
        return chain(base.vet(view, actor, orders) if base.vet else (), vet_limits(actions, actor, orders))

    def hostile(world: Any, actor: Actor, order: Order) -> Iterable[str | None]:
        if type(order) in actions:
            return actions[type(order)].victims(world, actor, order)
        return base.hostile(world, actor, order) if base.hostile else ()

    def schedule(view: View, actor: Actor, orders: Sequence[Order]) -> list[str]:
        assert base.schedule
        phases = zip(orders, base.schedule(view, actor, orders), strict=True)
        return [order.phase if type(order) in actions and order.phase else phase for order, phase in phases]

    def tidy(turn: Any) -> None:
        steps.settle_all(program, turn)
        if base.tidy:
            base.tidy(turn)

    def autoplay(view: View, actor: Actor, random: Random) -> Iterator[Order]:
        assert base.autoplay
        if random.random() < 1 / 3:
            yield from islice(random_orders(view, actor, random, own_forms), 1)
        yield from (wish for wish in base.autoplay(view, actor, random) if form_name(wish) not in base.switched_off)

    def sheets(view: View) -> Iterable[Any]:
        return chain(base.sheets(view) if base.sheets else (), display.sheets(program, view))

    return replace(
        rules,
        vet=vet if any(action.limit > 1 or action.per for action in actions.values()) else base.vet,
        hostile=hostile if any(action.hostile for action in actions.values()) else base.hostile,
        schedule=schedule if base.schedule else None,
        tidy=tidy if program.bounds or program.thresholds else base.tidy,
        autoplay=autoplay if base.autoplay else None,
        sheets=sheets,
    )

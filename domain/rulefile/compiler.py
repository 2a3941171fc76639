"""Puts a rule file's parts together as a `RuleSet`."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from random import Random
from typing import Any

import msgspec
from msgspec.structs import replace

from turnledger.domain import limits
from turnledger.domain.audience import GM, OWN, PUBLIC
from turnledger.domain.codec import canonical
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal, Refusal
from turnledger.domain.events import RuleSource
from turnledger.domain.formulas.errors import HiddenError
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.terms import OTHER_FIELD, OTHER_HIDDEN_ENTITY
from turnledger.domain.formulas.types import NUMBER, TRUTH
from turnledger.domain.ids import field_name, slug
from turnledger.domain.orders.autoplayer import plain_wishes
from turnledger.domain.orders.forms import order_forms
from turnledger.domain.orders.syntax import usages
from turnledger.domain.registry import rule_set
from turnledger.domain.rulefile import book, computed, display, steps
from turnledger.domain.rulefile.actions import DeclaredAction, compile_ruling, vet_limits
from turnledger.domain.rulefile.declarations import declare
from turnledger.domain.rulefile.document import Section
from turnledger.domain.rulefile.effects import EffectCompiler
from turnledger.domain.rulefile.program import Program, Rule, work_limit
from turnledger.domain.rulefile.reading import parse
from turnledger.domain.rulings.common import ruling_forms
from turnledger.domain.schema.entities import Actor, Kind, kind_name
from turnledger.domain.schema.facts import Fact, Weight
from turnledger.domain.schema.forms import Order, form_name
from turnledger.domain.schema.ruleset import BaseOptions, RuleFile, RuleSet, Treasury
from turnledger.domain.schema.shapes import Mark
from turnledger.domain.schema.treaties import Cession
from turnledger.domain.schema.values import unknown

_TOP_KEYS = (
    *("name", "about", "extends", "without", "player", "seen", "secret", "allowance", "money", "standings"),
    *("calendar", "numbers", "tables", "kinds", "formulas", "procedures", "actions", "steps", "thresholds"),
    *("rulings", "starter"),
)
_STANDINGS = 4


def compile_rules(source: RuleSource) -> RuleSet:
    """Raises a `Refusal` with all the file's mistakes. The same source gives the same classes within a process."""
    rules = _compile(canonical(replace(source, retired={})))
    assert rules.file
    earlier = {kind: Fact(kind, rule, says, Weight(weight)) for kind, (rule, says, weight) in source.retired.items()}
    return (
        replace(rules, facts={**earlier, **rules.facts}, file=replace(rules.file, source=source)) if earlier else rules
    )


@lru_cache(maxsize=16)
def _compile(encoded: bytes) -> RuleSet:
    source = msgspec.json.decode(encoded, type=RuleSource)
    top = parse(source.file, source.text, source.extended)
    top.expect("a rule file", _TOP_KEYS)
    declared = declare(top, source.sheets, _base(top, source))
    program, base = declared.program, declared.program.base
    for kind in program.kinds.values():
        computed.declare_computed(program, kind)
    formulas = [formula for kind in program.kinds.values() for formula in computed.recorded_formulas(program, kind)]
    for kind in program.kinds.values():
        computed.compile_starts_and_bounds(program, kind)
    for name, section in top.sections("thresholds", limits.RULE_STEPS_DECLARED).items():
        steps.read_threshold(program, name, section)
    actions = [DeclaredAction(program, *pair) for pair in top.sections("actions", limits.RULE_ACTIONS).items()]
    stages = steps.read_stages(program, top.sections("steps", limits.RULE_STEPS_DECLARED), actions)
    phases, action_phase = steps.phases_of(program, stages, actions)
    phase_of = {action.name: stage.name for stage in stages for step in stage.steps for action in step.actions}
    forms = {action.form(phase_of.get(action.name, slug(action.step))): action for action in actions}
    rulings = [compile_ruling(program, *pair) for pair in top.sections("rulings", limits.RULE_ACTIONS).items()]
    own_kinds = [kind.cls for name, kind in program.library.kinds.items() if name in program.kinds]
    rules: RuleSet = base or RuleSet(
        name="house-rules",
        summary="",
        actor=program.library.kinds[program.library.actor].cls,
        entities=(),
        options=BaseOptions,
        tables=declared.tables,
        phases=phases,
        action_phase=action_phase,
        orders=(),
        facts={},
        purposes=(),
        standings=(),
    )
    _check_names(top, rules)
    rules = replace(
        rules,
        name=slug(top.get("name", str, ""))
        or (base.name if base else slug(source.file.removesuffix(".toml")) or rules.name),
        summary=top.prose() or rules.summary,
        entities=tuple(dict.fromkeys([*rules.entities, *own_kinds])),
        tables=declared.tables,
        phases=phases,
        action_phase=action_phase,
        orders=(*rules.orders, *forms),
        formulas=[*rules.formulas, *formulas],
        rulings=(*rules.rulings, *rulings),
        date=display.read_calendar(top.section("calendar")) if "calendar" in top else rules.date,
        actions=_allowance(program) or rules.actions,
        cessions=(*rules.cessions, *_cessions(program)),
        picture=rules.picture or display.map_of(program),
    )
    rules = _with_figures(top, _with_hooks(program, _without(top, rules), forms), declared.added_fields)
    _check_unused(program)
    top.mistakes.refuse_if_any()
    for name in program.created - program.ordered - {program.library.actor}:
        if not base or program.library.kinds[name].cls not in base.entities:
            program.library.kinds[name].cls.recurs = True  # No order can name one, so its id may be used again.
    program.library.free_slot = next(program.root.shared.slots)
    starter = top.get("starter", dict, {})
    return replace(
        rules,
        facts={**rules.facts, **program.facts},
        purposes=[*rules.purposes, *program.purposes.values()],
        statements={**rules.statements, **book.statements(program)},
        articles=list(book.articles(program, declared.secret)),
        file=RuleFile(
            source=source,
            extends=base.name if base else "",
            library=program.library,
            added_fields=declared.added_fields,
            starter=starter,
        ),
    )


def _base(top: Section, source: RuleSource) -> RuleSet | None:
    """The Python rule set that the file extends. The text of an extended rule file has been merged in already."""
    name = top.get("extends", str, "")
    if not name or source.extended:
        return None
    try:
        base = rule_set(name)
        if base.file is None:
            return base
        top.complain("extends", f"The text of {name} did not come with this rule file.")
    except Refusal as refusal:
        top.complain("extends", f"{refusal.problems[0].message} {refusal.hint}")
    top.mistakes.refuse_if_any()
    return None


def _check_names(top: Section, base: RuleSet) -> None:
    """An action or ruling may take the name of a newer common one, which gives way, but of no other."""
    taken = {
        "actions": {*map(form_name, base.orders), "give", "action", "ask", "if_else"},
        "rulings": set(ruling_forms(base)) - {"field", "news"} | {"transfer"},
    }
    for group, names in taken.items():
        for name in set(top.section(group)) & names:
            top.section(group).complain(
                name, f'The name "{name}" is taken by one of the {group} that the game has already.'
            )


def _without(top: Section, rules: RuleSet) -> RuleSet:
    """An order is switched off by its stored name, or by the words with which it starts."""
    forms, off = order_forms(replace(rules, treasury=Treasury("name", ""))), set()
    openings = {
        name: [slug(re.sub(r"\|\S+", "", re.split(r"[\[{:]", each)[0])) for each in usages(form, rules.tables())]
        for name, form in forms.items()
        if "without" in top and name not in top.section("actions")
    }
    for typed in top.words("without"):
        key = slug(typed)
        named = [name for name in forms if slug(name) == key]
        named = named or [name for name, each in openings.items() if any(f"{w}-".startswith(f"{key}-") for w in each)]
        if not named:
            top.complain("without", str(unknown("order", typed, forms)))
        off.update(named)
    orders = tuple(form for form in rules.orders if form_name(form) not in off)
    return replace(rules, orders=orders, switched_off=frozenset(off))


def _allowance(program: Program) -> Callable[[View[Any, Any], Actor], int] | None:
    source, scope = program.top.formula("allowance"), program.scope_of(program.library.actor)
    if source is None or scope.me is None:
        return None
    with program.top.reading("allowance"):
        slot, term = scope.me.slot, program.compile(scope, source, NUMBER)
        if term.constant:
            return lambda view, actor: int(term.run(None))  # type: ignore[arg-type]

        def allowance(view: View[Any, Any], actor: Actor) -> int:
            frame = Frame(view.whole, work_limit(view))
            frame.values[slot] = actor.id
            with program.naming("allowance", actor.name):
                return max(0, int(term.run(frame) // 1))

        if term.reads & (OTHER_FIELD | OTHER_HIDDEN_ENTITY):
            raise Illegal("A player must be able to work out the allowance. To show it anyway, write reveal(...).")
        return allowance
    return None


def _cessions(program: Program) -> Iterator[Cession]:
    """`cedable` is true, or a condition that says which of a kind a treaty may hand over."""
    for kind in program.kinds.values():
        source, scope = kind.section.formula("cedable"), program.scope_of(kind.name)
        if source is None or scope.me is None or source.text == "no":
            continue
        with kind.section.reading("cedable"):
            if "owner" not in kind.keepers:
                raise Illegal("Only a kind that has an owner can be ceded.")
            slot, test = scope.me.slot, program.compile(scope, source, TRUTH).run

            def check(world: Any, entity: Any, slot: int = slot, test: Any = test) -> None:
                frame = Frame(world, work_limit(world))
                frame.values[slot] = entity.id
                with suppress(HiddenError):
                    if not test(frame):
                        raise Illegal(f"{entity.name} cannot be ceded.")

            yield Cession(program.library.kinds[kind.name].cls, check=check)


def _with_hooks(program: Program, rules: RuleSet, actions: dict[type[Order], DeclaredAction]) -> RuleSet:
    """Each hook does what that of the extended rules does, and then what the file calls for."""
    base, own_forms = rules, [form for form in rules.orders if form in actions]

    def vet(view: View[Any, Any], actor: Actor, orders: Sequence[Order]) -> Iterable[Any]:
        return chain(base.vet(view, actor, orders) if base.vet else (), vet_limits(actions, actor, orders))

    def hostile(world: Any, actor: Actor, order: Order) -> Iterable[str | None]:
        if type(order) in actions:
            return actions[type(order)].victims(world, actor, order)
        return base.hostile(world, actor, order) if base.hostile else ()

    def schedule(view: View[Any, Any], actor: Actor, orders: Sequence[Order]) -> list[str]:
        assert base.schedule
        phases = zip(orders, base.schedule(view, actor, orders), strict=True)
        return [order.phase if type(order) in actions and order.phase else phase for order, phase in phases]

    def tidy(turn: Any) -> None:
        steps.settle_all(program, turn)
        if base.tidy:
            base.tidy(turn)

    def autoplay(view: View[Any, Any], actor: Actor, random: Random) -> Iterator[Order]:
        assert base.autoplay
        if random.random() < 1 / 3:
            yield from islice(plain_wishes(view, actor, random, own_forms), 1)
        yield from (wish for wish in base.autoplay(view, actor, random) if form_name(wish) not in base.switched_off)

    def sheets(view: View[Any, Any]) -> Iterable[Any]:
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


def _with_figures(top: Section, rules: RuleSet, added: dict[str, Any]) -> RuleSet:
    """The standings are by default a player's first few numbers, those that everyone sees before the rest."""
    kind = Kind(rules.actor, rules.formulas, added.get(kind_name(rules.actor), {}))
    numbers = [
        f for f in kind.fields.values() if f.shape.sort in ("whole", "decimal") and Mark.SCRATCH not in f.shape.marks
    ]
    by_default = [f.name for seen in (PUBLIC, OWN, GM) for f in numbers if f.seen == seen][:_STANDINGS]
    standings, money = list(map(field_name, top.words("standings"))), field_name(top.get("money", str, ""))
    for key, names, known in (
        ("standings", standings, numbers),
        ("money", [money] * bool(money), [f for f in numbers if f.origin == "kept"]),
    ):
        for name in set(names) - {field.name for field in known} - top.mistakes.broken:
            top.complain(key, str(unknown(f"number of a {kind.name}", name, (field.name for field in known))))
    if not numbers and not top.mistakes.broken:
        top.complain("kinds", f"A {kind.name} needs at least one number, such as gold = 0.")
    treasury = Treasury(money, money.replace("_", " ")) if money else rules.treasury
    return replace(rules, standings=tuple(standings or rules.standings or by_default), treasury=treasury)


def _check_unused(program: Program) -> None:
    """Compiles the formulas and procedures that no rule uses, and that take nothing, as if a player's rule did."""
    scope, used = program.scope_of(program.library.actor), program.root.shared.used
    for name, definition in program.library.definitions.items():
        if name not in used and not definition.parameters:
            with program.mistakes.at(definition.source.path), scope.entering(name, scope.parse(definition.source)):
                scope.compile(scope.parse(definition.source))
    facts, purposes = dict(program.facts), dict(program.purposes)
    for name, procedure in program.procedures.items():
        if name not in used and not procedure.parameters:
            EffectCompiler(program, Rule(f"procedures.{name}", name, OWN, scope.me)).lines(scope, procedure.lines)
    program.facts, program.purposes = facts, purposes

"""Puts a rule file's parts together as a `RuleSet`."""

import re
from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from turnledger.domain import limits
from turnledger.domain.audience import GM, OWN, PUBLIC
from turnledger.domain.codec import canonical
from turnledger.domain.errors import Refusal
from turnledger.domain.events import RuleSource
from turnledger.domain.ids import field_name, slug
from turnledger.domain.orders.forms import order_forms
from turnledger.domain.orders.syntax import usages
from turnledger.domain.registry import rule_set
from turnledger.domain.rulefile import book, computed, display, steps
from turnledger.domain.rulefile.actions import DeclaredAction
from turnledger.domain.rulefile.declarations import Declarations, declare
from turnledger.domain.rulefile.document import Section
from turnledger.domain.rulefile.effects import EffectCompiler
from turnledger.domain.rulefile.hooks import allowance_of, cessions_of, with_hooks
from turnledger.domain.rulefile.program import Program, Rule
from turnledger.domain.rulefile.reading import parse
from turnledger.domain.rulefile.rulings import compile_ruling
from turnledger.domain.rulings.common import ruling_forms
from turnledger.domain.schema.entities import Formula, Kind, kind_name
from turnledger.domain.schema.facts import Fact, Weight
from turnledger.domain.schema.forms import form_name
from turnledger.domain.schema.ruleset import BaseOptions, RuleFile, RuleSet, Treasury
from turnledger.domain.schema.shapes import Mark
from turnledger.domain.schema.values import unknown

_TOP_KEYS = (
    *("name", "about", "extends", "without", "player", "seen", "secret", "allowance", "money", "standings"),
    *("calendar", "numbers", "tables", "kinds", "formulas", "procedures", "actions", "steps", "thresholds"),
    *("rulings", "starter"),
)
_STANDINGS = 4


def compile_rules(source: RuleSource) -> RuleSet:
    """Compiles a rule file, or raises a `Refusal` with all its mistakes. One source gives one set of classes."""
    rules = _compile(canonical(replace(source, retired={})))
    assert rules.file
    earlier = {kind: Fact(kind, rule, says, Weight(weight)) for kind, (rule, says, weight) in source.retired.items()}
    if not earlier:
        return rules
    return replace(rules, facts={**earlier, **rules.facts}, file=replace(rules.file, source=source))


@lru_cache(maxsize=16)
def _compile(encoded: bytes) -> RuleSet:
    """Compiles an encoded `RuleSource`, or refuses it with all of its mistakes."""
    source = msgspec.json.decode(encoded, type=RuleSource)
    top = parse(source.file, source.text, source.extended)
    top.expect("a rule file", _TOP_KEYS)
    declared = declare(top, source.sheets, _base(top, source))
    program = declared.program
    rules = _with_figures(top, _with_declarations(top, declared, source.file), declared.added_fields)
    _check_unused(program)
    top.mistakes.refuse_if_any()

    base = program.base
    for name in program.created - program.ordered - {program.library.actor}:
        if not base or program.library.kinds[name].cls not in base.entities:
            program.library.kinds[name].cls.recurs = True  # No order can name one, so its id may be used again.
    program.library.free_slot = next(program.root.shared.slots)
    starter = top.get("starter", dict, {})
    return replace(
        rules,
        facts={**rules.facts, **program.facts},
        storytelling=replace(rules.storytelling, wordings={**rules.storytelling.wordings, **program.wordings}),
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


def _with_declarations(top: Section, declared: Declarations, file: str) -> RuleSet:
    """Compiles the file's fields, actions, steps and rulings, and adds them to the rules that it extends, if any."""
    program = declared.program
    formulas = _compile_fields(program)
    for name, section in top.sections("thresholds", limits.RULE_STEPS_DECLARED).items():
        steps.read_threshold(program, name, section)
    actions = [DeclaredAction(program, *pair) for pair in top.sections("actions", limits.RULE_ACTIONS).items()]
    stages = steps.read_stages(program, top.sections("steps", limits.RULE_STEPS_DECLARED), actions)
    phases, action_phase = steps.phases_of(program, stages, actions)
    phase_of = {action.name: stage.name for stage in stages for step in stage.steps for action in step.actions}
    forms = {action.form(phase_of.get(action.name, slug(action.step))): action for action in actions}
    rulings = [compile_ruling(program, *pair) for pair in top.sections("rulings", limits.RULE_ACTIONS).items()]
    own_kinds = [kind.cls for name, kind in program.library.kinds.items() if name in program.kinds]

    rules = program.base or RuleSet(
        name=slug(file.removesuffix(".toml")) or "house-rules",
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
        name=slug(top.get("name", str, "")) or rules.name,
        summary=top.prose() or rules.summary,
        entities=tuple(dict.fromkeys([*rules.entities, *own_kinds])),
        tables=declared.tables,
        phases=phases,
        action_phase=action_phase,
        orders=(*rules.orders, *forms),
        formulas=[*rules.formulas, *formulas],
        rulings=(*rules.rulings, *rulings),
        date=display.read_calendar(top.section("calendar")) if "calendar" in top else rules.date,
        actions=allowance_of(program) or rules.actions,
        cessions=(*rules.cessions, *cessions_of(program)),
        picture=rules.picture or display.map_of(program),
    )
    return with_hooks(program, _without(top, rules), forms)


def _compile_fields(program: Program) -> list[Formula]:
    """Compiles each kind's computed fields, starting values and bounds. Returns the formulas that are recorded."""
    for kind in program.kinds.values():
        computed.declare_computed(program, kind)
    formulas = [formula for kind in program.kinds.values() for formula in computed.recorded_formulas(program, kind)]
    for kind in program.kinds.values():
        computed.compile_starts_and_bounds(program, kind)
    return formulas


def _base(top: Section, source: RuleSource) -> RuleSet | None:
    """The Python rule set that the file extends. The text of an extended rule file has been merged in already."""
    name = top.get("extends", str, "")
    if not name or source.extended:
        return None
    try:
        base = rule_set(name)
        if base.file is None:
            return base
        top.report("extends", f"The text of {name} did not come with this rule file.")
    except Refusal as refusal:
        top.report("extends", f"{refusal.problems[0].message} {refusal.hint}")
    top.mistakes.refuse_if_any()
    return None


def _check_names(top: Section, base: RuleSet) -> None:
    """Reports an action or ruling whose name is taken. A newer common one gives way instead."""
    taken = {
        "actions": {*map(form_name, base.orders), "give", "action", "ask", "if_else"},
        "rulings": set(ruling_forms(base)) - {"field", "news"} | {"transfer"},
    }
    for group, names in taken.items():
        section = top.section(group)
        for name in names.intersection(section):
            section.report(name, f'The name "{name}" is taken by one of the {group} that the game has already.')


def _without(top: Section, rules: RuleSet) -> RuleSet:
    """Switches off the orders listed in `without`, each by its stored name or the words with which it starts."""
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
            top.report("without", unknown("order", typed, forms))
        off.update(named)
    orders = tuple(form for form in rules.orders if form_name(form) not in off)
    return replace(rules, orders=orders, switched_off=frozenset(off))


def _with_figures(top: Section, rules: RuleSet, added: dict[str, Any]) -> RuleSet:
    """Sets the standings and the treasury. By default the standings are the first few numbers, public ones first."""
    kind = Kind(rules.actor, rules.formulas, added.get(kind_name(rules.actor), {}))
    numbers = [f for f in kind.fields.values() if f.shape.is_number and Mark.SCRATCH not in f.shape.marks]
    by_default = [f.name for seen in (PUBLIC, OWN, GM) for f in numbers if f.seen == seen][:_STANDINGS]
    standings, money = list(map(field_name, top.words("standings"))), field_name(top.get("money", str, ""))
    for key, names, known in (
        ("standings", standings, numbers),
        ("money", [money] if money else [], [f for f in numbers if f.origin == "kept"]),
    ):
        for name in set(names) - {field.name for field in known} - top.mistakes.broken:
            top.report(key, unknown(f"number of a {kind.name}", name, (field.name for field in known)))
    if not numbers and not top.mistakes.broken:
        top.report("kinds", f"A {kind.name} needs at least one number, such as gold = 0.")
    treasury = Treasury(money, money.replace("_", " ")) if money else rules.treasury
    return replace(rules, standings=tuple(standings or rules.standings or by_default), treasury=treasury)


def _check_unused(program: Program) -> None:
    """Compiles the formulas and procedures that no rule uses, and that take nothing, as if a player's rule did."""
    scope, used = program.scope_of(program.library.actor), program.root.shared.used
    for name, definition in program.library.definitions.items():
        if name not in used and not definition.parameters:
            with program.mistakes.at(definition.source.path), scope.entering(name, scope.parse(definition.source)):
                scope.compile(scope.parse(definition.source))
    facts, wordings, purposes = dict(program.facts), dict(program.wordings), dict(program.purposes)
    for name, procedure in program.procedures.items():
        if name not in used and not procedure.parameters:
            EffectCompiler(program, Rule(f"procedures.{name}", name, OWN, scope.me)).lines(scope, procedure.lines)
    program.facts, program.wordings, program.purposes = facts, wordings, purposes

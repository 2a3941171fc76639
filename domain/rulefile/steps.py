"""Compiles a rule file's `[steps]` to the phases of a turn, and its `[thresholds]`."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain.audience import GM
from turnledger.domain.engine.turn import Turn
from turnledger.domain.errors import Illegal
from turnledger.domain.formulas.errors import Source
from turnledger.domain.formulas.lists import compile_loop
from turnledger.domain.formulas.terms import Reads, Run
from turnledger.domain.formulas.types import TRUTH
from turnledger.domain.ids import field_name, slug
from turnledger.domain.rulefile.actions import WORK, DeclaredAction
from turnledger.domain.rulefile.changes import held_value, store
from turnledger.domain.rulefile.document import Section
from turnledger.domain.rulefile.program import Effect, Program, Rule, Threshold, rule_frame
from turnledger.domain.rulefile.rules import BODY_KEYS, RULE_KEYS, compile_body, read_rule, run_rule, settle
from turnledger.domain.rulefile.runner import Runner
from turnledger.domain.schema.ruleset import Phase
from turnledger.domain.schema.values import unknown

DEFAULT_STEP = "orders"
"""The step of an action that names none. A file that does not declare it gets it first."""


class DeclaredStep(Struct):
    rule: Rule
    effect: Effect | None
    actions: list[DeclaredAction] = []


class Stage(Struct):
    """A phase of the file's own. Each entity that `each` lists goes through all its steps before the next begins."""

    name: str
    section: Section
    kind: str | None
    each: Run | None
    steps: list[DeclaredStep] = []


def read_stages(program: Program, sections: dict[str, Section], actions: Sequence[DeclaredAction]) -> list[Stage]:
    """Reads the steps. Those that follow each other under one `phase` make a stage, and actions join their steps."""
    if not program.base and DEFAULT_STEP not in sections and (not actions or not all(each.step for each in actions)):
        sections = {DEFAULT_STEP: Section({}, ("steps",), program.mistakes), **sections}
    stages: list[Stage] = []
    steps: dict[str, tuple[Stage, DeclaredStep]] = {}
    for name, section in sections.items():
        section.expect("a step", (*RULE_KEYS, "each", "phase", "before", "after"))
        phase = slug(section.get("phase", str, "")) or slug(name)
        if not stages or stages[-1].name != phase:
            stages.append(_stage(program, phase, section))
        elif "each" in section:
            section.report("each", "The first step of a phase says whom all its steps are for.")
        scope = program.scope_of(stages[-1].kind)
        rule = read_rule(program, "steps", name, section, scope)
        has_body = any(key in section for key in BODY_KEYS) and name not in program.mistakes.broken
        steps[name] = stages[-1], DeclaredStep(rule, compile_body(program, rule, scope, section) if has_body else None)
        stages[-1].steps.append(steps[name][1])
    base_phases = [phase.name for phase in program.base.phases] if program.base else []
    for action in actions:
        name = action.step or ("" if program.base else DEFAULT_STEP)
        if name in steps and steps[name][0].kind == program.library.actor:
            steps[name][1].actions.append(action)
        elif name in steps:
            action.section.report("step", f"Orders run in a step that is for each {program.library.actor}.")
        elif name and slug(name) not in base_phases:
            action.section.report("step", unknown("step", name, [*steps, *base_phases]))
    return stages


def _stage(program: Program, name: str, section: Section) -> Stage:
    """A new stage for its `each`: a kind, a list of entities, or `once`. By default that is the players."""
    source = section.formula("each") or Source(f"every {program.library.actor}", section.path)
    if source.text.lower() == "once":
        return Stage(name, section, None, None)
    with section.reading("each", str(section.path[-1])):
        node, program.root.shared.reads = program.root.parse(source), 0
        loop = compile_loop(program.root, node)
        if loop.item.type.sort != "entity" or not loop.item.type.name or program.root.shared.reads & Reads.DICE:
            raise node.error('each is a kind, a list of entities with no dice in it, or "once".')
        return Stage(name, section, loop.item.type.name, loop.items.run)
    return Stage(name, section, program.library.actor, None)


def phases_of(
    program: Program, stages: list[Stage], actions: Sequence[DeclaredAction]
) -> tuple[tuple[Phase, ...], str]:
    """The turn's phases, with those of any extended rules, and the name of the one in which common orders run."""
    base = program.base
    with_orders = [stage for stage in stages if any(s.actions or s.rule.name == DEFAULT_STEP for s in stage.steps)]
    by_default = [stage for stage in with_orders if any(step.rule.name == DEFAULT_STEP for step in stage.steps)]
    action_phase = base.action_phase if base else next((each.name for each in (*by_default, *with_orders)), "")
    phases = list(base.phases) if base else []
    for stage in stages:
        names, section = [phase.name for phase in phases], stage.section
        place, anchor = len(phases), "before" if "before" in section else "after"
        with section.reading(anchor):
            if stage.name in names:
                raise Illegal(f"There is a phase {stage.name} already. The steps of one phase follow each other.")
            if anchor in section:
                if slug(section.get(anchor, str, "")) not in names:
                    raise unknown("earlier phase", section.raw(anchor), names)
                place = names.index(slug(section.raw(anchor))) + (anchor == "after")
        phases.insert(place, Phase(stage.name, _stage_runner(program, stage)))
    stageless = [each for each in actions if each.turns and not any(each in s.actions for g in stages for s in g.steps)]
    for place, phase in enumerate(phases):
        lasting = [action for action in stageless if (slug(action.step) or action_phase) == phase.name]
        phases[place] = replace(phase, run=_with_follow_up(program, phase.run, lasting, place == len(phases) - 1))
    return tuple(phases), action_phase


def _stage_runner(program: Program, stage: Stage) -> Callable[[Turn], None]:
    """The function that plays a stage: each entity in turn goes through all the steps, with its orders."""
    hosts = [step for step in stage.steps if step.actions or step.rule.name == DEFAULT_STEP]
    takes_orders = stage.kind == program.library.actor
    step_of = {action.name: step for step in hosts for action in step.actions}

    def run(turn: Turn) -> None:
        entities = turn.index.entities
        with program.blaming(stage.steps[0].rule.id):
            listed: list[Any] = list(stage.each(rule_frame(turn))) if stage.each else [None]
        for entity_id in listed:
            for step in stage.steps:
                if takes_orders and entity_id in entities and step in hosts:
                    for order in turn.due(entities[entity_id]):
                        if step_of.get(order.__struct_config__.tag, hosts[0]) is step:  # type: ignore[arg-type]
                            turn.carry_out(order)
                    _finish_work(turn, step.actions, entity_id)
                if step.effect and (entity_id is None or entity_id in entities):
                    run_rule(Runner(program, step.rule, turn, entity_id), step.effect)

    return run


def _finish_work(turn: Turn, actions: Iterable[DeclaredAction], actor: str | None) -> None:
    """Ends the lasting actions whose last turn has come: one player's, or everyone's."""
    if under_way := turn.state.campaign.get(WORK):
        by_name = {action.name: action for action in actions}
        for place in sorted(under_way, key=int):
            work = under_way[place]
            is_theirs = actor in (None, work["actor"]) or work["actor"] not in turn.index.entities
            if is_theirs and work["action"] in by_name and work["last_turn"] <= turn.number:
                by_name[work["action"]].finish_work(turn, place, work)


def _with_follow_up(
    program: Program, run: Callable[[Any], None], lasting: list[DeclaredAction], is_last: bool
) -> Callable[[Turn], None]:
    """Wraps a phase so that lasting actions and thresholds follow it. The last also resets temporary fields."""
    temporary = {
        kind.name: fields for kind in program.kinds.values() if (fields := [f for f in kind.kept if f.temporary])
    }

    def set_back(runner: Runner) -> None:
        for name, fields in temporary.items():
            kind = runner.turn.index.by_name[name]
            for entity_id in runner.turn.index.members[kind.cls]:
                for field in fields:
                    entity, kept = runner.turn.index.entities[entity_id], kind.fields[field.name]
                    if held_value(runner, entity, kept) != field.default:
                        store(runner, entity, kept, field.default)

    def run_and_follow_up(turn: Turn) -> None:
        run(turn)
        if lasting:
            _finish_work(turn, lasting, None)
        settle_all(program, turn)
        if is_last and temporary:
            run_rule(Runner(program, Rule("kinds", "temporary_fields", GM, None), turn, None), set_back)

    return run_and_follow_up


def settle_all(program: Program, turn: Turn) -> None:
    kinds = dict.fromkeys([*program.bounds, *(threshold.kind for threshold in program.thresholds)])
    if kinds:
        settle(program, turn, [each for kind in kinds for each in turn.index.members[turn.index.by_name[kind].cls]])


def read_threshold(program: Program, name: str, section: Section) -> None:
    section.expect("a threshold", (*RULE_KEYS, "each", "when"))
    kinds, source = program.library.kinds, section.formula("when")
    kind = field_name(section.get("each", str, program.library.actor))
    if kind not in kinds:
        section.report("each", unknown("kind", kind, kinds))
    elif source is None:
        section.report("", 'A threshold needs a condition, such as when = "unrest >= 10".')
    else:
        scope = program.scope_of(kind)
        rule = read_rule(program, "thresholds", name, section, scope)
        effect = compile_body(program, rule, scope, section)
        if condition := program.formula(section, "when", scope, TRUTH):
            program.thresholds.append(Threshold(rule, kind, condition.run, effect))

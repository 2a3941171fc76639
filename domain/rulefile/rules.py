"""What actions, steps, thresholds and rulings share: who sees them, their check and results, and how they are run."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.engine.creation import rule_violations
from turnledger.domain.engine.turn import Turn
from turnledger.domain.errors import Illegal
from turnledger.domain.formulas.catalogues import row_for
from turnledger.domain.formulas.errors import FormulaError, Source
from turnledger.domain.formulas.scope import Scope
from turnledger.domain.formulas.terms import exact, single
from turnledger.domain.formulas.types import TRUTH
from turnledger.domain.ids import slug
from turnledger.domain.rulefile.changes import change_number, held_value
from turnledger.domain.rulefile.document import Section
from turnledger.domain.rulefile.effects import ROLL_NAMES, EffectCompiler, in_order
from turnledger.domain.rulefile.kinds import AUDIENCES
from turnledger.domain.rulefile.program import Effect, Program, Rule, Threshold, rule_frame
from turnledger.domain.rulefile.runner import Runner
from turnledger.domain.rulefile.tables import check_spans, read_span
from turnledger.domain.schema import facts
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.values import unknown

BODY_KEYS = ("check", "success", "failure", "result", "results", "do")
RULE_KEYS = ("about", "seen", "secret_if", *BODY_KEYS)
PASSED = "thresholds"
"""Where the campaign's record notes the thresholds that an entity has passed, and not yet come back from."""
_NOWHERE = Source("").as_node()


def read_rule(program: Program, group: str, name: str, section: Section, scope: Scope) -> Rule:
    rule = Rule(f"{group}.{name}", name, section.choice("seen", AUDIENCES, program.seen), scope.me)
    secret_if = program.formula(section, "secret_if", scope, TRUTH)
    return replace(rule, seen=PUBLIC, secret_if=secret_if.run) if secret_if else rule


def compile_body(program: Program, rule: Rule, scope: Scope, section: Section) -> Effect:
    """A rule's `check`, then what its result calls for, and then its `do`."""
    compiler, effects = EffectCompiler(program, rule), list[Effect]()
    if check := section.formula("check"):
        with section.reading("check"):
            effect, scope = compiler.roll(scope, rule.name, scope.parse(check))
            effects.append(effect)
        if not effects:
            program.mistakes.broken.update(ROLL_NAMES)
    if source := section.formula("result"):
        with section.reading("result", "result"):
            effect, scope = compiler.let(scope, "result", scope.parse(source))
            program.declare_purpose(slug(rule.name), plain=True)
            effects.append(effect)
    if "results" in section:
        with section.reading("results"):
            effects.append(_results(compiler, scope, section))
    if "success" in section or "failure" in section:
        won, lost = (compiler.lines(scope, section.lines(key)) for key in ("success", "failure"))
        if success := scope.variables.get("success"):
            effects.append(lambda runner: won(runner) if runner.values[success.slot] else lost(runner))
        elif "success" not in program.mistakes.broken:
            section.report("success" if "success" in section else "failure", 'This needs a check with "vs" in it.')
    if "do" in section:
        effects.append(compiler.lines(scope, section.lines("do")))
    return in_order(effects)


def _results(compiler: EffectCompiler, scope: Scope, section: Section) -> Effect:
    """Effects by the row that `result` gives, or by ranges of `result`, of the margin or of the total."""
    given: dict[str, Any] = section.get("results", dict, {})
    effects = {}
    for key, lines in given.items():
        one = Section({key: lines}, section.path_of("results"), section.mistakes)
        effects[key] = compiler.lines(scope, one.lines(next(iter(one))))
    variable = next(filter(None, map(scope.variables.get, ("result", "margin", "total"))), None)
    if section.mistakes.broken & {"result", "total"}:
        return in_order([])
    if variable is None or (variable.type.sort != "number" and not variable.type.words):
        raise Illegal("results needs a check, or a result that is a number or a table's row.")
    slot, words = variable.slot, variable.type.words
    if words:
        for key in effects:
            if slug(key) not in words:
                raise unknown(variable.type.name or "result", key, words.values())
        by_row = {words[slug(key)]: effect for key, effect in effects.items()}
        return lambda runner: by_row[runner.values[slot]](runner) if runner.values[slot] in by_row else None
    spans = {key: read_span(key) for key in effects}
    check_spans(spans, gaps_allowed=True)
    ranges = [(*span, key) for key, span in spans.items()]

    def run(runner: Runner) -> bool | None:
        key = row_for(ranges, exact(runner.values[slot]) // 1)
        return None if key is None else effects[key](runner)

    return run


def run_rule(runner: Runner, effect: Effect) -> None:
    """Runs a rule's effect, and then whatever its changes set off."""
    program, turn = runner.program, runner.turn
    if program.base and not turn.ruling:
        _run_on_extended_rules(runner, effect, program.base)
    elif _run(runner, effect) and (program.bounds or program.thresholds):
        settle(program, turn, runner.changed)


def _run(runner: Runner, effect: Effect) -> dict[str, None]:
    """Runs a rule's effect alone, and returns the ids of the entities that it has changed."""
    rule, turn, me = runner.rule, runner.turn, runner.me
    try:
        if rule.secret_if and rule.secret_if(runner):
            runner.seen = turn.index.entities[me].keepers() if me else GM
        effect(runner)
    except FormulaError as error:
        raise runner.program.failure(error, rule.id, turn.state.name_of(me) if me else "") from None
    finally:
        runner.close()
    return runner.changed


def _run_on_extended_rules(runner: Runner, effect: Effect, base: RuleSet) -> None:
    """Runs an effect like a ruling under the rules that the file extends: they tidy its changes, and check them."""
    turn, recorder = runner.turn, runner.turn.recorder
    earlier, recorder.touched = recorder.touched, {}
    try:
        changed = _run(runner, effect)
        settle(runner.program, turn, changed)
        if changed and base.tidy:
            base.tidy(turn)
    finally:
        recorder.touched |= earlier
    for _, error in rule_violations(turn, changed):
        raise error


def settle(program: Program, turn: Turn, entity_ids: Iterable[str]) -> None:
    """Brings entities within their bounds, and runs the thresholds that they pass. Each runs once for an entity."""
    waiting, fired = dict.fromkeys(entity_ids), set[tuple[str, str]]()
    while waiting:
        entity_id = next(iter(waiting))
        del waiting[entity_id]
        entity = turn.index.entities.get(entity_id)
        kind = turn.index.kinds[type(entity)].name if entity else ""
        if kind in program.bounds:
            me = next(iter(program.bounds[kind].values())).me
            _run(Runner(program, Rule(f"kinds.{kind}", "limits", PUBLIC, me), turn, entity_id), _keep_within_bounds)
        for threshold in program.thresholds:
            if threshold.kind == kind and entity_id in turn.index.entities:
                waiting |= _check_threshold(program, threshold, turn, entity_id, fired)


def _keep_within_bounds(runner: Runner) -> None:
    assert runner.me
    entity_id, entities = runner.me, runner.turn.index.entities
    kind = runner.turn.index.kinds[type(entities[entity_id])]
    for name in runner.program.bounds[kind.name]:
        field = kind.fields[name]
        for key in list(held_value(runner, entities[entity_id], field)) if field.shape.parts else [None]:
            change_number(runner, kind, entities[entity_id], field, key, single("", 0), PUBLIC, _NOWHERE)


def _check_threshold(
    program: Program, threshold: Threshold, turn: Turn, entity_id: str, fired: set[tuple[str, str]]
) -> dict[str, None]:
    """Runs a threshold whose condition has come to hold. One that holds in the setup has been passed already."""
    rule = threshold.rule
    frame, key = rule_frame(turn, rule.me, entity_id), f"{rule.name}/{entity_id}"

    def holds() -> bool:
        if entity_id not in turn.index.entities:
            return False
        with program.blaming(rule.id, turn.state.name_of(entity_id)):
            return bool(threshold.when(frame))

    passed, now, changed = key in turn.state.campaign.get(PASSED, ()), holds(), dict[str, None]()
    if now and not passed and turn.state.open and (rule.id, entity_id) not in fired:
        fired.add((rule.id, entity_id))
        changed = _run(Runner(program, rule, turn, entity_id), threshold.effect)
        now = holds()
    if now != passed:
        with turn.outcome(facts.THRESHOLD_NOTED, entity=turn.state.name_of(entity_id), rule=rule.name):
            turn.recorder.set_campaign_key(PASSED, key, True if now else None, GM)
    return changed

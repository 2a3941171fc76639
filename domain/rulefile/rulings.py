"""Compiles a rule file's `[rulings]`."""

from msgspec.structs import replace

from turnledger.domain.audience import GM
from turnledger.domain.engine.turn import Turn
from turnledger.domain.rulefile.document import Section
from turnledger.domain.rulefile.program import Program
from turnledger.domain.rulefile.rules import BODY_KEYS, RULE_KEYS, compile_body, read_rule, run_rule
from turnledger.domain.rulefile.runner import Runner
from turnledger.domain.rulefile.slots import WORDING_KEYS, Wording
from turnledger.domain.schema.forms import Ruling


def compile_ruling(program: Program, name: str, section: Section) -> type[Ruling]:
    """Compiles one ruling. The first slot that takes a player is its `me`."""
    section.expect("a ruling", (*RULE_KEYS, *WORDING_KEYS))
    wording = Wording(program, name, section, program.root)
    required = (slot for slot in wording.slots.values() if not slot.optional)
    first = next((slot for slot in required if slot.variable.type.name == program.library.actor), None)
    if first:
        first.variable.mine = True
    scope = replace(wording.scope, me=first.variable if first else None)
    wording.compile_needs(scope)
    rule = read_rule(program, "rulings", name, section, scope)
    effect = compile_body(program, rule, scope, section)
    if not any(key in section for key in BODY_KEYS):
        section.report("", "A ruling needs effects, under do.")

    def run(ruling: Ruling, turn: Turn) -> None:
        me = getattr(ruling, first.name) if first else None
        with program.blaming(rule.id):
            wording.check(wording.frame(turn, ruling, None, ""), GM)
        subjects = [each for each in wording.subjects(ruling) if each != me]
        run_rule(Runner(program, rule, turn, me, wording.values(ruling), subjects), effect)

    return wording.form_class(Ruling, name, {"__doc__": section.prose(), "run": run})

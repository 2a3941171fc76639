"""Compiles a rule file's `[rulings]`."""

from typing import Any

from msgspec import defstruct
from msgspec.structs import replace

from turnledger.domain.audience import GM
from turnledger.domain.engine.turn import Turn
from turnledger.domain.rulefile.document import Section
from turnledger.domain.rulefile.program import Program
from turnledger.domain.rulefile.rules import BODY_KEYS, RULE_KEYS, compile_body, read_rule, run_rule
from turnledger.domain.rulefile.slots import WORDING_KEYS, Wording
from turnledger.domain.schema.forms import Ruling


def compile_ruling(program: Program, name: str, section: Section) -> type[Ruling]:
    """The first slot that takes a player is the ruling's `me`."""
    section.expect("a ruling", (*RULE_KEYS, *WORDING_KEYS))
    wording = Wording(program, name, section, program.root)
    players = (
        slot
        for slot in wording.slots.values()
        if not slot.optional and slot.variable.type.name == program.library.actor
    )
    first = next(players, None)
    if first:
        first.variable.mine = True
    scope = replace(wording.scope, me=first.variable if first else None)
    wording.compile_needs(scope)
    rule = read_rule(program, "rulings", name, section, scope)
    effect = compile_body(program, rule, scope, section)
    if not any(key in section for key in BODY_KEYS):
        section.complain("", "A ruling needs effects, under do.")

    def run(ruling: Ruling, turn: Turn[Any, Any]) -> None:
        me = getattr(ruling, first.name) if first else None
        with program.naming(rule.id):
            wording.check(wording.frame(turn, ruling, None, ""), GM)
        subjects = [each for each in wording.subjects(ruling) if each != me]
        run_rule(program, rule, effect, turn, me, wording.values(ruling), subjects)

    namespace = {"__doc__": section.prose(), "syntax": wording.syntax, "run": run}
    made: Any = defstruct(
        name, wording.fields(), bases=(Ruling,), namespace=namespace, tag=name, frozen=True, kw_only=True
    )
    return made  # type: ignore[no-any-return]

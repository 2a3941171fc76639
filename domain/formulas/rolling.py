"""Rolls the dice of a formula, and puts them on the record."""

from typing import Any

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain import limits
from turnledger.domain.amounts import Amount
from turnledger.domain.audience import PUBLIC, overlap
from turnledger.domain.dice_pools import Pool
from turnledger.domain.engine.turn import Turn
from turnledger.domain.formulas.errors import FormulaError, SyntaxNode
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.operators import Contest, Side
from turnledger.domain.formulas.terms import CompiledTerm, NoOutline, Number, exact, has_arithmetic, outline_of
from turnledger.domain.formulas.types import CHECK


class RollPlan(Struct, gc=False):
    """How a roll is recorded. Its `id` has not been used in this turn, and `audience` is one viewer.

    `text` is the formula, for a roll whose audit shows it. A `plain` roll takes no modifier by ruling, and
    `luck` is 0 for one that favours nobody.
    """

    id: str
    actor: str
    purpose: str
    audience: str
    note: str = ""
    text: str = ""
    text_audience: str = PUBLIC
    plain: bool = True
    luck: int = 0


class RollResult(Struct, gc=False):
    """The numbers that a roll gives to the formulas after it. `roll` is None if no dice were thrown.

    `total` is the side that rolls, `natural` the worth of its first dice, and `margin` the left side of a check
    less its right. Each number has its audience, which is within the roll's.
    """

    roll: ev.Roll | None
    total: Number
    natural: int
    total_audience: str
    margin: Number = 0
    margin_audience: str = PUBLIC
    success: bool | None = None


class _Throw(Struct, gc=False):
    id: str
    pool: Pool
    faces: list[int]
    source: str
    worth: int


def _throw(turn: Turn, roll_id: str, audience: str, pool: Pool) -> _Throw:
    faces, source = turn.roller.throw(roll_id, audience, pool.sides, pool.count, None if pool.is_plain else pool)
    return _Throw(roll_id, pool, faces, source, pool.worth(faces))


def _bare_roll(turn: Turn, plan: RollPlan, thrown: _Throw) -> ev.Roll:
    """The event for one throw of dice, with no modifiers or target yet."""
    pool = thrown.pool
    return ev.Roll(
        id=thrown.id,
        phase=turn.recorder.phase,
        actor=plan.actor,
        purpose=plan.purpose,
        audience=plan.audience,
        sides=pool.sides,
        faces=thrown.faces,
        total=thrown.worth,
        modifiers={},
        working=plan.audience,
        luck=0,
        source=thrown.source,
        beacon=turn.roller.beacon,
        keep=pool.keep,
        causes=turn.recorder.causes,
        note=plan.note,
        formula=None if pool.is_plain else ev.RollFormula(dice=pool.notation),
    )


def roll_pool(turn: Turn, plan: RollPlan, pool: Pool) -> ev.Roll:
    """Records some dice as a roll of their own, as for those in an amount."""
    roll = _bare_roll(turn, plan, _throw(turn, plan.id, plan.audience, pool))
    turn.recorder.emit(roll)
    return roll


def roll_term(turn: Turn, frame: Frame, term: CompiledTerm, node: SyntaxNode, plan: RollPlan) -> RollResult:
    """Works out a number or a check, and records it as one roll.

    That roll holds the first dice. Any others are rolls of their own, `ID/dice-2` and so on, recorded before it.
    A check whose dice are all on the right, as in `60 vs 1d100`, is recorded as a roll under the left side.
    """
    thrown: list[_Throw] = []

    def throw(pool: Pool, at: SyntaxNode) -> int:
        frame.spend(20 * pool.count, at)
        if len(thrown) == limits.DICE_TERMS:
            raise at.error(f"One formula rolls at most {limits.DICE_TERMS} lots of dice.")
        roll_id = plan.id
        if thrown:
            stem, mark, repeat = roll_id.partition("#")
            roll_id = turn.state.next_id(f"{stem}/dice-{len(thrown) + 1}{mark}{repeat}")
        thrown.append(_throw(turn, roll_id, plan.audience, pool))
        return thrown[-1].worth

    outer, frame.throw = frame.throw, throw
    try:
        value, audience = frame.measure(term.run if term.type is CHECK else term.explain)
    finally:
        frame.throw = outer
    if type(value) is not Contest:
        return _record(turn, frame, term, node, plan, thrown, (value, audience), None, False)
    under = bool(thrown) and not value.left_rolls
    sides = (value.right, value.left) if under else (value.left, value.right)
    return _record(turn, frame, term, node, plan, thrown, *sides, under)


def _record(
    turn: Turn, frame: Frame, term: CompiledTerm, node: SyntaxNode, plan: RollPlan, thrown: list[_Throw],
    rolled: Side, against: Side | None, under: bool,
) -> RollResult:  # fmt: skip
    """Works out the result of a rolled formula, and records an event for each throw of dice in it.

    The first throw's event holds the total and the target. It lists modifiers if the formula is one throw plus whole
    numbers, and holds the whole working otherwise.
    """
    (total, total_audience), (target, target_audience) = rolled, against or (None, PUBLIC)
    ruled: dict[str, int] = {}
    causes = turn.recorder.causes
    if thrown and not plan.plain and turn.state.campaign["modifiers"]:
        causes = turn.roller.add_ruled_modifiers(plan.id, plan.audience, ruled)
        total = total.plus(**ruled)
    result = _result(node, plan, (total, total_audience), against, under)
    if not thrown:
        return result

    roll = _bare_roll(turn, plan, thrown[0])
    result.roll, result.natural = roll, thrown[0].worth
    roll.total, roll.success, roll.under, roll.causes = total.value // 1, result.success, under, causes
    if target:
        _set_target(roll, target)
    is_simple = len(thrown) == 1 and (not target or type(target.value) is int)
    modifiers = _modifiers(total, thrown[0]) if is_simple else None
    if modifiers is not None:
        roll.modifiers, roll.luck = modifiers, -plan.luck if under else plan.luck
    if modifiers is None or roll.formula or plan.text or result.margin_audience != plan.audience:
        formula = roll.formula = ev.RollFormula(plan.text, roll.formula.dice if roll.formula else "")
        if modifiers is None:
            formula.working, formula.others = total, [each.id for each in thrown[1:]]
        if modifiers is None or formula.dice:
            shift = -sum(ruled.values()) if under else sum(ruled.values())
            formula.outline = _outline(term, frame, shift if target else shift - total.value)
        audiences = {"text": plan.text_audience, "total": total_audience, "target": target_audience}
        formula.private = {part: to for part, to in audiences.items() if overlap(to, plan.audience) != plan.audience}
    for each in thrown[1:]:
        turn.recorder.emit(_bare_roll(turn, plan, each))
    turn.recorder.emit(roll)
    return result


def _result(node: SyntaxNode, plan: RollPlan, rolled: Side, against: Side | None, under: bool) -> RollResult:
    """A formula's total and, if it is a check, its margin and success."""
    (total, total_audience), (target, target_audience) = rolled, against or (None, PUBLIC)
    needed = target.value if target else 0
    if not (-limits.NUMBER <= total.value <= limits.NUMBER and -limits.NUMBER <= needed <= limits.NUMBER):
        raise node.error(f"A roll comes to at most {limits.NUMBER:,}.")
    result = RollResult(None, total.value, 0, overlap(plan.audience, total_audience))
    result.margin_audience = overlap(result.total_audience, target_audience)
    if target:
        result.margin = exact(needed - total.value if under else total.value - needed)
        result.success = result.margin >= 0
    return result


def _set_target(roll: ev.Roll, target: Amount) -> None:
    """Gives a check's event its target as a whole number, with the arithmetic if it has any."""
    roll.target = target.value // 1
    # Rounding down can make the two sides of a failed check look level, so the larger is then rounded up.
    if roll.total == roll.target and not roll.success:
        if roll.under:
            roll.total += 1
        else:
            roll.target += 1
    roll.target_terms = target if type(target.value) is not int or has_arithmetic(target) else None


def _modifiers(total: Amount, thrown: _Throw) -> dict[str, int] | None:
    """The terms beside the dice, if the total is just the dice with whole numbers added and taken away."""
    modifiers: dict[str, int] = {}
    dice_label, found = f"on {thrown.pool.notation}", False
    for sign, terms in total.steps:
        for label, term in terms.items():
            value = term.value if type(term) is Amount else term
            if sign not in ("+", "-") or type(value) is not int:
                return None
            if label == dice_label and sign == "+" and type(term) is int:
                found = True
            elif value:
                name = label or _label_within(term)
                modifiers[name] = modifiers.get(name, 0) + (value if sign == "+" else -value)
    if 0 in modifiers.values():
        modifiers = {name: value for name, value in modifiers.items() if value}
    return modifiers if found else None


def _label_within(term: Any) -> str:
    """A name for a modifier that is worked out, such as `for trees`."""
    labels = (label for _, terms in (term.steps if type(term) is Amount else ()) for label in terms)
    return next((f"for {label}" for label in labels if label not in ("", "to")), "bonus")


def _outline(term: CompiledTerm, frame: Frame, shift: Number) -> str:
    """A formula of dice and numbers that is 0 or more just when the roll succeeds, or reaches the total that it had."""
    try:
        text = frame.measure(lambda frame: outline_of(term, frame))[0]
    except (NoOutline, FormulaError):
        return ""
    return f"{text} + ({shift})" if len(text) < limits.LINE_LENGTH // 2 else ""

"""Rolls the dice of a formula, and puts them on the record."""

from fractions import Fraction

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain import limits
from turnledger.domain.amounts import Amount
from turnledger.domain.audience import PUBLIC, overlap
from turnledger.domain.dice_pools import Pool
from turnledger.domain.engine.turn import Turn
from turnledger.domain.formulas.errors import FormulaError, SyntaxNode
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.operators import Contest
from turnledger.domain.formulas.terms import NoOutline, Number, Term, bounded, outline_of, single
from turnledger.domain.formulas.types import CHECK


class RollPlan(Struct):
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


class RollResult(Struct):
    """`total` is the side that rolls, and `natural` the worth of its first dice. `roll` is None if none were thrown.

    `margin` is the left side of a check less its right. Each number has its audience, which is within the roll's.
    """

    roll: ev.Roll | None
    total: Number
    natural: int
    total_audience: str
    margin: Number = 0
    margin_audience: str = PUBLIC
    success: bool | None = None


class _Throw(Struct):
    id: str
    pool: Pool
    faces: list[int]
    source: str
    worth: int


def _throw(turn: Turn, roll_id: str, audience: str, pool: Pool) -> _Throw:
    faces, source = turn.roller.throw(roll_id, audience, pool.sides, pool.count, None if pool.is_plain else pool)
    return _Throw(roll_id, pool, faces, source, pool.worth(faces))


def _bare_roll(turn: Turn, plan: RollPlan, thrown: _Throw) -> ev.Roll:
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


def roll_term(turn: Turn, frame: Frame, term: Term, node: SyntaxNode, plan: RollPlan) -> RollResult:
    """Works out a number or a check, and records it as one roll.

    That roll holds the first dice. Any others are rolls of their own, `ID/dice-2` and so on, recorded before it.
    A check whose dice are all on the right, as in `60 vs 1d100`, is recorded as a roll under the left side.
    """
    thrown: list[_Throw] = []
    stem, mark, repeat = plan.id.partition("#")

    def throw(pool: Pool, at: SyntaxNode) -> int:
        frame.spend(20 * pool.count, at)
        if len(thrown) == limits.DICE_TERMS:
            raise at.error(f"One formula rolls at most {limits.DICE_TERMS} lots of dice.")
        roll_id = turn.state.next_id(f"{stem}/dice-{len(thrown) + 1}{mark}{repeat}") if thrown else plan.id
        thrown.append(_throw(turn, roll_id, plan.audience, pool))
        return thrown[-1].worth

    outer, frame.throw = frame.throw, throw
    try:
        value, audience = frame.measure(term.run if term.type is CHECK else term.explain)
    finally:
        frame.throw = outer
    under = isinstance(value, Contest) and not value.left_rolls and bool(thrown)
    if not isinstance(value, Contest):
        total, total_audience, target, target_audience = value, audience, None, PUBLIC
    elif under:
        total, total_audience, target, target_audience = (
            value.right,
            value.right_audience,
            value.left,
            value.left_audience,
        )
    else:
        total, total_audience, target, target_audience = (
            value.left,
            value.left_audience,
            value.right,
            value.right_audience,
        )
    ruled: dict[str, int] = {}
    causes = turn.recorder.causes
    if thrown and not plan.plain and turn.state.campaign["modifiers"]:
        causes = turn.roller.add_ruled_modifiers(plan.id, plan.audience, ruled)
        total = total.plus(**ruled)
    result = RollResult(None, total.value, thrown[0].worth if thrown else 0, overlap(plan.audience, total_audience))
    if target is not None:
        result.margin = bounded(target.value - total.value if under else total.value - target.value, node)
        result.margin_audience, result.success = overlap(result.total_audience, target_audience), result.margin >= 0
    if not thrown:
        return result
    if not all(-limits.NUMBER <= side.value <= limits.NUMBER for side in (total, target or total)):
        raise node.error(f"A roll comes to at most {limits.NUMBER:,}.")

    roll = result.roll = _bare_roll(turn, plan, thrown[0])
    modifiers = _modifiers(total, thrown[0]) if len(thrown) == 1 else None
    roll.total, roll.success, roll.under, roll.causes = total.value // 1, result.success, under, causes
    if target is not None:
        roll.target = target.value // 1
        roll.target_terms = None if _is_bare(target) else target
    formula = ev.RollFormula(plan.text, roll.formula.dice if roll.formula else "")
    if modifiers is not None and (target is None or type(target.value) is int):
        roll.modifiers, roll.luck = modifiers, -plan.luck if under else plan.luck
    else:
        formula.working, formula.others = total, [each.id for each in thrown[1:]]
    if formula.working or formula.dice:
        shift = -sum(ruled.values()) if under else sum(ruled.values())
        formula.outline = _outline(term, frame, shift if target else shift - Fraction(total.value))
    audiences = {"text": plan.text_audience, "total": total_audience, "target": target_audience}
    formula.private = {part: each for part, each in audiences.items() if overlap(each, plan.audience) != plan.audience}
    roll.formula = None if formula == _NO_FORMULA else formula
    turn.recorder.emit(*(_bare_roll(turn, plan, each) for each in thrown[1:]), roll)
    return result


_NO_FORMULA = ev.RollFormula()


def _is_bare(amount: Amount) -> bool:
    return amount == single("", amount.value) and type(amount.value) is int


def _modifiers(total: Amount, thrown: _Throw) -> dict[str, int] | None:
    """The terms beside the dice, if the total is just the dice with whole numbers added and taken away."""
    modifiers: dict[str, int] = {}
    dice_label, found = f"on {thrown.pool.notation}", False
    for sign, terms in total.steps:
        for label, term in terms.items():
            value = term.value if isinstance(term, Amount) else term
            if sign not in ("+", "-") or type(value) is not int:
                return None
            if label == dice_label and sign == "+" and not isinstance(term, Amount):
                found = True
            else:
                name = label or "bonus"
                modifiers[name] = modifiers.get(name, 0) + (value if sign == "+" else -value)
    return {name: value for name, value in modifiers.items() if value} if found else None


def _outline(term: Term, frame: Frame, shift: Number) -> str:
    """A formula of dice and numbers that is 0 or more just when the roll succeeds, or reaches the total that it had."""
    try:
        text = frame.measure(lambda frame: outline_of(term, frame))[0]
    except (NoOutline, FormulaError):
        return ""
    return f"{text} + ({shift})" if len(text) < limits.LINE_LENGTH // 2 else ""

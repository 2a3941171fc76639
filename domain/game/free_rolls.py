"""The GM's free rolls and checks."""

from typing import Any

from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain.audience import GM, overlap, sees
from turnledger.domain.engine.turn import Turn
from turnledger.domain.errors import Illegal
from turnledger.domain.formulas.expression import Expression, compile_expression
from turnledger.domain.formulas.rolling import RollPlan, RollResult, roll_term
from turnledger.domain.formulas.terms import TELLING_DICE
from turnledger.domain.formulas.types import CHECK


def plan_of(asked: ev.RollAsked) -> RollPlan:
    """A free roll's id counts the turn's free rolls for its audience, so that no wording can fish for faces."""
    return RollPlan(asked.id.replace("/asked/", "/free/", 1), GM, "free", asked.audience, asked.purpose)


def roll_freely(turn: Turn[Any, Any], asked: ev.RollAsked) -> RollResult:
    """Records the request and its roll, with the formula worked out on the world as it now is, or raises `Illegal`."""
    expression, plan = compile_expression(asked.notation, turn, None), plan_of(asked)
    if not _is_dice_and_bonus(expression):
        plan.text, plan.text_audience = expression.node.source.text, expression.audience
    mark = len(turn.recorder.events)
    result = roll_term(turn, expression.frame(turn), expression.term, expression.node, plan)
    if result.roll is None:
        raise expression.node.error("This rolls no dice. Write some, as in 2d6+3, 4d6kh3 or d100.")
    knowing = overlap(result.total_audience, result.margin_audience)
    if expression.term.reads & TELLING_DICE and not sees(plan.audience, knowing):
        raise expression.node.error("Which dice are thrown would give away something hidden. Roll for fewer readers.")
    rolls, turn.recorder.events[mark:] = turn.recorder.events[mark:], []
    turn.recorder.emit(replace(asked, formula_audience=expression.audience), *rolls)
    return result


def replay_roll(turn: Turn[Any, Any], asked: ev.RollAsked) -> None:
    """Takes up a recorded request again. One whose formula can no longer be worked out lapses."""
    mark = len(turn.recorder.events)
    try:
        roll_freely(turn, asked)
    except Illegal as error:
        turn.recorder.rewind(mark)
        turn.recorder.emit(asked, ev.Lapsed(asked.id, GM, str(error).partition("\n")[0], GM))


def _is_dice_and_bonus(expression: Expression) -> bool:
    """Whether the roll itself says all that its formula does, as for `2d6+3`."""
    node = expression.node
    first, *rest = node.parts if node.kind == "sum" else [node]
    return expression.term.type is not CHECK and first.kind == "dice" and all(part.kind == "number" for part in rest)

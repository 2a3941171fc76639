"""The GM's free rolls and checks."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain.audience import GM, overlap, sees
from turnledger.domain.engine.turn import Turn
from turnledger.domain.errors import Illegal
from turnledger.domain.formulas.expression import Expression, compile_expression
from turnledger.domain.formulas.rolling import RollPlan, RollResult, roll_term
from turnledger.domain.formulas.terms import Reads
from turnledger.domain.formulas.types import CHECK
from turnledger.domain.rulings.apply import replay_ruling
from turnledger.domain.schema.entities import Actor, kind_name
from turnledger.domain.state import State


def free_roll_id(state: State, audience: str) -> str:
    """The next request's id. It counts the turn's free rolls for its audience, so no wording can fish for faces."""
    return state.next_id(f"{state.turn}/gm/asked/{audience}")


def plan_of(asked: ev.RollAsked) -> RollPlan:
    actor, purpose = (asked.answers.asker, "check") if asked.answers else (GM, "free")
    return RollPlan(asked.roll_id, actor, purpose, asked.audience, asked.purpose)


@contextmanager
def _dice_of_question(turn: Turn, answers: ev.Answering | None) -> Iterator[None]:
    """Has the block's rolls cite their questions, and fall the same way whoever they are shown to."""
    if answers is None:
        yield
        return
    roller, mark = turn.roller, len(turn.recorder.events)
    roller.key_audience, roller.beacon = answers.asker, answers.beacon
    try:
        with turn.recorder.citing(answers.questions):
            yield
    finally:
        roller.key_audience, roller.beacon = "", ""
    for roll in turn.recorder.events[mark:]:
        if isinstance(roll, ev.Roll):
            roll.keyed_to = answers.asker


@contextmanager
def with_result(turn: Turn, result: RollResult) -> Iterator[None]:
    """Lets the rulings in the block use a roll's `total`, and a check's `margin`."""
    margin = {} if result.success is None else {"margin": (result.margin, result.margin_audience)}
    turn.named_values = {"total": (result.total, result.total_audience), **margin}
    try:
        yield
    finally:
        turn.named_values = {}


def roll_freely(turn: Turn, asked: ev.RollAsked) -> RollResult:
    """Records the request and its roll, with the formula worked out on the world as it now is, or raises `Illegal`."""
    plan = plan_of(asked)
    # In a question's check, the fields of the actor who asked need no dot.
    asker = plan.actor if turn.find(Actor, plan.actor) else None
    expression = compile_expression(asked.notation, turn, None, me=kind_name(turn.rules.actor) if asker else "")
    if not _is_dice_and_bonus(expression):
        plan.text, plan.text_audience = expression.node.source.text, expression.audience
    mark = len(turn.recorder.events)
    with _dice_of_question(turn, asked.answers):
        result = roll_term(turn, expression.frame(turn, asker), expression.term, expression.node, plan)
    if result.roll is None:
        raise expression.node.error("This rolls no dice. Write some, as in 2d6+3, 4d6kh3 or d100.")
    knowing = overlap(result.total_audience, result.margin_audience)
    if expression.term.reads & Reads.TELLING_DICE and not sees(plan.audience, knowing):
        raise expression.node.error("Which dice are thrown would give away something hidden. Roll for fewer readers.")
    rolls, turn.recorder.events[mark:] = turn.recorder.events[mark:], []
    turn.recorder.emit(replace(asked, formula_audience=expression.audience), *rolls)
    return result


def replay_roll(turn: Turn, asked: ev.RollAsked) -> None:
    """Makes a recorded request's roll, and applies the stake that follows from it. Either lapses if it cannot be."""
    mark = len(turn.recorder.events)
    try:
        result = roll_freely(turn, asked)
    except Illegal as error:
        turn.recorder.rewind(mark)
        turn.recorder.emit(asked, ev.Lapsed(asked.id, GM, error.message, GM))
        return
    stake, roll = asked.failure if result.success is False else asked.success, plan_of(asked)
    if stake:
        with with_result(turn, result):
            replay_ruling(turn, replace(stake, id=f"{roll.id}/stake", rolls={roll.id: roll.audience}, staked=True))


def _is_dice_and_bonus(expression: Expression) -> bool:
    """Whether the roll itself says all that its formula does, as for `2d6+3`."""
    node = expression.node
    first, *rest = node.parts if node.kind == "sum" else [node]
    return expression.term.type is not CHECK and first.kind == "dice" and all(part.kind == "number" for part in rest)

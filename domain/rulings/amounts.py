"""Works out the formulas in a ruling: its amounts, and the entities that `every KIND where ...` picks."""

import re
from collections.abc import Collection
from contextlib import suppress

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain.amounts import Amount
from turnledger.domain.audience import GM, overlap
from turnledger.domain.dice_pools import Pool
from turnledger.domain.engine.turn import Turn
from turnledger.domain.errors import Illegal
from turnledger.domain.formulas.errors import FormulaError, Source, SyntaxNode
from turnledger.domain.formulas.expression import compile_expression
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.rolling import RollPlan, roll_pool
from turnledger.domain.formulas.syntax import formula_parser
from turnledger.domain.formulas.types import NUMBER, TRUTH
from turnledger.domain.ids import slug
from turnledger.domain.schema.entities import Entity, Kind
from turnledger.domain.schema.values import quoted


class WorkedAmount(Struct, frozen=True):
    """An amount, who may see its arithmetic, and the rolls that went into it."""

    amount: Amount
    audience: str
    rolls: list[ev.Roll]


class RulingFormula:
    """The amount of a ruling, compiled once for all the entities that it changes. Their fields need no dot."""

    def __init__(self, turn: Turn, kind: Kind, text: str) -> None:
        self.turn = turn
        try:
            self.expression = compile_expression(text, turn, NUMBER, kind.name, turn.named_values)
        except FormulaError as error:
            if re.fullmatch(r"[\w ,]+", text):
                error.message = f"{quoted(text)} is not a number or a formula. {error.message}"
            raise
        self.frame = self.expression.frame(turn)

    def work_out(self, entity: Entity, label: str, audience: str) -> WorkedAmount:
        """The amount for one entity. Its rolls' ids come from the field alone, so rewording cannot change the faces.

        `audience` sees the change. It sees the dice too, unless with the change they would give a hidden term away.
        """
        turn, frame, explain, rolls = self.turn, self.frame, self.expression.term.explain, []
        self.expression.bind(frame, entity.id)
        if self.expression.rolls:
            frame.throw = lambda pool, node: pool.count
            with suppress(FormulaError):
                audience = overlap(audience, frame.measure(explain)[1])
            audience = GM if "," in audience else audience

        def throw(pool: Pool, node: SyntaxNode) -> int:
            frame.spend(20 * pool.count, node)
            roll_id = turn.state.next_id(f"{turn.number}/gm/ruled/{entity.id}/{slug(label)}")
            note = f"the {label.replace('_', ' ')} of {entity.name}"
            rolls.append(roll_pool(turn, RollPlan(roll_id, GM, "ruled", audience, note), pool))
            return rolls[-1].total

        frame.throw = throw
        amount, terms_audience = frame.measure(explain)
        return WorkedAmount(amount, overlap(audience, terms_audience), rolls)


def split_condition(text: str) -> tuple[str, str]:
    """Splits `CONDITION REST` at the first word that cannot be part of the condition."""
    try:
        formula_parser().parse(Source(text))
    except FormulaError as error:
        formula_parser().parse(Source(text[: error.start]))
        return text[: error.start].strip(), text[error.start :]
    return text, ""


def matching(turn: Turn, kind: Kind, condition: str) -> Collection[Entity]:
    expression = compile_expression(condition, turn, TRUTH, kind.name, turn.named_values)
    if expression.rolls:
        raise Illegal("A condition rolls no dice.")
    frame: Frame = expression.frame(turn)
    return [entity for entity in turn.all(kind.cls) if expression.term.run(expression.bind(frame, entity.id))]

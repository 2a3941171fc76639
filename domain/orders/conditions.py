"""The condition of an order: a formula on its writer's view, or words for the GM to judge."""

import re
from fractions import Fraction
from typing import TYPE_CHECKING

from turnledger.domain import limits
from turnledger.domain.amounts import tidy
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal
from turnledger.domain.formulas.errors import FormulaError, HiddenError
from turnledger.domain.ids import slug
from turnledger.domain.lazy import LazyModule
from turnledger.domain.orders.syntax import with_names
from turnledger.domain.orders.verdicts import verdict_key
from turnledger.domain.schema.conditional import Alternative
from turnledger.domain.schema.values import quoted

if TYPE_CHECKING:
    from turnledger.domain.formulas import expression
else:
    expression = LazyModule("turnledger.domain.formulas.expression")

_OPERATOR = re.compile(r"[<>=.(]")
_HOW = 'Write `if FORMULA: ORDER`, or `if "words for the GM to judge": ORDER`.'


def read_condition(view: View, formula: str | None, words: str | None) -> tuple[str, str]:
    """A condition's formula and words as they are stored. One of the two is empty."""
    if words is not None:
        if not slug(words) or len(words) > limits.CONDITION_LENGTH:
            raise Illegal(f"A condition in words has 1 to {limits.CONDITION_LENGTH} characters.")
        return "", " ".join(words.split())
    if not formula or not formula.strip():
        raise Illegal(f"A condition is missing, or the colon after it. {_HOW}")
    try:
        condition = expression.compile_condition(formula, view)
        _refuse_if_hidden(view, condition)
        return condition.by_id, ""
    except FormulaError as error:
        advice = "" if _OPERATOR.search(formula) else " For the GM to judge it, put the condition in quotes."
        message = f"In the condition {quoted(formula.strip())}: {error.message}{advice}"
        raise Illegal(message, misspelt=error.misspelt) from None


def _refuse_if_hidden(view: View, condition: "expression.Expression") -> None:
    """Tries a condition as things stand. Any other error, such as a division by 0, may be gone when it is due."""
    try:
        condition.evaluate(view, view.viewer)
    except HiddenError:
        raise
    except FormulaError:
        return


def evaluate_condition(view: View, alternative: Alternative) -> tuple[bool, str]:
    """Whether a condition holds for the actor whose view this is, and a sentence that says why."""
    if alternative.words:
        return _verdict(view, alternative.words)
    shown = with_names(view, alternative.formula)
    try:
        condition = expression.compile_condition(alternative.formula, view)
        holds = bool(condition.evaluate(view, view.viewer))
    except FormulaError as error:
        return False, f"The condition “{shown}” cannot be worked out. {error.message}"
    readings = [f"{name}: {_shown(value)}" for name, value in condition.readings(view, view.viewer).items()]
    why = f" ({'; '.join(readings)})" if readings else ""
    return holds, f"The condition “{shown}” {'holds' if holds else 'does not hold'}{why}."


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, Fraction) and 10**6 % value.denominator == 0:
        return f"{tidy(value):,f}"
    return "none" if value is None else str(value)


def _verdict(view: View, words: str) -> tuple[bool, str]:
    verdict = view.state.verdicts.get(verdict_key(view.viewer, words))
    if verdict is None:
        return False, f"The GM gave no verdict on “{words}” in time, which counts as no."
    return verdict, f"To “{words}”, the GM said {'yes' if verdict else 'no'}."

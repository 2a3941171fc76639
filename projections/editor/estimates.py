"""An order's cost and chance, where its rules give them."""

from fractions import Fraction

from turnledger.domain.amounts import value_of
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal
from turnledger.domain.orders.alternatives import options_of
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Estimate, Order
from turnledger.domain.words import counted


def estimate_of(view: View, order: Order | None) -> Estimate:
    try:
        return options_of(view, order)[0].estimate(view, view.get(Actor, view.viewer)) if order else Estimate()
    except Illegal:
        return Estimate()


def estimate_words(view: View, order: Order | None) -> list[str]:
    """An order's cost and chance in words, such as `50,000 gold` and `65% chance`."""
    estimate, words = estimate_of(view, order), []
    if estimate.cost is not None and view.rules.treasury and (cost := value_of(estimate.cost)):
        words.append(view.money(cost) if cost > 0 else f"earns {view.money(-cost)}")
    if estimate.chance is not None:
        words.append(f"{_percent(estimate.chance)}% chance")
    return words


def actions_of(view: View, order: Order) -> int:
    return max(each.actions for each in options_of(view, order))


def order_notes(view: View, order: Order) -> list[str]:
    """The actions, cost and chance of an order, in words."""
    actions = actions_of(view, order)
    return [counted(actions, "action") if actions else "no action", *estimate_words(view, order)]


def _percent(chance: Fraction) -> int:
    """A chance as a whole percentage. Only a certainty is rounded to 0 or 100."""
    return int(chance * 100) if chance in (0, 1) else min(max(round(chance * 100), 1), 99)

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


def _cost_in_words(view: View, estimate: Estimate) -> str:
    if estimate.cost is None or not view.rules.treasury or not (cost := value_of(estimate.cost)):
        return ""
    return view.money(cost) if cost > 0 else f"earns {view.money(-cost)}"


def cost_words(view: View, order: Order | None) -> str:
    """An order's cost in words, or nothing if it has none that is known."""
    return _cost_in_words(view, estimate_of(view, order))


def estimate_words(view: View, order: Order | None) -> list[str]:
    """An order's cost and chance in words, such as `50,000 gold` and `65% chance`."""
    estimate = estimate_of(view, order)
    chance = "" if estimate.chance is None else f"{_percent(estimate.chance)}% chance"
    return [*filter(None, [_cost_in_words(view, estimate), chance])]


def actions_of(view: View, order: Order) -> int:
    return max(each.actions for each in options_of(view, order))


def order_notes(view: View, order: Order) -> list[str]:
    """The actions, cost and chance of an order, in words."""
    actions = actions_of(view, order)
    return [counted(actions, "action") if actions else "no action", *estimate_words(view, order)]


def _percent(chance: Fraction) -> int:
    """A chance as a whole percentage. Only a certainty is rounded to 0 or 100."""
    return int(chance * 100) if chance in (0, 1) else min(max(round(chance * 100), 1), 99)

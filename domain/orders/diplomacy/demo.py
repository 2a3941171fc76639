"""The letters and offers with which the autoplayer gives a demo some diplomacy. It never sends them in real play."""

from collections.abc import Iterator
from decimal import Decimal

from turnledger.domain.engine.view import View
from turnledger.domain.orders.diplomacy.answers import Break
from turnledger.domain.orders.diplomacy.letters import Tell
from turnledger.domain.orders.diplomacy.offers import Offer
from turnledger.domain.orders.diplomacy.records import all_treaties
from turnledger.domain.orders.diplomacy.terms import Clause, Terms
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Order, form_name
from turnledger.domain.schema.treaties import IN_FORCE

_TURNS_APART = 3


def demo_diplomacy(view: View, actor: Actor) -> Iterator[Order]:
    """Every few turns, the next actor in line approaches the one after it, or leaves its own last treaty."""
    ids = view.index.members[view.rules.actor]
    round_, wait = divmod(view.number - 1, _TURNS_APART)
    if wait or len(ids) < 2 or ids[round_ % len(ids)] != actor.id:
        return
    other = view.find(Actor, ids[(round_ + 1) % len(ids)])
    if other is None:
        return
    name, terms, words = _approach(view, actor, round_)
    wanted: list[Order] = [Tell((other.id,), words), Offer(f"{name} of {actor.name}", (other.id,), parsed=terms)]
    if round_ % 4 == 1:
        wanted += [Break.about(treaty) for treaty in all_treaties(view, parties=actor.id) if treaty.status == IN_FORCE]
    yield from (order for order in wanted if view.index.forms.get(form_name(order)) is type(order))


def _approach(view: View, actor: Actor, round_: int) -> tuple[str, Terms, str]:
    """A treaty's name and terms, and the letter that goes with them."""
    treasury = view.rules.treasury
    sum_ = Decimal(int(getattr(actor, treasury.field)) // 50 if treasury else 0)
    if round_ % 4 == 0:
        return "Peace", Terms(peace=True, turns=6), "Let there be no quarrel between us."
    if round_ % 4 == 1:
        gift = (Clause(amount=sum_, each_turn=True),) if sum_ > 0 else ()
        return "Accord", Terms(True, turns=3, clauses=gift), "I have tired of an old friend, and would like a new one."
    if round_ % 4 == 2:
        return "Understanding", Terms(peace=True, secret=True, turns=4), "Nobody else need hear of this."
    return "Demand", Terms(promises=("to follow our lead in all things",)), "You would do well to agree."

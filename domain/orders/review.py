"""Reviews an actor's orders as they are filed, seeing only what the actor sees."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal, NotNow
from turnledger.domain.orders.alternatives import for_each_variant, with_phases
from turnledger.domain.orders.diplomacy.answers import contradictions
from turnledger.domain.orders.diplomacy.breaches import breach_warnings
from turnledger.domain.orders.diplomacy.offers import excess_offers
from turnledger.domain.orders.diplomacy.upkeep import TREATY_ORDERS
from turnledger.domain.schema.conditional import Conditional
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.ruleset import Objection
from turnledger.domain.words import ORDINALS, counted

_DIPLOMATIC = frozenset(TREATY_ORDERS)


def is_refusal(error: Illegal) -> bool:
    return not isinstance(error, NotNow)


class Review(Struct):
    """Some new orders, each with the phase in which it will run, and the objections to them."""

    orders: list[Order]
    objections: list[Objection]

    def refusals(self) -> dict[str, str]:
        """The first reason for refusing each order that is refused, by the order's id."""
        return {order.id: str(error) for order, error in reversed(self.objections) if is_refusal(error)}


def review(view: View, actor: Actor, earlier: Sequence[Order], new: Sequence[Order]) -> Review:
    """Reviews new orders beside the `earlier` ones, which stay in force."""
    if Conditional not in map(type, (*earlier, *new)):
        return _review_variant(view, actor, earlier, new)
    phases: dict[int, str] = {}

    def check(variant: list[Order]) -> list[Objection]:
        tried = variant[len(earlier) :]
        reviewed = _review_variant(view, actor, variant[: len(earlier)], tried)
        phases.update((id(option), order.when) for option, order in zip(tried, reviewed.orders, strict=True))
        return reviewed.objections

    objections = for_each_variant(view, [*earlier, *new], check)
    return Review([with_phases(view, line, phases) for line in new], objections)


def _review_variant(view: View, actor: Actor, earlier: Sequence[Order], new: Sequence[Order]) -> Review:
    rules = view.rules
    if rules.schedule:
        phases = rules.schedule(view, actor, [*earlier, *new])[len(earlier) :]
    else:
        phases = [order.phase or rules.action_phase for order in new]
    orders: list[Order] = []
    objections: list[Objection] = []
    sound = list(earlier)
    for given, phase in zip(new, phases, strict=True):
        order = given if given.when == phase else replace(given, when=phase)
        orders.append(order)
        try:
            if order.when in view.state.done:
                raise Illegal(f"It is too late for that: the {order.when} phase has been resolved.")
            check_alone(view, actor, order)
        except NotNow as warning:
            objections.append((order, warning))
        except Illegal as error:
            objections.append((order, error))
            continue
        sound.append(order)
    if len(sound) > len(earlier):
        old = {order.id for order in earlier} if earlier else ()
        for order, objection in _joint_objections(view, actor, sound):
            if order.id not in old:
                objections.append((order, objection))
            elif is_refusal(objection):
                objections.append((sound[-1], objection))
    return Review(orders, objections)


def review_with_warnings(view: View, actor: Actor, earlier: Sequence[Order], new: Sequence[Order]) -> Review:
    """The review, with the rule set's cautions and any breach of a peace, if nothing is refused."""
    reviewed = review(view, actor, earlier, new)
    if reviewed.refusals():
        return reviewed
    ids = {order.id for order in new}
    unwarned = ids - {order.id for order, _ in reviewed.objections}

    def warn(variant: list[Order]) -> list[Objection]:
        cautions = view.rules.cautions(view, actor, variant) if view.rules.cautions else ()
        breaches = breach_warnings(view, actor, variant)
        return [pair for pair in cautions if pair[0].id in unwarned] + [pair for pair in breaches if pair[0].id in ids]

    reviewed.objections += for_each_variant(view, [*earlier, *reviewed.orders], warn, pairs=False)
    return reviewed


def check_alone(view: View, actor: Actor, order: Order) -> None:
    """Raises any objection to one order by itself. A warning from `allow` does not hide a refusal."""
    warning = None
    if view.rules.allow:
        try:
            view.rules.allow(view, actor, order)
        except NotNow as error:
            warning = error
    order.check(view, actor)
    if warning:
        raise warning


def _joint_objections(view: View, actor: Actor, orders: Sequence[Order]) -> Iterator[Objection]:
    rules, used = view.rules, 0
    seen: dict[type, Order] = {}
    budget = rules.actions(view, actor) if rules.actions else None
    for order in orders:
        used += order.actions
        if order.once and (first := seen.setdefault(type(order), order)) is not order:
            again = f'{actor.name} has ordered "{first.typed}" already, and may give one such order a turn.'
            yield order, Illegal(again)
        elif order.actions and budget is not None and used > budget:
            place = f"the {ORDINALS[used - 1]}" if used <= len(ORDINALS) else f"number {used}"
            yield order, Illegal(f"{actor.name} has {counted(budget, 'action')} a turn, and this is {place}.")
    if not _DIPLOMATIC.isdisjoint(map(type, orders)):
        yield from contradictions(orders)
        yield from excess_offers(orders)
    if rules.vet:
        yield from rules.vet(view, actor, orders)


def orders_kept(view: View, actor: Actor, more: bool, secret: bool = False) -> list[Order]:
    """The actor's orders that a new block leaves in force.

    That is all of them if it adds to them. Otherwise it is those that have run, and those of the other set.
    """
    other_set = {given.id for given in view.state.orders.get(actor.id, ()) if given.secret != secret}
    if not (more or other_set or view.state.done):
        return []
    kept: list[Order] = []
    for order in view.index.filed_orders(actor.id):
        has_begun = order.when in view.state.done
        if isinstance(order, Conditional) and has_begun:
            kept += view.index.current_alternative(order)
        elif more or order.id in other_set or has_begun:
            kept.append(order)
    return kept

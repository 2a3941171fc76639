"""Reviews an actor's orders as they are filed, seeing only what the actor sees."""

from collections.abc import Iterator, Sequence

from msgspec.structs import force_setattr

from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal, NotNow
from turnledger.domain.orders.alternatives import for_each_variant, note_phases
from turnledger.domain.orders.diplomacy.answers import contradictions
from turnledger.domain.orders.diplomacy.breaches import breach_warnings
from turnledger.domain.orders.diplomacy.offers import excess_offers
from turnledger.domain.schema.conditional import Conditional
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.ruleset import Objection
from turnledger.domain.words import ORDINALS, counted


def is_refusal(error: Illegal) -> bool:
    return not isinstance(error, NotNow)


def review(view: View, actor: Actor, earlier: Sequence[Order], new: Sequence[Order]) -> list[Objection]:
    """Gives each new order its phase, and returns the objections to them. `earlier` ones stay in force."""
    if Conditional not in map(type, (*earlier, *new)):
        return _review_variant(view, actor, earlier, new)

    def check(variant: list[Order]) -> list[Objection]:
        return _review_variant(view, actor, variant[: len(earlier)], variant[len(earlier) :])

    objections = for_each_variant(view, [*earlier, *new], check)
    for order in new:
        if isinstance(order, Conditional):
            note_phases(view, order)
    return objections


def _review_variant(view: View, actor: Actor, earlier: Sequence[Order], new: Sequence[Order]) -> list[Objection]:
    rules, orders = view.rules, [*earlier, *new]
    phases = rules.schedule(view, actor, orders)[len(earlier) :] if rules.schedule else ()
    objections: list[Objection] = []
    sound = list(earlier)
    for number, order in enumerate(new):
        force_setattr(order, "when", phases[number] if phases else order.phase or rules.action_phase)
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
        for order, objection in _together(view, actor, sound):
            if order.id not in old:
                objections.append((order, objection))
            elif is_refusal(objection):
                objections.append((sound[-1], objection))
    return objections


def review_with_warnings(view: View, actor: Actor, earlier: Sequence[Order], new: Sequence[Order]) -> list[Objection]:
    """The review, with the rule set's cautions and any breach of a peace, if nothing is refused."""
    objections = review(view, actor, earlier, new)
    if any(is_refusal(error) for _, error in objections):
        return objections
    ids = {order.id for order in new}
    unwarned = ids - {order.id for order, _ in objections}

    def warn(variant: list[Order]) -> list[Objection]:
        cautions = view.rules.cautions(view, actor, variant) if view.rules.cautions else ()
        breaches = breach_warnings(view, actor, variant)
        return [pair for pair in cautions if pair[0].id in unwarned] + [pair for pair in breaches if pair[0].id in ids]

    return objections + for_each_variant(view, [*earlier, *new], warn, pairs=False)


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


def _together(view: View, actor: Actor, orders: Sequence[Order]) -> Iterator[Objection]:
    rules, used = view.rules, 0
    seen: dict[type, Order] = {}
    budget = rules.actions(view, actor) if rules.actions else None
    for order in orders:
        used += order.actions
        if order.once and (first := seen.setdefault(type(order), order)) is not order:
            yield (
                order,
                Illegal(f'{actor.name} has ordered "{first.typed}" already, and may give one such order a turn.'),
            )
        elif order.actions and budget is not None and used > budget:
            place = f"the {ORDINALS[used - 1]}" if used <= len(ORDINALS) else f"number {used}"
            yield (
                order,
                Illegal(f"{actor.name} has {counted(budget, 'action')} a turn, and this is {place}."),
            )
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

"""The plain autoplayer, for a rule set that has none of its own. It gives orders at random, among those that pass."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import msgspec

from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import ORDER_FIELDS, Order
from turnledger.domain.schema.shapes import Mark, Shape, required_of, shapes_of

_USUAL_ACTIONS = 3
_TRIES = 6
_FREE_ORDER_CHANCE = 0.2
_PLANS = ("Make a bold attempt", "Try quiet persuasion", "Seek an old ally", "Raise something lasting", "Test a rival")


def random_orders(
    view: View, actor: Actor, random: Random, forms: Sequence[type[Order]] | None = None
) -> Iterator[Order]:
    """Orders that could be carried out as things stand, until the actor's actions are used."""
    waiting = list(view.rules.orders if forms is None else forms)
    left = view.rules.actions(view, actor) if view.rules.actions else _USUAL_ACTIONS
    while waiting and left > 0:
        form = waiting.pop(random.randrange(len(waiting)))
        if form.actions > left or (not form.actions and random.random() > _FREE_ORDER_CHANCE):
            continue
        if order := _legal_order(view, actor, form, random):
            yield order
            left -= form.actions
            if form.actions and not form.once and not waiting:
                waiting.append(form)


def _legal_order(view: View, actor: Actor, form: type[Order], random: Random) -> Order | None:
    cls: Any = form
    slots, required = [pair for pair in shapes_of(cls).items() if pair[0] not in ORDER_FIELDS], required_of(cls)
    for _ in range(_TRIES if slots else 1):
        args: dict[str, Any] = {}
        for name, shape in slots:
            if name in required or random.random() < 0.5:
                choices = form.candidates(view, actor, name, args)
                value = _any_value(view, shape, random) if choices is None else random.choice(choices or [None])
                args |= {} if value is None else {name: value}
        try:
            order = msgspec.convert(args, form).refine(view)
            if view.rules.allow:
                view.rules.allow(view, actor, order)
            order.check(view, actor)
        except (Illegal, msgspec.ValidationError):
            continue
        return order
    return None


def _any_value(view: View, shape: Shape, random: Random) -> Any:
    if shape.sort in ("whole", "decimal"):
        low = 1 if shape.range.low is None else shape.range.low
        number = low + random.choice((0, 0, 1, 2))
        return number if shape.range.high is None else min(number, shape.range.high)
    if shape.sort == "ref":
        kind = random.choice(view.index.kinds_named(shape.kinds))
        ids = [entity.id for entity in view.all(kind.cls)] if kind.may_hide else view.ids(kind.cls)
        return random.choice(ids) if ids else None
    if shape.choice:
        return random.choice(list(view.words(shape.choice).values()))
    if shape.sort == "list":
        item = _any_value(view, shape.parts[0], random)
        return None if item is None else [item]
    if shape.sort == "text":
        return random.choice(_PLANS).split()[-1] if shape.marks & {Mark.NAME, Mark.CHUNK} else random.choice(_PLANS)
    return True if shape.sort == "bool" else None

"""Checks that hold for every order, and the warnings for a season's orders taken together."""

from collections.abc import Iterator, Sequence

from turnledger.domain import kit
from turnledger.domain.kit import NotNow, Objection, replace

from ..formulas import event_of, resource_limit, season_resources, strength, treasury_forecast
from ..model import Hex, Realm, View, World
from ..model.grid import neighbours_of
from .answers import EventAnswer, Harvest
from .army import Guard, MakeWar, Recruit, out_of_reach
from .base import PaidAction, shortfall
from .free import Disband, Quell, Relief, SetTax
from .territory import who_took


def allow(world: World, realm: Realm, order: kit.Order) -> None:
    if not realm.capital and not isinstance(order, kit.Ask):
        causes = [who_took(world, realm, world.get(Hex, each)) for each in realm.lost[-1:]]
        raise NotNow(" ".join([*causes, f"{realm.name} holds no land, and is out of the game."]))
    if realm.anarchy and order.actions:
        raise NotNow(f"{realm.name} is in anarchy, and takes no action until a discontent roll succeeds.")


def before_actions(view: World, realm: Realm, orders: Sequence[kit.Order], count_roads: bool = True) -> Realm:
    """The realm as it would stand after these free orders and the treasury step, if nothing else befell it."""
    gold = realm.treasury
    for order in orders:
        if isinstance(order, SetTax):
            realm = replace(realm, tax=order.rate)
        elif isinstance(order, Harvest) and event_of(view, realm).effect == order.answers:
            realm = replace(realm, struck=(order.hex,))
        elif isinstance(order, Disband):
            realm = replace(realm, military=max(realm.military - order.units, 0))
        elif isinstance(order, Relief | kit.Give):
            spent = order.gold if isinstance(order, Relief) else int(order.amount)
            gold -= spent if spent <= gold else 0
    return replace(realm, treasury=gold + sum(treasury_forecast(view, realm, count_roads).values()))


def cautions(view: View, realm: Realm, orders: Sequence[kit.Order]) -> Iterator[Objection]:
    for order in orders:
        if isinstance(order, Relief) and (odd := order.gold % view.tables.relief_step):
            step = view.money(view.tables.relief_step)
            yield order, NotNow(f"Relief counts in steps of {step}, so {view.money(odd)} of this buys nothing.")
        elif isinstance(order, EventAnswer) and order.is_unneeded(view, realm):
            yield order, NotNow(f"It answers {order.events(view)}, which {realm.name} has not drawn this season.")
        elif isinstance(order, Quell) and order.units > (troops := strength(view, realm)):
            yield order, NotNow(f"{realm.name} has a strength of {troops}, so no more than that will keep order.")
        elif isinstance(order, Disband) and order.units > realm.military:
            yield order, NotNow(f"{realm.name} has a military strength of {realm.military}, and all of it will go.")
        elif isinstance(order, MakeWar):
            yield from _unreachable_targets(view, realm, order)
    if realm.capital and (actions := [order for order in orders if isinstance(order, PaidAction)]):
        yield from _budget(view, before_actions(view, realm, orders), actions)


def _unreachable_targets(view: View, realm: Realm, war: MakeWar) -> Iterator[Objection]:
    """Warns of the first target that the army cannot reach, even if it takes all those before it."""
    taken: set[str] = set()
    for target in war.targets(view, realm):
        if taken.isdisjoint(neighbours_of(target.id)) and out_of_reach(view, realm, target):
            yield war, NotNow(f"{target.name} touches neither {realm.name} nor a hex before it, so it is passed over.")
            return
        taken.add(target.id)


def _budget(view: View, realm: Realm, actions: list[PaidAction]) -> Iterator[Objection]:
    """Warns of each action that the realm will not be able to pay for, after the actions before it."""
    gold, stock = realm.treasury, season_resources(view, realm).whole
    for action in actions:
        bill = action.bill(view, realm)
        if lacks := shortfall(view, realm, bill, gold, stock, "can expect to have"):
            yield action, NotNow(lacks)
            continue
        earned, bought = action.proceeds(view)
        limit = resource_limit(view, realm).whole
        if bought and view.options.limit_caps_purchases and stock + bought > limit:
            warning = f"{realm.name} can expect to have {stock} resources, and its Resource Limit is {limit}."
            yield action, NotNow(warning)
            continue
        gold, stock = gold - bill.gold.whole + earned, stock - bill.resources + bought
        if isinstance(action, Recruit):
            realm = replace(realm, military=realm.military + 1)
        elif isinstance(action, Guard):
            realm = replace(realm, military=max(realm.military - 1, 0))

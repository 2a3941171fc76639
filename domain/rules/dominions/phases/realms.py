"""Each realm's turn: free orders, resources, hardship, treasury, discontent, actions."""

from math import inf

from turnledger.domain.kit import amount, replace

from .. import facts
from .. import formulas as f
from ..formulas.reach import RoadNetworks
from ..model import Hex, Realm, Turn, largest_town
from ..orders.army import MakeWar
from ..orders.free import Relief
from ..orders.works import BuildRoads
from .discontent import check_discontent
from .events import lose_bases


def take_turns(turn: Turn) -> None:
    # A realm that joined after initiative was rolled goes last.
    order = [realm.id for realm in sorted(turn.all(Realm), key=lambda realm: realm.place or inf)]
    roads = RoadNetworks(turn)
    played = set()
    for realm_id in order:
        realm = turn.get(Realm, realm_id)
        if realm.capital:
            take_turn(turn, realm, roads)
            played.add(realm_id)
        else:
            # A realm that is out of the game may still ask the GM. Its other orders fail.
            for each in turn.due(realm):
                turn.carry_out(each)
    for realm_id in order:
        close_season(turn, turn.get(Realm, realm_id), realm_id in played)


def take_turn(turn: Turn, realm: Realm, roads: RoadNetworks) -> None:
    orders = turn.due(realm)
    relief = 0
    for order in orders:
        if not order.actions:
            done = turn.carry_out(order)
            if done and isinstance(order, Relief):
                relief = order.gold
    if realm.event:
        settle_event(turn, turn.get(Realm, realm.id))
    realm = gather_resources(turn, turn.get(Realm, realm.id))
    realm = check_hardship(turn, realm, relief)
    realm = keep_accounts(turn, realm, roads)
    check_discontent(turn, realm, at_war=any(isinstance(order, MakeWar) for order in orders))
    for order in orders:
        if order.actions:
            done = turn.carry_out(order)
            if done and isinstance(order, BuildRoads):
                roads.add(turn.get(Hex, each) for each in order.hexes)


def settle_event(turn: Turn, realm: Realm) -> None:
    """Places Immigrants or an Unexpected Harvest: where the ruler said, or else in the capital or poorest hex."""
    tables, event, lands = turn.tables, f.event_of(turn, realm), turn.all(Hex, owner=realm.id)
    if event.effect == "harvest" and not realm.struck:
        [poorest] = f.hexes_affected(turn, realm)
        with turn.outcome(facts.HEX_CHOSEN, realm, hex=poorest, event=realm.event):
            turn.put(replace(realm, struck=(poorest.id,)))
    roomy = {land.id: land for land in lands if land.bases < tables.most_bases}
    if event.effect == "immigrants" and event.size > 0 and roomy:
        wanted = [roomy[each] for each in (*realm.struck, realm.capital) if each in roomy]
        home = wanted[0] if wanted else largest_town(tables, list(roomy.values()))
        number = min(event.size, tables.most_bases - home.bases)
        with turn.outcome(facts.SETTLED, realm, bases=number, hex=home):
            turn.put(replace(home, bases=home.bases + number))


def gather_resources(turn: Turn, realm: Realm) -> Realm:
    resources = f.season_resources(turn, realm)
    with turn.outcome(facts.GATHERED, realm, resources=resources):
        return turn.put(replace(realm, stock=resources.whole))


def check_hardship(turn: Turn, realm: Realm, relief: int) -> Realm:
    tables, rise = turn.tables, turn.options.hardship_rise
    modifiers = {
        "relief": relief // tables.relief_step,
        **f.benefits(turn, realm, "hardship"),
        **f.from_ally(turn, realm, "hardship"),
    }
    roll = turn.roll(facts.HARDSHIP, realm, target=realm.hardship, modifiers=modifiers)
    if not roll.success:
        with turn.outcome(facts.HARDSHIP_STRUCK, realm, because=roll, hardship=realm.hardship + rise if rise else None):
            return turn.put(replace(realm, hungry=True, hardship=realm.hardship + rise))
    if realm.hardship > tables.hardship_eases_above:
        eased = realm.hardship - tables.hardship_easing
        with turn.outcome(facts.HARDSHIP_EASED, realm, because=roll, hardship=eased):
            return turn.put(replace(realm, hardship=eased))
    return realm


def keep_accounts(turn: Turn, realm: Realm, roads: RoadNetworks) -> Realm:
    if not realm.anarchy:
        income = f.taxes(turn, realm)
        with turn.outcome(facts.TAXED, realm, income=income, rate=realm.tax):
            realm = turn.earn(realm, income)
        for partner, income in f.trade(turn, realm, roads.join):
            with turn.outcome(facts.TRADED, realm, income=income, partner=partner):
                realm = turn.earn(realm, income)
        cost = f.maintenance(turn, realm)
        if cost.value:
            with turn.outcome(facts.MAINTAINED, realm, cost=cost):
                realm = turn.charge(realm, cost)
    event = f.event_of(turn, realm)
    if event.effect == "upkeep" and event.size > 0:
        return pay_upkeep(turn, realm, event.size)
    return realm


def pay_upkeep(turn: Turn, realm: Realm, price: int) -> Realm:
    """Pays for as many bases as the gold covers. The smallest towns are lost first, and the capital last."""
    bases = f.bases(turn, realm)
    kept = min(bases, max(realm.treasury, 0) // price)
    if kept:
        cost = amount(bases=kept).times(upkeep=price)
        with turn.outcome(facts.UPKEEP, realm, cost=cost, bases=kept):
            realm = turn.pay(realm, cost)
    unpaid = bases - kept
    for land in sorted(turn.all(Hex, owner=realm.id), key=lambda land: (land.id == realm.capital, land.bases)):
        number = min(unpaid, land.bases)
        if number:
            lose_bases(turn, realm, land, number)
            unpaid -= number
    return realm


def close_season(turn: Turn, realm: Realm, played: bool) -> None:
    """Stores what is left, and clears all that lasts a season. This waits until every realm has had its turn."""
    serving = tuple(last for last in realm.mercenaries if last > turn.number)
    if serving != realm.mercenaries:
        with turn.outcome(facts.MERCENARIES_LEFT, realm):
            realm = turn.put(replace(realm, mercenaries=serving))
    if played or realm.place or realm.event:
        stored = min(realm.stock, sum(f.benefits(turn, realm, "storage").values()))
        with turn.outcome(facts.SEASON_ENDED, realm, stored=stored, unused=realm.stock - stored):
            turn.put(
                replace(
                    realm, stored=stored, festival=realm.feasting, feasting=0, stock=0, place=None, hungry=False,
                    quelling=None, event=None, omen=0, struck=(), windfall=0, favour=None, won=(), lost=(),
                )
            )  # fmt: skip

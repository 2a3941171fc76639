"""The discontent roll, and anarchy."""

from turnledger.domain.kit import Roll, amount, replace

from .. import facts
from .. import formulas as f
from ..model import Hex, Realm, Turn
from ..model.grid import distance


def check_discontent(turn: Turn, realm: Realm, at_war: bool) -> None:
    target = amount(discontent=realm.discontent)
    if realm.hungry:
        target = target.plus(hardship=turn.tables.hardship_unrest)
    modifiers = f.discontent_modifiers(turn, realm, units_keeping_order(turn, realm, at_war))
    roll = turn.roll(facts.DISCONTENT, realm, target=target, modifiers=modifiers)
    if realm.anarchy and roll.success:
        restore_order(turn, realm, roll)
    elif realm.anarchy:
        prolong_anarchy(turn, realm, roll)
    elif roll.success:
        keep_calm(turn, realm, roll)
    else:
        raise_discontent(turn, realm, roll)


def units_keeping_order(turn: Turn, realm: Realm, at_war: bool) -> int:
    """How many units keep order: as many as ordered, or else all of them, but none in a season of war."""
    troops = f.strength(turn, realm)
    if realm.quelling is not None:
        return min(realm.quelling, troops)
    return 0 if at_war else troops


def keep_calm(turn: Turn, realm: Realm, roll: Roll) -> None:
    if realm.discontent > turn.tables.discontent_eases_above:
        discontent = realm.discontent - turn.tables.discontent_easing
        with turn.outcome(facts.CALMED, realm, because=roll, discontent=discontent):
            turn.put(replace(realm, discontent=discontent, failures=0))
    elif realm.failures:
        with turn.outcome(facts.CALMED, realm, because=roll, discontent=None):
            turn.put(replace(realm, failures=0))


def raise_discontent(turn: Turn, realm: Realm, roll: Roll) -> None:
    discontent = realm.discontent + turn.tables.discontent_rise
    failures = realm.failures + 1
    with turn.outcome(facts.UNREST, realm, because=roll, discontent=discontent, failures=failures):
        realm = turn.put(replace(realm, discontent=discontent, failures=failures))
    if failures >= turn.tables.failures_to_anarchy:
        with turn.outcome(facts.ANARCHY, realm, because=roll):
            realm = turn.put(replace(realm, anarchy=True))
        if turn.options.anarchy_damage:
            lose_deserters(turn, realm, roll)
            loot_treasury(turn, realm, roll)
            lose_outlying_hexes(turn, realm, roll)


def prolong_anarchy(turn: Turn, realm: Realm, roll: Roll) -> None:
    lowest = min(turn.tables.discontent_start, realm.discontent)
    discontent = max(realm.discontent - turn.tables.anarchy_easing, lowest)
    with turn.outcome(facts.ANARCHY_LASTS, realm, because=roll, discontent=discontent):
        realm = turn.put(replace(realm, discontent=discontent, failures=realm.failures + 1))
    if turn.options.anarchy_damage:
        lose_deserters(turn, realm, roll)
        loot_treasury(turn, realm, roll)


def restore_order(turn: Turn, realm: Realm, roll: Roll) -> None:
    with turn.outcome(facts.ORDER_RESTORED, realm, because=roll):
        turn.put(replace(realm, anarchy=False, discontent=turn.tables.discontent_start, failures=0))


def lose_deserters(turn: Turn, realm: Realm, roll: Roll) -> None:
    units = min(turn.tables.anarchy_desertion, realm.military)
    if units:
        with turn.outcome(facts.DESERTED, realm, because=roll, units=units):
            turn.put(replace(realm, military=realm.military - units))


def loot_treasury(turn: Turn, realm: Realm, roll: Roll) -> None:
    loss = amount(treasury=realm.treasury).times(percent=turn.tables.anarchy_looting).over(hundred=100).down()
    if loss.whole > 0:
        with turn.outcome(facts.LOOTED, realm, because=roll, loss=loss):
            turn.charge(realm, loss)


def lose_outlying_hexes(turn: Turn, realm: Realm, roll: Roll) -> None:
    """Takes the hexes furthest from the capital out of the realm. The capital itself never breaks away."""
    capital = realm.capital or ""
    others = [land for land in turn.all(Hex, owner=realm.id) if land.id != capital]
    others.sort(key=lambda land: distance(land.id, capital), reverse=True)
    for land in others[: turn.tables.anarchy_secessions]:
        with turn.outcome(facts.SECEDED, realm, because=roll, hex=land):
            turn.put(replace(land, owner=None, guard=False))

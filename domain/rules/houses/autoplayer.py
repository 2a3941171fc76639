"""Plays a house: pull down the strong, now and then with a partner, and plan for a strength or a weakness."""

from bisect import bisect_left
from collections.abc import Iterator
from random import Random

from turnledger.domain import kit

from .formulas import bank_of, current_terms, modified_stat
from .model import House, View
from .model.intents import Attack, attack_in
from .orders import Cancel, Plan, TakeTurn, UseStat
from .tables import STATS, Stat

PROJECTS: dict[Stat, tuple[str, ...]] = {
    "resources": ("Audit the warehouses", "Fill the granaries against a siege"),
    "influence": ("Root out informers in the household", "Settle the quarrel among the cousins"),
    "military": ("Drill the gate guards", "Fortify the river estates"),
    "chi": ("Renew the wards on the ancestral hall", "Chart the dragon lines under the gardens"),
}
_PLANS: dict[Stat, tuple[str, ...]] = {
    "resources": ("Open a caravan road to the salt coast", "Marry an heir into a banking family"),
    "influence": ("Place a daughter in the ministry of rites", "Host the midsummer poetry contest"),
    "military": ("Take a disbanded border company into service", "Found a school of swordsmanship"),
    "chi": ("Coax a hermit down from the mountain", "Recover a lost jade compass"),
}
_GUARD = "Guard the estates"
_MOST_INTENTS = 3
_PACT_MONTHS = 3


def autoplay(view: View, house: House, random: Random) -> Iterator[kit.Order]:
    best, second = sorted(STATS, key=lambda stat: -sum(current_terms(house, stat).values()))[:2]
    partner, near, in_pact = _partner_and_rivals(view, house)
    rivals = [rival for rival in near or filter(None, [partner]) if _is_threat(view, house, rival)]
    allies: tuple[str, ...] = ()
    if partner and in_pact and (attack := _joint_attack(view, near)):
        week, allies = 2, (partner.id,)
    else:
        week = next((move.week for move in house.last_turns if move.type == "offensive"), 0)
        week = week if week in (1, 2) and random.random() < 0.7 else random.randint(1, 2)
        attack = _own_attack(house, rivals, best, random)
    aim = attack.intent if attack else ""
    if attack:
        yield TakeTurn(week, "offensive", best, aim, allies=allies)
    guard = _defence(view, house, 3 - week, second, rivals, aim, random)
    yield guard
    stale = [intent for intent in house.intents if intent not in (aim, guard.intent)]
    if stale and len(house.intents) > _MOST_INTENTS:
        yield Cancel(min(stale, key=house.intents.__getitem__))
    # A plan that the GM must judge is work for the GM, so those are rare.
    highest = view.tables.highest_stat
    keenness = 2 * (1 - _power(house) / (len(STATS) * highest)) if view.options.plan_chance else 0.05
    if (growing := [stat for stat in STATS if house.stat(stat) < highest]) and random.random() < keenness:
        stat = random.choice((min, max))(growing, key=house.stat)
        yield Plan(stat, random.choice(_PLANS[stat]))
    if random.random() < 0.02:
        yield UseStat("influence", "Seek an audience with the king")


def _power(house: House) -> int:
    return house.resources + house.influence + house.military + house.chi


def _partner_and_rivals(view: View, house: House) -> tuple[House | None, list[House], bool]:
    """Its partner, the few rivals that the two watch, and whether they act together this month.

    Both work this out from what is public, so they agree without a word between them.
    """
    ids = view.ids(House)
    place = bisect_left(ids, house.id)
    pair = ids[place - place % 2 : place - place % 2 + 2]
    near = sorted({ids[(place - place % 2 + step) % len(ids)] for step in (-3, -2, -1, 2, 3, 4)} - set(pair))
    partner = next((view.get(House, each) for each in pair if each != house.id), None)
    return partner, [view.get(House, each) for each in near], (view.number // _PACT_MONTHS + place // 2) % 4 == 0


def _is_great(view: View, house: House) -> bool:
    return 2 * _power(house) > len(STATS) * view.tables.highest_stat


def _is_threat(view: View, house: House, rival: House) -> bool:
    """The weak are left to recover, which keeps a long game from wearing every stat away."""
    return _is_great(view, rival) or 3 * _power(rival) > 4 * _power(house)


def _joint_attack(view: View, near: list[House]) -> Attack | None:
    leader = max(near, key=_power, default=None)
    return Attack(leader.id, max(STATS, key=leader.stat)) if leader and _is_great(view, leader) else None


def _own_attack(house: House, rivals: list[House], stat: Stat, random: Random) -> Attack | None:
    """Goes on with an attack that has successes banked, or else picks a strong rival and a stat within reach."""
    reach = modified_stat(house, stat) + 2

    def within_reach(rival: House, attacked: Stat) -> bool:
        return rival.stat(attacked) > 0 and modified_stat(rival, attacked) <= reach

    by_id = {rival.id: rival for rival in rivals}
    begun = [attack for attack in map(attack_in, house.intents) if attack and attack.target in by_id]
    begun = [attack for attack in begun if within_reach(by_id[attack.target], attack.stat)]
    if begun and random.random() < 0.85:
        return max(begun, key=lambda attack: bank_of(house, attack.intent))
    for rival in random.choices(rivals, [_power(rival) ** 3 + 1 for rival in rivals], k=3) if rivals else ():
        if stats := [each for each in STATS if within_reach(rival, each)]:
            return Attack(rival.id, random.choice(stats))
    return None


def _defence(
    view: View, house: House, week: int, stat: Stat, rivals: list[House], aim: str, random: Random
) -> TakeTurn:
    """Guards the house or works on a project until the bank is full, and then may lay up successes against a rival."""
    project = next((each for each in (*PROJECTS[stat], _GUARD) if each in house.intents), None)
    if project is None:
        # The GM may be asked about a project, so those are rare.
        project = random.choice(PROJECTS[stat]) if random.random() < 0.1 or not view.options.defence_effect else _GUARD
    if bank_of(house, project) >= modified_stat(house, stat):
        attack = _own_attack(house, rivals, stat, random)
        if attack and attack.intent != aim and bank_of(house, attack.intent) < modified_stat(house, stat):
            return TakeTurn(week, "defensive", stat, attack.intent, hold=True)
    return TakeTurn(week, "defensive", stat, project, inward=True)

"""The arithmetic of the rules."""

from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Literal, TypeAlias

from turnledger.domain import kit
from turnledger.domain.kit import PUBLIC, Amount, amount, slug

from .model import House, Move, World
from .model.intents import attack_in, count_for
from .tables import STATS, Month, Options, Stat

Rank: TypeAlias = Literal["major", "minor", "vulnerable"]
formula = kit.Formulas()


def _with_modifiers(house: House, stat: Stat) -> dict[str, int]:
    terms: dict[str, int] = {stat: house.stat(stat)}
    for modifier in house.modifiers:
        if modifier.stat == stat:
            name = f"for {modifier.reason}"
            terms[name] = terms.get(name, 0) + modifier.amount
    return terms


def modified_stat(house: House, stat: Stat) -> int:
    """The stat as everyone knows it, which is also the most that it can bank for one intent."""
    return max(0, sum(_with_modifiers(house, stat).values())) if house.modifiers else house.stat(stat)


def current_terms(house: House, stat: Stat) -> dict[str, int]:
    """The stat with its modifiers and less its debt, as terms that never add up to less than zero."""
    terms = _with_modifiers(house, stat)
    if house.debt:
        terms["debt"] = -house.debt.get(stat, 0)
    if (total := sum(terms.values())) < 0:
        terms["to stay at zero"] = -total
    return terms


def current(world: World, house: House, stat: Stat) -> Amount:
    return amount(**current_terms(house, stat))


for _stat in STATS:
    formula(House, f"current_{_stat}")(partial(current, stat=_stat))


@formula(House, "banked")
def banked(world: World, house: House) -> Amount | int:
    return amount(**{f"for {intent}": count for intent, count in house.intents.items()}) if house.intents else 0


@formula(House, "rank", Rank, seen=PUBLIC)
def rank(world: World, house: House) -> Rank:
    zeros = len(house.zeros())
    if zeros == 0:
        return "major"
    return "minor" if zeros == 1 else "vulnerable"


@formula(House, "power", seen=PUBLIC)
def power(world: World, house: House) -> Amount:
    """The sum of the four stats. It orders the standings, and no rule reads it."""
    return amount(resources=house.resources, influence=house.influence, military=house.military, chi=house.chi)


def month_of(options: Options, turn: int) -> Month | None:
    return options.months[(turn - 1) % len(options.months)] if options.months else None


def is_static(house: House, move: Move) -> bool:
    last = house.last_in(move.week)
    return (
        last is not None
        and last.type == move.type
        and last.stat == move.stat
        and slug(last.intent) == slug(move.intent)
    )


def turn_modifiers(world: World, house: House, move: Move, targeted: bool) -> dict[str, int]:
    """All that the die is taken from: the current stat, and the turn table."""
    table = world.tables.offensive if move.type == "offensive" else world.tables.defensive
    terms = current_terms(house, move.stat)
    if targeted:
        terms["targeted"] = table.targeted
    else:
        terms["not targeted"] = table.not_targeted
    if is_static(house, move):
        terms["static"] = table.static
    else:
        terms["dynamic"] = table.dynamic
    if move.inward:
        terms["inward"] = table.inward
    ruled = house.month.get(move.type)
    month = None if ruled else month_of(world.options, world.number)
    if ruled == "corresponds" or (month and move.stat in month.favours):
        terms["corresponds to the month"] = table.corresponds
    if ruled == "opposes" or (month and move.stat in month.opposes):
        terms["opposes the month"] = table.opposes
    return terms


def bank_of(house: House, intent: str) -> int:
    return count_for(house.intents, intent)


def total_of(world: World, house: House, move: Move, successes: int) -> Amount:
    """What a house has for an intent: its bank and this week's successes, up to twice the stat."""
    return _total(bank_of(house, move.intent), successes, world.tables.total_multiple * modified_stat(house, move.stat))


# Stats are small numbers, so the same few sums come up week after week.
@lru_cache(maxsize=4096)
def _total(banked: int, gained: int, limit: int) -> Amount:
    return amount(banked=banked, gained=gained).at_most(limit=limit)


def pooled(world: World, totals: Mapping[str, Amount]) -> Amount:
    """The successes of allies together: the largest total in full, the next by half, the next by a third, and so on."""
    if len(totals) == 1:
        return next(iter(totals.values()))
    shares = {}
    for place, (house, total) in enumerate(sorted(totals.items(), key=lambda pair: -pair[1].value), start=1):
        share = total if place == 1 else total.over(place=place).down()
        shares[house] = share.at_least(least_share=min(world.tables.least_share, total.whole))
    return amount(**shares)


def guards(move: Move) -> bool:
    """Whether a turn guards its house: it is defensive, is kept up, and is no attack."""
    return move.type == "defensive" and not move.ended and not attack_in(move.intent)


def guard_of(house: House) -> int:
    """The bank of the defensive turn that a house keeps up."""
    return max((bank_of(house, move.intent) for move in house.last_turns if guards(move)), default=0)


def needed(world: World, houses: list[House], intent: str, fresh_guards: Mapping[str, int]) -> Amount | None:
    """The successes that an intent needs. Free text has no number until the GM gives one.

    `fresh_guards` are the banks that this week's defensive turns are about to leave, by house.
    """
    ruled, attack = max(count_for(house.needs, intent) for house in houses), attack_in(intent)
    if ruled:
        number = amount(ruling=ruled)
    elif attack:
        target = world.get(House, attack.target)
        number = current(world, target, attack.stat).at_least(least_needed=world.tables.least_needed)
        guard = fresh_guards.get(target.id, guard_of(target)) if world.options.defence_effect else 0
        if guard:
            number = number.plus(defence=amount(banked=guard).over(divisor=world.tables.defence_divisor).down())
    else:
        return None
    return number.plus(to_exceed_it=1) if world.options.must_exceed else number

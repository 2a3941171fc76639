"""A season: income, upkeep, three monthly rounds, and growth."""

from collections import Counter

from turnledger.domain import kit, warfare
from turnledger.domain.kit import replace

from .. import facts
from ..formulas import estate_of, expenses, regency_gain
from ..model import Domain, Holding, Province, Regiment, Turn, regent_of, room_for
from ..orders.experience import end_month, fit_hirelings_to_court
from ..orders.influence import withdraw
from ..orders.season import ROUNDS
from ..orders.war import War
from .marching import ask_about_arrival, march
from .war import RegentsTheatre, recover_regiments

_MONTHS = dict(zip(ROUNDS, ("first", "second", "third"), strict=True))


def income(turn: Turn) -> None:
    for domain in turn.all(Domain):
        estate, regent = estate_of(turn, domain), regent_of(turn, domain)
        gold, regency = estate.gold, regency_gain(turn.tables, domain, regent, estate.regency(regent))
        if regency.value:
            with turn.outcome(facts.REGENCY, domain, regency=regency):
                turn.put(replace(domain, regency=domain.regency + regency.whole))
        if gold.value:
            with turn.outcome(facts.TAXED, domain, income=gold):
                turn.earn(domain, gold)


def upkeep(turn: Turn) -> None:
    for domain in turn.all(Domain):
        fit_hirelings_to_court(turn, domain)
        for line, cost in expenses(turn, domain).items():
            if cost.value:
                with turn.outcome(facts.UPKEEP[line], domain, cost=cost):
                    turn.charge(domain, cost)
        recover_regiments(turn, domain)


def play_round(turn: Turn) -> None:
    """The domains act and march in order of initiative. Battles and sieges follow, once all have moved."""
    arrivals: dict[str, set[str]] = {}
    for domain, orders in in_initiative_order(turn):
        for order in orders:
            if turn.carry_out(order) and isinstance(order, War) and order.halts(turn):
                arrivals.setdefault(order.provinces[0], set()).add(domain.id)
        for province_id in march(turn, domain):
            arrivals.setdefault(province_id, set()).add(domain.id)
            if not turn.options.battles:
                ask_about_arrival(turn, domain, turn.get(Province, province_id))
    if turn.options.battles:
        warfare.fight_round(RegentsTheatre(turn), arrivals)
    for domain in turn.all(Domain):
        end_month(turn, domain, _MONTHS[turn.phase])


def in_initiative_order(turn: Turn) -> list[tuple[Domain, list[kit.Order]]]:
    """The domains that have something to do this round, and their orders. Those that tie roll off."""
    acting, initiative = [], {}
    for domain in turn.all(Domain):
        regent = regent_of(turn, domain)
        level = regent.level(turn.tables) if regent else 0
        roll = turn.roll(facts.INITIATIVE, domain, modifiers={"regent's level": level})
        orders = turn.due(domain)
        if orders or any(regiment.march for regiment in turn.all(Regiment, domain=domain.id)):
            acting.append((domain, orders))
            initiative[domain.id] = roll.total
    how_many, ranks = Counter(initiative.values()), {}
    for domain_id, total in initiative.items():
        roll_off = turn.roll(facts.TIE, domain_id, turn.phase).total if how_many[total] > 1 else 0
        ranks[domain_id] = (total, roll_off)
    return sorted(acting, key=lambda each: ranks[each[0].id], reverse=True)


def growth(turn: Turn) -> None:
    tables = turn.tables
    if kit.season_of(turn.options, turn.number) == "autumn" and tables.autumn_growth:
        add_autumn_growth(turn)
    for province in turn.all(Province):
        # Secondary terrain only ever raises the multiplier, so this test spares most provinces the full calculation.
        if province.growth >= (province.level(tables) + 1) * tables.terrains[province.terrain].growth_multiplier:
            grow(turn, province)
        for pledge in province.pledges:
            withdraw(turn, province, pledge)
    warfare.annex_occupied(RegentsTheatre(turn))


def add_autumn_growth(turn: Turn) -> None:
    points = turn.tables.autumn_growth
    by_owner: dict[str | None, list[Province]] = {}
    for province in turn.all(Province):
        if province.can_grow(turn.tables):
            by_owner.setdefault(province.owner, []).append(province)
    for owner, provinces in by_owner.items():
        with turn.outcome(facts.HARVEST, owner, points=points, provinces=provinces):
            for province in provinces:
                turn.put(replace(province, growth=province.growth + points))


def grow(turn: Turn, province: Province) -> None:
    """Turns growth points into levels. What is left over counts toward the next."""
    tables = turn.tables
    for _ in tables.province_levels:
        needed = province.growth_needed(tables)
        if province.growth < needed.whole or not province.can_grow(tables):
            return
        level = province.level(tables) + 1
        people = tables.province_levels[str(level)].population
        with turn.outcome(facts.GREW, province.owner, province=province, level=level, population=people, points=needed):
            province = turn.put(replace(province, population=people, growth=province.growth - needed.whole))
        fade_sources(turn, province)


def fade_sources(turn: Turn, province: Province) -> None:
    """Takes levels from the sources that no longer fit: the highest first, and by lot among equals."""
    for _ in range(-room_for(turn, province, "source")):
        sources = [each for each in turn.all(Holding, province=province.id) if each.species == "source"]
        top = max(source.level for source in sources)
        highest = [source for source in sources if source.level == top]
        source, lot = turn.draw_lots(facts.LOT, kit.GM, highest, province.id)
        with turn.outcome(facts.FADED, source.domain, because=lot, province=province, level=top - 1):
            turn.put(replace(source, level=top - 1))


PHASES = (
    kit.Phase("income", income),
    kit.Phase("upkeep", upkeep),
    *(kit.Phase(name, play_round) for name in ROUNDS),
    kit.Phase("growth", growth),
)

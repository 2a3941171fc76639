"""People on the move: immigration, and the settlers that a yeoman colony draws."""

from collections import Counter

from msgspec import Struct

from turnledger.domain.kit import Amount, Roll, amount

from .. import facts
from .. import formulas as f
from ..formulas.slots import Job
from ..model import Hero, Province, Realm, Turn
from ..orders.people import Immigrate
from . import settling


class Migration(Struct):
    source: Province
    province: Province
    people: Amount
    rolls: list[Roll]


def _share_out(waves: list[Migration]) -> None:
    """When a source has too few people for all who draw on it, each gets the same share of what it rolled."""
    wanted: Counter[str] = Counter()
    for wave in waves:
        wanted[wave.source.id] += wave.people.whole
    for wave in waves:
        if wanted[wave.source.id] > wave.source.population:
            share = wave.people.whole * wave.source.population // wanted[wave.source.id]
            wave.people = wave.people.at_most(people_there=share)


def _cap_sources(turn: Turn, waves: list[Migration]) -> None:
    for source_id in sorted({wave.source.id for wave in waves}):
        settling.apply_caps(turn, turn.get(Province, source_id))


def immigrate(turn: Turn, jobs: list[Job]) -> None:
    tables, drawn = turn.tables, list[tuple[Immigrate, Migration]]()
    for job in jobs:
        assert isinstance(job.order, Immigrate)
        if isinstance(job.worker, Province):
            drawn.append((job.order, _draw(turn, job.order)))
    reached = {wave.province.id for _, wave in drawn}
    bards = [job for job in jobs if isinstance(job.worker, Hero)]
    for job in bards:
        if job.order and job.site not in reached:
            turn.fail(job.order, "No province encourages immigration there this turn.")
    bard_orders = {job.site: job.order for job in bards}
    _share_out([wave for _, wave in drawn])
    for order, wave in drawn:
        realm, bard = turn.get(Realm, order.giver), bard_orders.get(wave.province.id)
        building = amount(rate=tables.immigration_construction)
        building = building.percent(lyre_of_building=-tables.lyre_discount if bard else 0).down()
        each = amount(cost=tables.immigration_cost, construction=building)
        people = wave.people.at_most(paid_for=max(realm.treasury, 0) // each.whole) if each.whole else wave.people
        if people.whole:
            cost, causes = each.times(people=people.whole), [order, bard, *wave.rolls]
            with turn.outcome(
                facts.IMMIGRATED,
                realm,
                because=causes,
                people=people,
                source=wave.source,
                province=wave.province,
                cost=cost,
            ):
                turn.pay(realm, cost)
                settling.resettle(turn, wave.source.id, wave.province.id, people.whole)
        elif wave.people.whole:
            problem = f"Each thousand costs {turn.money(each)}, and {realm.name} has {turn.money(realm.treasury)}."
            turn.fail(order, problem, wave.rolls)
        else:
            turn.fail(order, f"Nobody comes from {wave.source.name}.", wave.rolls)
    _cap_sources(turn, [wave for _, wave in drawn])


def _draw(turn: Turn, order: Immigrate) -> Migration:
    source, province = turn.get(Province, order.source or order.who), turn.get(Province, order.place or order.who)
    here, there, dice = f.appeal(turn, province), f.appeal(turn, source), turn.tables.immigration_dice
    modifiers = {"Life-Quality here": here, "Life-Quality there": -there}
    if source.owner != province.owner:
        modifiers = {"difference in Life-Quality": here - there}
    roll = turn.roll(
        facts.IMMIGRATION, order.giver, province.id, modifiers=modifiers, count=dice.count, sides=dice.sides
    )
    people = amount(roll=roll.total).at_least(nothing=0)
    if province.colony and (factor := turn.tables.colonies[province.colony].immigration) != 1:
        people = people.times(colony=factor)
    return Migration(source, province, people, [roll])


def draw_settlers(turn: Turn) -> None:
    waves, dice = [], turn.tables.settler_dice
    for colony in settling.colonies(turn):
        if colony.owner and colony.colony and turn.tables.colonies[colony.colony].settlers:
            poorest = _poorest(turn, colony)
            if poorest:
                rolls = [turn.roll(facts.SETTLERS, colony.owner, colony.id, count=dice.count, sides=dice.sides)]
                source, lot = turn.draw_lots(facts.ORIGIN, colony.owner, poorest, colony.id)
                rolls += [lot] if lot else []
                waves.append(Migration(source, colony, amount(roll=rolls[0].total).at_least(nothing=0), rolls))
    _share_out(waves)
    for wave in waves:
        if wave.people.whole:
            with turn.outcome(
                facts.SETTLED,
                wave.province.owner,
                because=wave.rolls,
                people=wave.people,
                source=wave.source,
                province=wave.province,
            ):
                settling.resettle(turn, wave.source.id, wave.province.id, wave.people.whole)
    _cap_sources(turn, waves)


def _poorest(turn: Turn, colony: Province) -> list[Province]:
    """Of the realm's provinces and the colony's neighbours, those with the lowest Life-Quality and most people."""
    near = [*turn.all(Province, owner=colony.owner), *turn.linked(colony, "neighbours")]
    lived_in = {each.id: each for each in near if each.population and each.id != colony.id}
    ranks = {key: (f.appeal(turn, each), -each.population) for key, each in lived_in.items()}
    lowest = min(ranks.values(), default=None)
    return [lived_in[key] for key in sorted(ranks) if ranks[key] == lowest]

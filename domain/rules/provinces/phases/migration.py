"""People on the move: immigration, and the settlers that a yeoman colony draws."""

from collections import Counter
from typing import Any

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

    def figures(self) -> dict[str, Any]:
        return {"people": self.people, "source": self.source, "province": self.province}


def _share_out(migrations: list[Migration]) -> None:
    """Cuts the migrations from a source with too few people, so that each gets the same share of its roll."""
    wanted: Counter[str] = Counter()
    for migration in migrations:
        wanted[migration.source.id] += migration.people.whole
    for migration in migrations:
        if wanted[migration.source.id] > migration.source.population:
            share = migration.people.whole * migration.source.population // wanted[migration.source.id]
            migration.people = migration.people.at_most(people_there=share)


def _cap_sources(turn: Turn, migrations: list[Migration]) -> None:
    for source_id in sorted({migration.source.id for migration in migrations}):
        settling.apply_caps(turn, turn.get(Province, source_id))


def immigrate(turn: Turn, jobs: list[Job]) -> None:
    tables, drawn = turn.tables, list[tuple[Immigrate, Migration]]()
    for job in jobs:
        assert isinstance(job.order, Immigrate)
        if isinstance(job.worker, Province):
            drawn.append((job.order, _draw(turn, job.order)))
    reached = {migration.province.id for _, migration in drawn}
    bards = [job for job in jobs if isinstance(job.worker, Hero)]
    for job in bards:
        if job.order and job.site not in reached:
            turn.fail(job.order, "No province encourages immigration there this turn.")
    bard_orders = {job.site: job.order for job in bards}
    _share_out([migration for _, migration in drawn])
    for order, migration in drawn:
        realm, bard = turn.get(Realm, order.giver), bard_orders.get(migration.province.id)
        building = amount(rate=tables.immigration_construction)
        building = building.percent(lyre_of_building=-tables.lyre_discount if bard else 0).down()
        each = amount(cost=tables.immigration_cost, construction=building)
        people = (
            migration.people.at_most(paid_for=max(realm.treasury, 0) // each.whole) if each.whole else migration.people
        )
        if people.whole:
            cost, causes = each.times(people=people.whole), [order, bard, *migration.rolls]
            migration.people = people
            with turn.outcome(facts.IMMIGRATED, realm, because=causes, **migration.figures(), cost=cost):
                turn.pay(realm, cost)
                settling.resettle(turn, migration.source.id, migration.province.id, people.whole)
        elif migration.people.whole:
            problem = f"Each thousand costs {turn.money(each)}, and {realm.name} has {turn.money(realm.treasury)}."
            turn.fail(order, problem, migration.rolls)
        else:
            turn.fail(order, f"Nobody comes from {migration.source.name}.", migration.rolls)
    _cap_sources(turn, [migration for _, migration in drawn])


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
    migrations, dice = [], turn.tables.settler_dice
    for colony in settling.colonies(turn):
        if colony.owner and colony.colony and turn.tables.colonies[colony.colony].settlers:
            poorest = _poorest(turn, colony)
            if poorest:
                rolls = [turn.roll(facts.SETTLERS, colony.owner, colony.id, count=dice.count, sides=dice.sides)]
                source, lot = turn.draw_lots(facts.ORIGIN, colony.owner, poorest, colony.id)
                if lot:
                    rolls.append(lot)
                migrations.append(Migration(source, colony, amount(roll=rolls[0].total).at_least(nothing=0), rolls))
    _share_out(migrations)
    for migration in migrations:
        if migration.people.whole:
            with turn.outcome(facts.SETTLED, migration.province.owner, because=migration.rolls, **migration.figures()):
                settling.resettle(turn, migration.source.id, migration.province.id, migration.people.whole)
    _cap_sources(turn, migrations)


def _poorest(turn: Turn, colony: Province) -> list[Province]:
    """Of the realm's provinces and the colony's neighbours, those with the lowest Life-Quality and most people."""
    near = [*turn.all(Province, owner=colony.owner), *turn.linked(colony, "neighbours")]
    lived_in = {each.id: each for each in near if each.population and each.id != colony.id}
    ranks = {key: (f.appeal(turn, each), -each.population) for key, each in lived_in.items()}
    lowest = min(ranks.values(), default=None)
    return [lived_in[key] for key in sorted(ranks) if ranks[key] == lowest]

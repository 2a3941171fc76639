"""The founding of colonies, and the colonies phase."""

from turnledger.domain.kit import GM, Roll, amount, replace

from .. import facts
from .. import formulas as f
from ..formulas.slots import ActionSlots
from ..model import Hero, Province, Realm, Turn
from ..orders.people import Colonize, MoveSlaves
from . import migration, settling


def found_colonies(turn: Turn, orders: list[Colonize]) -> None:
    """Founds the colonies that were ordered. Lots are drawn among realms that reach for the same land."""
    claims: dict[str, list[Colonize]] = {}
    for order in orders:
        claims.setdefault(order.place, []).append(order)
    for place, rivals in claims.items():
        order, lot = turn.draw_lots(facts.CLAIM, GM, rivals, place)
        realm, land = turn.get(Realm, order.giver), turn.get(Province, place)
        parent = turn.find(Province, order.who) or turn.get(Hero, order.who)
        blank = replace(land, wealth=0, infrastructure=0, administration=0, law=0, manpower=0)
        with turn.outcome(facts.FOUNDED, realm, because=[order, lot], type=order.type, province=land, parent=parent):
            colony = turn.put(replace(blank, owner=realm.id, colony=order.type, parent=parent.id))
        _survey(turn, colony)
        for loser in rivals:
            if loser is not order:
                turn.fail(loser, f"{realm.name} reached {land.name} first.", lot)


def _survey(turn: Turn, colony: Province) -> None:
    assert colony.colony
    roll: Roll | None = None
    if colony.expected_wealth is None:
        dice = turn.tables.wealth_dice
        roll = turn.roll(facts.WEALTH, colony.owner or GM, colony.id, count=dice.count, sides=dice.sides)
    wealth = amount(roll=roll.total).at_least(nothing=0) if roll else amount(preset=colony.expected_wealth or 0)
    if (factor := turn.tables.colonies[colony.colony].wealth) != 1:
        wealth = wealth.times(colony=factor)
    with turn.outcome(facts.SURVEYED, because=roll, province=colony, wealth=wealth):
        turn.put(replace(colony, expected_wealth=wealth.whole))


def run(turn: Turn) -> None:
    for colony in settling.colonies(turn):
        if colony.expected_wealth is None:
            _survey(turn, colony)
    migration.draw_settlers(turn)
    for order in turn.due():
        if turn.carry_out(order) and isinstance(order, MoveSlaves):
            settling.apply_caps(turn, turn.get(Province, order.source))
    for colony in settling.colonies(turn):
        if colony.colony in turn.tables.tribute_colonies:
            _develop_trade(turn, colony)
    causes = [(colony, _why_it_must_stand_alone(turn, colony)) for colony in settling.colonies(turn)]
    for colony, cause in causes:
        if cause and settling.missing_statistics(colony):
            settling.collapse(turn, colony, cause)
        elif cause:
            settling.make_self_sufficient(turn, colony, cause)


def _develop_trade(turn: Turn, colony: Province) -> None:
    """Raises a trade colony's Wealth. The expected Wealth is hidden, so the arithmetic must not name it."""
    tables = turn.tables
    roads_allow = colony.infrastructure * tables.rating_per_infrastructure
    most = min(colony.expected_wealth or 0, roads_allow, f.ceiling(turn, colony))
    growth = min(tables.tribute_wealth_growth, most - colony.wealth)
    if colony.population and growth > 0:
        wealth = amount(wealth=colony.wealth, trade=growth)
        with turn.outcome(facts.PROSPERED, colony.owner, province=colony, wealth=wealth):
            turn.put(replace(colony, wealth=wealth.whole))


def _why_it_must_stand_alone(turn: Turn, colony: Province) -> str:
    """The cause in words, or an empty string if it stays a colony."""
    if colony.owner is None:
        return "its realm has crumbled"
    parent = f.parent_of(turn, colony)
    if parent is None or colony.id in [each.id for each in ActionSlots(turn, parent).unsupported]:
        return "its parent can no longer support it"
    if isinstance(parent, Province):
        outgrown = colony.population > parent.population
    else:
        # A Yeoman's 10 is the least Population that allows any Manpower, so a colony is given time to raise some.
        outgrown = colony.population > turn.tables.yeoman_statistics and not settling.missing_statistics(colony)
    return "it has outgrown its parent" if outgrown else ""

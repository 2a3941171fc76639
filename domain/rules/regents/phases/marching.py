"""A round's movement of regiments and fleets."""

from turnledger.domain import kit, warfare
from turnledger.domain.kit import Illegal, replace

from .. import facts
from ..model import Domain, Province, Regiment, Turn
from ..tables.characters import LAND_SKILLS
from .war import best_commander


def march(turn: Turn, domain: Domain) -> list[str]:
    """Moves a domain's regiments for one round. Returns the provinces in which a march has ended."""
    marching = [regiment for regiment in turn.all(Regiment, domain=domain.id) if regiment.march]
    afloat = _afloat(turn, marching)
    stops = [_advance(turn, regiment, by_sea=regiment.id in afloat) for regiment in marching]
    return list(dict.fromkeys(filter(None, stops)))


def _afloat(turn: Turn, marching: list[Regiment]) -> set[str]:
    """The ids of the fleets, and of the regiments that they carry: those in the same place with the same route."""
    afloat: set[str] = set()
    for fleet in marching:
        if fleet.arm == "fleet":
            passengers = [
                regiment.id
                for regiment in marching
                if regiment.arm != "fleet" and regiment.id not in afloat
                if (regiment.province, regiment.march) == (fleet.province, fleet.march)
            ]
            afloat.update([fleet.id, *passengers[: turn.tables.fleet_capacity]])
    return afloat


def _advance(turn: Turn, regiment: Regiment, by_sea: bool) -> str | None:
    """Moves a regiment as far as its points go. Returns the province that it enters, if its march ends there."""
    domain, points = regiment.domain, regiment.points + turn.tables.movement_points
    while True:
        here, ahead = turn.get(Province, regiment.province), turn.get(Province, regiment.march[0])
        try:
            cost = regiment.step_cost(turn.tables, here, ahead, by_sea)
        except Illegal as error:
            with turn.outcome(facts.HALTED, domain, regiment=regiment, province=here, reason=str(error)):
                turn.put(replace(regiment, march=(), points=0))
            return None
        if points < cost:
            if points:
                with turn.outcome(facts.MARCHED, domain, regiment=regiment, province=ahead, points=points, cost=cost):
                    turn.put(replace(regiment, points=points))
            return None
        points -= cost
        rest = () if _stops_a_march(turn, domain, ahead) else regiment.march[1:]
        with turn.outcome(facts.ENTERED, domain, regiment=regiment, province=ahead, cost=cost):
            regiment = turn.put(replace(regiment, province=ahead.id, march=rest, points=0))
        if not rest:
            return ahead.id


def _stops_a_march(turn: Turn, domain: str, province: Province) -> bool:
    if turn.options.battles and warfare.at_war(turn, domain, province.owner):
        return True
    return bool(_enemies_in(turn, domain, province))


def _enemies_in(turn: Turn, domain: str, province: Province) -> list[str]:
    present = {regiment.domain for regiment in turn.all(Regiment, province=province.id)}
    return sorted(other for other in present if warfare.at_war(turn, domain, other))


def ask_about_arrival(turn: Turn, domain: Domain, province: Province) -> None:
    """With the option `battles` off: asks the GM about each army that a domain meets, or else about an invasion."""
    if province.owner:
        kit.note_attack(turn, domain.id, province.owner, seen=kit.PUBLIC)
    enemies = _enemies_in(turn, domain.id, province)
    if enemies:
        ours = _roll_warcraft(turn, domain.id, province)
        for enemy in enemies:
            theirs = _roll_warcraft(turn, enemy, province)
            other, totals = turn.get(Domain, enemy), {"ours": ours.total, "theirs": theirs.total}
            turn.ask(
                facts.MET, domain, enemy, province.id, because=(ours, theirs), other=other, province=province, **totals
            )
    elif province.owner and warfare.at_war(turn, domain.id, province.owner):
        turn.ask(facts.UNOPPOSED, domain, province.id, province=province, other=turn.get(Domain, province.owner))


def _roll_warcraft(turn: Turn, domain: str, province: Province) -> kit.Roll:
    army = [regiment for regiment in turn.all(Regiment, province=province.id) if regiment.domain == domain]
    return turn.roll(facts.WARCRAFT, domain, province.id, modifiers=best_commander(turn, army, LAND_SKILLS.warcraft))

"""A round's movement of regiments, and what happens when they meet."""

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, replace

from .. import facts
from ..model import Character, Domain, Province, Regiment, Turn
from ..tables.characters import WARCRAFT


def march(turn: Turn, domain: Domain) -> None:
    """A round's movement for a domain's regiments, and then the armies that they have met."""
    fields = [_advance(turn, regiment) for regiment in turn.all(Regiment, domain=domain.id) if regiment.march]
    for province_id in dict.fromkeys(filter(None, fields)):
        province = turn.get(Province, province_id)
        ours = _warcraft(turn, domain.id, province)
        for other in _strangers(turn, domain.id, province):
            theirs = _warcraft(turn, other, province)
            figures = {
                "other": turn.get(Domain, other),
                "province": province,
                "ours": ours.total,
                "theirs": theirs.total,
            }
            turn.ask(facts.MET, domain, other, province.id, because=(ours, theirs), **figures)


def _advance(turn: Turn, regiment: Regiment) -> str | None:
    """Moves a regiment as far as its points go. Returns the province, if another's army stops it there."""
    points = regiment.points + turn.tables.movement_points
    while regiment.march:
        here, ahead = turn.get(Province, regiment.province), turn.get(Province, regiment.march[0])
        try:
            cost = regiment.step_cost(turn.tables, here, ahead)
        except Illegal as error:
            with turn.outcome(facts.HALTED, regiment.domain, regiment=regiment, province=here, reason=str(error)):
                turn.put(replace(regiment, march=(), points=0))
            break
        if points < cost:
            if points:
                with turn.outcome(
                    facts.MARCHED, regiment.domain, regiment=regiment, province=ahead, points=points, cost=cost
                ):
                    turn.put(replace(regiment, points=points))
            break
        points, met = points - cost, _strangers(turn, regiment.domain, ahead)
        with turn.outcome(facts.ENTERED, regiment.domain, regiment=regiment, province=ahead, cost=cost):
            regiment = turn.put(replace(regiment, province=ahead.id, march=() if met else regiment.march[1:], points=0))
        if met:
            return ahead.id
    return None


def _strangers(turn: Turn, domain: str, province: Province) -> list[str]:
    return sorted({regiment.domain for regiment in turn.all(Regiment, province=province.id)} - {domain})


def _warcraft(turn: Turn, domain: str, province: Province) -> kit.Roll:
    """Martial proficiencies do not stack: the best commander on the field counts."""
    army = [regiment for regiment in turn.all(Regiment, province=province.id) if regiment.domain == domain]
    named = filter(None, (turn.find(Character, regiment.commander) for regiment in army))
    skills = [
        (p.proficiencies.get(WARCRAFT, 0), p.label) for p in named if p.domain == domain and p.may_command(turn.tables)
    ]
    modifiers = {f"{name}'s {WARCRAFT}": points for points, name in sorted(skills)[-1:]}
    return turn.roll(facts.WARCRAFT, domain, province.id, modifiers=modifiers)

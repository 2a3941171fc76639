"""Regiments, commanders and terrain, as the shared rules of battle and siege see them."""

from collections.abc import Sequence

from turnledger.domain import warfare
from turnledger.domain.kit import Amount, Roll, amount, replace

from .. import facts
from ..model import Character, Domain, Province, Regiment, Turn, sea_neighbours
from ..tables.characters import LAND_SKILLS, NAVAL_SKILLS, SIEGECRAFT

Regiments = warfare.Army[Regiment]


def best_commander(turn: Turn, regiments: Sequence[Regiment], proficiency: str) -> dict[str, int]:
    """The modifier from one martial proficiency. These do not stack, so only the best commander counts."""
    skills = []
    for regiment in regiments:
        person = turn.find(Character, regiment.commander)
        if person and person.domain == regiment.domain and person.may_command(turn.tables):
            skills.append((person.proficiencies.get(proficiency, 0), person.label))
    if not skills:
        return {}
    points, name = max(skills)
    return {f"{name}'s {proficiency}": points}


def recover_regiments(turn: Turn, domain: Domain) -> None:
    """Regiments that stand in their domain's own land make up some of their losses."""
    for regiment in turn.all(Regiment, domain=domain.id):
        if regiment.percent_lost and turn.get(Province, regiment.province).owner == domain.id:
            lost = amount(lost=regiment.percent_lost).minus(recovery=turn.tables.regiment_recovery).at_least(none=0)
            with turn.outcome(facts.REINFORCED, domain, regiment=regiment, lost=lost):
                turn.put(replace(regiment, percent_lost=lost.whole or None))


class RegentsTheatre(warfare.Theatre[Province, Regiment]):
    turn: Turn
    province_kind = Province

    def owner_of(self, force: Regiment) -> str:
        return force.domain

    def forces_in(self, province: Province) -> list[Regiment]:
        return self.turn.all(Regiment, province=province.id)

    def is_ship(self, force: Regiment) -> bool:
        return force.arm == "fleet"

    def strength_of(self, force: Regiment) -> Amount:
        return force.battle_strength(self.turn.tables)

    def battle_modifiers(self, army: Regiments) -> dict[str, int]:
        skills = NAVAL_SKILLS if army.naval else LAND_SKILLS
        return best_commander(self.turn, army.forces, skills.warcraft)

    def loss_reductions(self, army: Regiments) -> dict[str, int]:
        skills = NAVAL_SKILLS if army.naval else LAND_SKILLS
        return best_commander(self.turn, army.forces, skills.command)

    def siege_modifiers(self, army: Regiments) -> dict[str, int]:
        return best_commander(self.turn, army.forces, SIEGECRAFT)

    def terrain_modifiers(self, province: Province) -> dict[str, int]:
        tables = self.turn.tables
        by_trail = tables.terrains[province.terrain].infantry[0] or 0
        return {province.terrain: max(by_trail // 2 - tables.open_terrain, 0)}

    def resistance_of(self, province: Province) -> Amount:
        tables = self.turn.tables
        return amount(level=province.level(tables)).times(resistance_a_level=tables.resistance_per_level)

    def reachable_from(self, province: Province, force: Regiment) -> list[Province]:
        if force.arm == "fleet":
            return sea_neighbours(self.turn, province)
        neighbours = self.turn.linked(province, "neighbours")
        return [each for each in neighbours if each.entry_cost(self.turn.tables, force.arm)]

    def relocate(self, force: Regiment, province: Province) -> None:
        self.turn.put(replace(force, province=province.id, march=(), points=0))

    def take_losses(self, force: Regiment, percent: Amount, because: Sequence[Roll]) -> None:
        turn, lost = self.turn, amount(before=force.percent_lost or 0, now=percent.whole)
        if lost.whole >= 100:
            with turn.outcome(facts.REGIMENT_DESTROYED, force.domain, because=because, regiment=force):
                turn.remove(force)
        else:
            with turn.outcome(facts.REGIMENT_WEAKENED, force.domain, because=because, regiment=force, lost=lost):
                turn.put(replace(force, percent_lost=lost.whole))

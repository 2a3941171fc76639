"""Actions on holdings and provinces."""

from turnledger.domain.kit import Amount, Illegal, NotNow, Positive, amount, replace

from .. import facts
from ..formulas import action_cost
from ..model import Domain, DomainId, Holding, Household, Province, ProvinceId, Turn, World, holding_of, room_for
from ..tables.characters import Species
from .base import BY, TAIL, RolledAction, check_owner


def _require_holding(world: World, domain: Domain, species: str, province: Province) -> Holding:
    holding = holding_of(world, domain.id, species, province.id)
    if holding is None:
        raise NotNow(f"{domain.name} has no {species} holding in {province.name}.")
    return holding


_ENLARGE = "improve|expand|increase|raise|strengthen|grow|develop|boost|upgrade"


class RuleHolding(RolledAction, frozen=True, kw_only=True, tag="rule"):
    """Raises a holding by one level. A realm action: each further province takes a court action."""

    syntax = f"{BY} rule {{species}} [holding|holdings] in {{provinces}} {TAIL}"
    wordings = (f"{BY} {_ENLARGE} {{species}} [holding|holdings] in {{provinces}} {TAIL}",)
    action, purpose, realm = "rule", facts.RULE, True
    species: Species
    provinces: tuple[ProvinceId, ...]

    def targets(self) -> tuple[str, ...]:
        return self.provinces

    def proficiency(self) -> str:
        return f"{self.species} rule"

    def eases_by_law(self) -> bool:
        return self.species != "law"

    def base_cost(self, world: World, domain: str, target: str | None) -> Amount:
        holding = holding_of(world, domain, self.species, target or "")
        return action_cost(world.tables, self.action, new_level=holding.level + 1 if holding else 1)

    def check_in(self, world: World, domain: Domain, province: Province) -> None:
        _require_holding(world, domain, self.species, province)
        if room_for(world, province, self.species) < 1:
            most = province.capacity(world.tables, self.species)
            raise NotNow(f"{province.name} has room for {most} levels of {self.species}, and all are held.")

    def extra_difficulty(self, world: World, domain: Domain, province: Province | None) -> dict[str, int | Amount]:
        assert province is not None
        new_level = _require_holding(world, domain, self.species, province).level + 1
        return {"province_level": province.level(world.tables), "new_level": new_level}

    def perform(self, turn: Turn, domain: Domain, house: Household) -> None:
        for province in [turn.get(Province, target) for target in self.provinces]:
            holding = _require_holding(turn, domain, self.species, province)
            level, aim = holding.level + 1, f"rule its {self.species} in {province.name}"
            roll = self.attempt(turn, domain, house, aim, self.species, province=province)
            if roll.success:
                with turn.outcome(
                    facts.RULED, domain, because=roll, species=self.species, province=province, level=level
                ):
                    turn.put(replace(holding, level=level))


class CreateHolding(RolledAction, frozen=True, kw_only=True, tag="create"):
    """Founds a holding of level 0."""

    syntax = f"{BY} create [a] {{species}} [holding] in {{province}} {TAIL}"
    action, purpose = "create", facts.CREATE
    species: Species
    province: ProvinceId

    def targets(self) -> tuple[str, ...]:
        return (self.province,)

    def proficiency(self) -> str:
        return f"{self.species} creation"

    def check_in(self, world: World, domain: Domain, province: Province) -> None:
        if holding_of(world, domain.id, self.species, province.id):
            raise NotNow(f"{domain.name} has a {self.species} holding in {province.name} already.")

    def perform(self, turn: Turn, domain: Domain, house: Household) -> None:
        province = turn.get(Province, self.province)
        holding = Holding.new(domain, self.species, province)
        aim = f"create a {self.species} holding in {province.name}"
        if turn.taken(holding.id):
            raise NotNow(f"Something else is called {holding.name}. Ask the GM to remove it.")
        roll = self.attempt(turn, domain, house, aim, self.species, province=province)
        if roll.success:
            with turn.outcome(facts.FOUNDED, domain, because=roll, species=self.species, province=province):
                turn.create(holding)


class ContestHolding(RolledAction, frozen=True, kw_only=True, tag="contest"):
    """Takes a level from another's holding, or ends one of level 0. A realm action, and rolled in public."""

    syntax = f"{BY} contest {{domain}} {{species}} [holding|holdings] in {{provinces}} {TAIL}"
    action, purpose, realm = "contest", facts.CONTEST, True
    domain: DomainId
    species: Species
    provinces: tuple[ProvinceId, ...]

    def targets(self) -> tuple[str, ...]:
        return self.provinces

    def proficiency(self) -> str:
        return f"{self.species} contest"

    def class_action(self) -> str:
        return self.proficiency()

    def check_in(self, world: World, domain: Domain, province: Province) -> None:
        if self.domain == domain.id:
            raise Illegal("A domain cannot contest its own holding.")
        _require_holding(world, world.get(Domain, self.domain), self.species, province)

    def extra_difficulty(self, world: World, domain: Domain, province: Province | None) -> dict[str, int | Amount]:
        assert province is not None
        return {"holding_level": _require_holding(world, world.get(Domain, self.domain), self.species, province).level}

    def modifiers(self, world: World, house: Household, province: Province | None) -> dict[str, int]:
        assert province is not None
        own = holding_of(world, house.id, self.species, province.id)
        return super().modifiers(world, house, province) | {"own holding": own.level if own else 0}

    def perform(self, turn: Turn, domain: Domain, house: Household) -> None:
        other, species = turn.get(Domain, self.domain), self.species
        for province in [turn.get(Province, target) for target in self.provinces]:
            holding = _require_holding(turn, other, species, province)
            aim = f"contest the {species} of {other.name} in {province.name}"
            roll = self.attempt(turn, domain, house, aim, other.id, species, province=province)
            if not roll.success:
                continue
            fact = facts.CONTESTED if holding.level else facts.DESTROYED
            level = max(holding.level - 1, 0)
            with turn.outcome(fact, domain, because=roll, species=species, other=other, province=province, level=level):
                if holding.level:
                    turn.put(replace(holding, level=level))
                else:
                    turn.remove(holding)


class RuleProvince(RolledAction, frozen=True, kw_only=True, tag="rule-province"):
    """Buys growth points for a province of your own. Levels rise at the end of the season."""

    syntax = f"{BY} rule province {{province}} by {{points}} [points|point] {TAIL}"
    wordings = (f"{BY} {_ENLARGE} [province] {{province}} by {{points}} [points] {TAIL}",)
    action, purpose = "province rule", facts.RULE
    province: ProvinceId
    points: Positive

    def targets(self) -> tuple[str, ...]:
        return (self.province,)

    def base_cost(self, world: World, domain: str, target: str | None) -> Amount:
        return action_cost(world.tables, self.action, growth_points=self.points)

    def check_in(self, world: World, domain: Domain, province: Province) -> None:
        check_owner(domain, province)
        if not province.can_grow(world.tables):
            raise NotNow(f"{province.name} is at the highest level that its terrain allows.")

    def extra_difficulty(self, world: World, domain: Domain, province: Province | None) -> dict[str, int | Amount]:
        return {"growth": amount(points=self.points).times(each=world.tables.dc_per_growth_point)}

    def perform(self, turn: Turn, domain: Domain, house: Household) -> None:
        province = turn.get(Province, self.province)
        roll = self.attempt(turn, domain, house, f"rule the province of {province.name}", "province", province=province)
        if roll.success:
            province = turn.get(Province, self.province)
            with turn.outcome(facts.SETTLED, domain, because=roll, province=province, points=self.points):
                turn.put(replace(province, growth=province.growth + self.points))

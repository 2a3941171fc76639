"""Provinces, and the holdings in them."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, TypeAlias, get_args

from msgspec import Struct

from turnledger.domain import kit
from turnledger.domain.kit import Amount, Choice, Count, Illegal, Mark, Ref, amount

from ..tables import Tables, cached_by_tables
from ..tables.characters import SPECIES, Species
from .domains import Arm, DomainId, World

ProvinceId: TypeAlias = Annotated[str, Ref("province")]
Route: TypeAlias = Literal["trail", "road", "highway"]
_SPELLINGS = dict.fromkeys(("primæval jungle", "primaeval jungle"), "primeval jungle")
TerrainName: TypeAlias = Annotated[str, Choice(lambda tables: tables.terrains, _SPELLINGS)]
_ROUTES = get_args(Route)


class Pledge(Struct, frozen=True):
    """Influence that waits for a domain's next check in a province. Opposition is negative."""

    giver: str
    order: str
    domain: str
    points: int


class Province(kit.Entity, frozen=True, kw_only=True, tag="province"):
    owner: Annotated[DomainId | None, Mark.PUBLIC] = None
    terrain: Annotated[TerrainName, Mark.PUBLIC]
    secondary: Annotated[tuple[TerrainName, ...], Mark.PUBLIC] = ()
    population: Annotated[Count, Mark.PUBLIC] = 0
    neighbours: Annotated[tuple[ProvinceId, ...], Mark.PUBLIC, Mark.INERT] = ()
    sea_lanes: Annotated[tuple[ProvinceId, ...] | None, Mark.PUBLIC, Mark.INERT] = None
    """The provinces to which a fleet can sail from here."""
    route: Annotated[Route, Mark.PUBLIC, Mark.INERT] = "trail"
    growth: Annotated[Count, Mark.PUBLIC, Mark.INERT] = 0
    level_bonus: Annotated[int, Mark.PUBLIC] = 0
    """Added to the terrain's maximum level, as for a great city."""
    pledges: Annotated[tuple[Pledge, ...], Mark.SCRATCH, Mark.INERT] = ()

    def level(self, tables: Tables) -> int:
        return tables.province_level_at(self.population)

    def max_level(self, tables: Tables) -> Amount:
        return _max_level(tables, self.terrain, self.secondary, self.level_bonus)

    def growth_multiplier(self, tables: Tables) -> Amount:
        base = tables.terrains[self.terrain].growth_multiplier
        worst = amount(**{self.terrain: base})
        for name in self.secondary:
            other = tables.terrains[name]
            if (multiplier := min(base + other.growth_modifier, other.growth_multiplier)) > worst.value:
                worst = amount(**{self.terrain: base}).plus(**{name: multiplier - base})
        return worst

    def source_potential(self, tables: Tables) -> Amount:
        return _source_potential(tables, self.terrain, self.secondary)

    def can_grow(self, tables: Tables) -> bool:
        return self.level(tables) < self.max_level(tables).whole

    def growth_needed(self, tables: Tables) -> Amount:
        return amount(next_level=self.level(tables) + 1).times(multiplier=self.growth_multiplier(tables))

    def capacity(self, tables: Tables, species: str) -> int:
        """How many levels the holdings of one species may have between them."""
        level = self.level(tables)
        return max(self.source_potential(tables).whole - level, 0) if species == "source" else level

    def entry_cost(self, tables: Tables, arm: Arm) -> int | None:
        """The movement points that it takes to enter, or None if the arm cannot."""
        terrain = tables.terrains[self.terrain]
        costs = terrain.cavalry if arm == "cavalry" else terrain.infantry
        # Where the table gives no cost for the province's route, the next worse route serves.
        usable = [cost for cost in costs[: _ROUTES.index(self.route) + 1] if cost]
        return usable[-1] if usable else None

    def borders(self, other: "Province") -> bool:
        """Whether two provinces are neighbours. A border needs to be listed on one side only."""
        return other.id in self.neighbours or self.id in other.neighbours

    def has_lane_to(self, other: "Province") -> bool:
        return other.id in (self.sea_lanes or ()) or self.id in (other.sea_lanes or ())

    def check(self, world: World) -> None:
        tables = world.tables
        if len(self.secondary) > tables.secondary_terrains:
            raise Illegal(
                f"A province has at most {tables.secondary_terrains} secondary terrains; {self.name} has more."
            )
        if self.id in self.neighbours:
            raise Illegal(f"{self.name} cannot be its own neighbour.")
        level, most = self.level(tables), self.max_level(tables).whole
        if level > most:
            raise Illegal(
                f"Terrain limits {self.name} to level {most}, and its population makes it level {level}. "
                "A level_bonus raises the limit."
            )
        for species in SPECIES:
            self.check_room(world, species)

    def check_room(self, world: World, species: str) -> None:
        if (room := room_for(world, self, species)) < 0:
            most = self.capacity(world.tables, species)
            limit = "source potential less its level" if species == "source" else "level"
            raise Illegal(f"{self.name}'s {limit} allows {most} levels of {species} in all, not {most - room}.")


@cached_by_tables
def _max_level(tables: Tables, terrain: str, secondary: tuple[str, ...], bonus: int) -> Amount:
    base = tables.terrains[terrain].max_level
    worst = amount(**{terrain: base})
    for name in secondary:
        other = tables.terrains[name]
        if (level := max(base + other.level_modifier, other.max_level)) < worst.value:
            worst = amount(**{terrain: base}).minus(**{name: base - level})
    return worst.plus(bonus=bonus).at_least(none=0).at_most(highest_level=len(tables.province_levels) - 1)


@cached_by_tables
def _source_potential(tables: Tables, terrain: str, secondary: tuple[str, ...]) -> Amount:
    others = {
        name: amount(potential=tables.terrains[name].source_potential).minus(secondary=tables.secondary_source_drop)
        for name in secondary
    }
    return amount(**{terrain: tables.terrains[terrain].source_potential}).at_least(**others).down()


class Holding(kit.Entity, frozen=True, kw_only=True, tag="holding"):
    domain: Annotated[DomainId, Mark.PUBLIC]
    province: Annotated[ProvinceId, Mark.PUBLIC]
    species: Annotated[Species, Mark.PUBLIC]
    level: Annotated[Count, Mark.PUBLIC] = 0

    recurs = True

    @classmethod
    def derive_name(cls, values: Mapping[str, Any], name_of: Callable[[str], str]) -> tuple[str, str]:
        domain, species, province = values["domain"], values["species"], values["province"]
        return _holding_id(domain, species, province), f"{name_of(domain)} {species} in {name_of(province)}"

    @classmethod
    def new(cls, domain: kit.Entity, species: Species, province: Province, level: int = 0) -> "Holding":
        values = {"domain": domain.id, "species": species, "province": province.id}
        key, name = cls.derive_name(values, {domain.id: domain.name, province.id: province.name}.__getitem__)
        return cls(id=key, name=name, domain=domain.id, species=species, province=province.id, level=level)

    def check(self, world: World) -> None:
        if self.id != _holding_id(self.domain, self.species, self.province):
            raise Illegal(
                f"A holding takes its id from its domain, species and province, so {self.name} cannot be named or "
                "moved. The ruling `cede HOLDING to DOMAIN` hands one over."
            )
        world.get(Province, self.province).check_room(world, self.species)


def _holding_id(domain: str, species: str, province: str) -> str:
    return f"{domain}-{species}-in-{province}"


def holding_of(world: World, domain: str, species: str, province: str) -> Holding | None:
    return world.find(Holding, _holding_id(domain, species, province))


def room_for(world: World, province: Province, species: str) -> int:
    """The levels of a species that nobody holds yet."""
    room = province.capacity(world.tables, species)
    for holding in world.all(Holding, province=province.id):
        if holding.species == species:
            room -= holding.level
    return room


def sea_neighbours(world: World, province: Province) -> list[Province]:
    """The provinces that a sea lane joins to this one, whichever side lists it."""
    ids = {*(province.sea_lanes or ()), *(other.id for other in world.all(Province, sea_lanes=province.id))}
    return [world.get(Province, each) for each in sorted(ids)]

"""What a realm's hexes add up to."""

from ..model import Hex, Realm, World
from ..tables import Benefit


class LandSurvey:
    """The totals of a realm's hexes. It is cached and shared, so no caller may change it."""

    def __init__(self, world: World, realm_id: str) -> None:
        tables, lands = world.tables, world.all(Hex, owner=realm_id)
        self.hexes, self.bases = len(lands), 0
        self.rural_people: dict[str, int] = {}
        """The people who live outside the bases, by terrain."""
        self.yields: dict[str, int] = {}
        """The resources of a normal season, by terrain."""
        self.structures: list[str] = []
        for each in lands:
            terrain = each.terrain
            self.bases += each.bases
            self.rural_people[terrain] = self.rural_people.get(terrain, 0) + tables.terrains[terrain].population
            self.yields[terrain] = self.yields.get(terrain, 0) + each.normal_yield(tables)
            self.structures += each.structures
        self.town_people = self.bases * tables.base_population
        self.people = sum(self.rural_people.values()) + self.town_people
        self.normal_yield = sum(self.yields.values())
        self.benefits: dict[Benefit, dict[str, int]] = {}
        for name in self.structures:
            plan = tables.structures[name]
            sizes = self.benefits.setdefault(plan.benefit, {})
            sizes[name] = sizes.get(name, 0) + plan.size


def survey_of(world: World, realm: Realm) -> LandSurvey:
    """A realm's cached survey. The map is public, so every viewer may use the one made of the whole world."""
    return world.whole.recall(("holdings", realm.id), lambda now: LandSurvey(now, realm.id))

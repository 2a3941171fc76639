"""The things of the game. Money is in IM; population and manpower are in thousands, and soldiers by head."""

from turnledger.domain.rules.provinces.model.basics import GoalId, ProvinceId, Turn, View, World, identity, unused
from turnledger.domain.rules.provinces.model.holdings import (
    Business,
    Espionage,
    Force,
    Institute,
    Project,
    Ship,
    Unit,
    Worker,
)
from turnledger.domain.rules.provinces.model.lands import (
    Goal,
    Hero,
    Province,
    Realm,
    Recipe,
    owned,
    progress_needed,
    recipe_of,
    scaled,
)

__all__ = [
    "Business", "Espionage", "Force", "Goal", "GoalId", "Hero", "Institute", "Project", "Province", "ProvinceId",
    "Realm", "Recipe", "Ship", "Turn", "Unit", "View", "Worker", "World", "identity", "owned", "progress_needed",
    "recipe_of", "scaled", "unused",
]  # fmt: skip

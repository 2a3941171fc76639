"""The things of the game. Sums are IM. A point of population or manpower is 1,000 people; soldiers go by head."""

from .basics import GoalId, ProvinceId, Turn, View, World, identity, product, unused
from .holdings import (
    Business,
    Espionage,
    Force,
    Institute,
    Project,
    Ship,
    Unit,
    Worker,
)
from .lands import (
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
    "Realm", "Recipe", "Ship", "Turn", "Unit", "View", "Worker", "World", "identity", "owned", "product",
    "progress_needed", "recipe_of", "scaled", "unused",
]  # fmt: skip

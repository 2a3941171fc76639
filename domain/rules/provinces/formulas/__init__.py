"""What follows from the state. `goals` and `slots` are imported by name."""

from .manpower import battle_strength, figures_of, forces, garrison, manpower_in_use, men_free, men_without_berths
from .money import budget, four_expenses, income, realm_upkeep
from .statistics import appeal, ceiling, formula, hero_actions, life_quality, parent_of, ratings

"""The entities: domains, their people and regiments, provinces and holdings."""

from .domains import Arm, Domain, DomainId, Turn, View, World
from .land import Holding, Pledge, Province, ProvinceId, holding_of, room_for, sea_neighbours
from .people import Character, CharacterId, ClassName, Household, PostName, Proficiency, hirelings_for, regent_of
from .regiments import Regiment

__all__ = [
    "Arm", "Character", "CharacterId", "ClassName", "Domain", "DomainId", "Holding", "Household", "Pledge", "PostName",
    "Proficiency", "Province", "ProvinceId", "Regiment", "Turn", "View", "World", "hirelings_for", "holding_of",
    "regent_of", "room_for", "sea_neighbours",
]  # fmt: skip

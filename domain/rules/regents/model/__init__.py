"""The entities: domains, their people and regiments, provinces and holdings."""

from .domains import Arm, Domain, DomainId, Turn, View, World
from .land import Holding, Pledge, Province, ProvinceId, holding_of, room_for, sea_neighbours
from .people import Character, CharacterId, ClassName, Household, PostName, Proficiency, hirelings_for, regent_of
from .regiments import Regiment

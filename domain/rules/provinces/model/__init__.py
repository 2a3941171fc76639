"""The things of the game. Sums are IM. A point of population or manpower is 1,000 people; soldiers go by head."""

from .assets import Business, Espionage, Force, Institute, Project, Ship, Unit, Worker
from .basics import GoalId, ProvinceId, Turn, View, World, id_and_name, product, unused_names
from .lands import Goal, GoalSpec, Hero, Province, Realm, owned, progress_needed, scaled, spec_of

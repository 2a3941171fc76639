"""The orders that a realm can give."""

from .military import Build, Hasten, Train
from .movement import MoveForce
from .people import Colonize, Declare, Immigrate, MoveSlaves
from .work import Advise, Aid, Cancel, Fight, Teach, Work

ORDERS = (
    *(Work, Aid, Teach, Advise, Cancel, Immigrate, Colonize, Declare, MoveSlaves),
    *(Train, Build, Hasten, MoveForce, Fight),
)

"""The orders that a realm may give."""

from .answers import Abandon, Favour, Harvest, Settle
from .army import Guard, MakeWar, Recruit
from .envoys import Diplomacy, OpenRoute
from .free import CloseRoute, Disband, Quell, Relief, SetTax
from .works import Build, BuildBase, BuildRoads, Buy, HoldFestival, MoveCapital, Sell

ORDERS = (
    *(SetTax, Relief, Quell, Disband, CloseRoute),
    *(Settle, Harvest, Favour, Abandon),
    *(OpenRoute, BuildRoads, Build, Recruit, MakeWar, Guard, Diplomacy),
    *(HoldFestival, Buy, Sell, BuildBase, MoveCapital),
)

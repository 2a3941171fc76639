"""The orders that a realm can give."""

from turnledger.domain.rules.provinces.orders.military import Build, Hasten, Move, Train
from turnledger.domain.rules.provinces.orders.people import Colonize, Declare, Immigrate, MoveSlaves
from turnledger.domain.rules.provinces.orders.work import Advise, Aid, Cancel, Fight, Teach, Work

ORDERS = (Work, Aid, Teach, Advise, Cancel, Immigrate, Colonize, Declare, MoveSlaves, Train, Build, Hasten, Move, Fight)

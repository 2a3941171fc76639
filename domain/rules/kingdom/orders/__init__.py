"""What a character may order."""

from .budget import allow, cautions, vet
from .policies import AcceptPolicy, Aid, PolicyCheck, Pursue, Support, TransferPolicy
from .powers import Ritual, SpendPoint, Sustain, Use

ORDERS = (Pursue, Support, Aid, TransferPolicy, AcceptPolicy, Use, Sustain, Ritual, SpendPoint)

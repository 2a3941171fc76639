"""What a character may order."""

from .budget import allow, cautions, vet
from .policies import Accept, Aid, Check, Pursue, Support, Transfer
from .powers import Ritual, SpendPoint, Sustain, Use

ORDERS = (Pursue, Support, Aid, Transfer, Accept, Use, Sustain, Ritual, SpendPoint)

__all__ = [
    "ORDERS", "Accept", "Aid", "Check", "Pursue", "Ritual", "SpendPoint", "Support", "Sustain", "Transfer", "Use",
    "allow", "cautions", "vet",
]  # fmt: skip

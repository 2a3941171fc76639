"""Chances in words."""

from fractions import Fraction


def percent(share: float | Fraction, places: int = 1) -> str:
    """A share as a percentage. Only a certainty is given as 0% or 100%."""
    step = 10**-places
    if 0 < share * 100 < step:
        return f"under {step:g}%"
    if 0 < (1 - share) * 100 < step:
        return f"over {100 - step:g}%"
    return f"{round(float(share) * 100, places):g}%"

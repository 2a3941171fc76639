"""Chances in words."""

from fractions import Fraction


def percent(share: float | Fraction, places: int = 1) -> str:
    """Never rounds what is merely likely up to 100%, or what is merely unlikely down to 0%."""
    step = 10**-places
    if 0 < share * 100 < step:
        return f"under {step:g}%"
    if 0 < (1 - share) * 100 < step:
        return f"over {100 - step:g}%"
    return f"{round(float(share) * 100, places):g}%"

"""Picks out the arithmetic of one change, from an outcome of a rule file that may hold many."""

import re
from fractions import Fraction
from typing import Any

from turnledger.domain import events as ev
from turnledger.projections.arithmetic import is_amount

_REPEAT = re.compile(r"( change)?( again)*$")
"""Ends the name of a figure for a field that the outcome has already changed."""


def own_figures(outcome: ev.Outcome, change: ev.Change) -> list[tuple[str, Any]]:
    """An outcome's figures by name, without the amounts that belong to its other changes."""
    figures = []
    for name, figure in outcome.figures.items():
        if _is_amount_of(change, name, figure):
            own = _REPEAT.sub("", name), figure
            figures += [own] if own not in figures else []
        elif not any(_is_amount_of(other, name, figure) for other in outcome.changes):
            figures.append((name, figure))
    return figures


def _is_amount_of(change: ev.Change, name: str, figure: Any) -> bool:
    """Whether a figure is named for the change's field, and is what was added to it or what it was set to."""
    if name.partition(" ")[0] != change.field or not is_amount(figure):
        return False
    try:
        amount, before, after = (Fraction(str(each or 0)) for each in (figure["="], change.before, change.after))
    except ValueError:
        return False
    return amount in (after - before, after)

"""An order with `if` or `else` in it, as it is stored."""

from collections.abc import Sequence
from typing import Any, Self

from msgspec import Struct

from turnledger.domain.events import OrderGiven
from turnledger.domain.schema.entities import replace
from turnledger.domain.schema.forms import Order

CONDITIONAL = "if_else"


class Alternative(Struct, frozen=True, omit_defaults=True):
    """One of a line's orders, as typed and as parsed. Its condition, if any, is a `formula` or `words` for the GM."""

    text: str
    form: str
    args: dict[str, Any]
    formula: str = ""
    words: str = ""


class Conditional(Order, frozen=True, tag=CONDITIONAL):
    """A line of which at most one order runs: the first whose condition holds and that can be carried out.

    Rules never see one. They are handed its alternatives, which all have its id.
    """

    alternatives: tuple[Alternative, ...]
    phases: tuple[str, ...] = ()
    """The phase of each alternative, filled in when it is filed. `when` is the earliest of them."""

    def bare(self) -> Self:
        """The line as it was read, whatever words its alternatives were typed in."""
        return replace(super().bare(), alternatives=tuple(replace(a, text="") for a in self.alternatives), phases=())


def phases_of(given: OrderGiven) -> Sequence[str]:
    """The phases in which a recorded order may run."""
    return given.args.get("phases", ()) if given.form == CONDITIONAL else (given.phase,)

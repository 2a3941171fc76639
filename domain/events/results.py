"""Results: the events that the rules make from the inputs."""

from collections.abc import Sequence
from typing import Any

from msgspec import Raw, Struct

from turnledger.domain.audience import GM
from turnledger.domain.events.base import Stored

KIND = "kind"
"""The field whose change is an entity's creation (from nothing) or removal (to nothing)."""


class FoldedChange(Struct, array_like=True, gc=False):
    """The part of a `Change` that is parsed to fold it into the state."""

    entity: str
    field: str
    key: str | None
    before: Raw
    after: Any


class Change(FoldedChange):
    """One field, or one key of a map field, going from one JSON value to another. Null is no value."""

    before: Any
    audience: str


class AlternativeChosen(Stored, tag="alternative"):
    """An `if` or `else` order has come to its alternative at `position`, whose condition may have `held` already."""

    order: str
    position: int
    held: bool = False
    audience: str = GM


class Lapsed(Stored, tag="lapsed"):
    """A recorded order or ruling that could not be taken up again, as a standing order or in a what-if."""

    input: str
    actor: str
    reason: str
    audience: str


class RollMade(Stored, tag="roll"):
    """The part of a `Roll` that is parsed to fold it into the state."""

    id: str


class RollFormula(Struct, omit_defaults=True):
    """What a roll holds beyond plain dice and modifiers. Each part is left out where the roll itself says it.

    `dice` is the notation of the roll's own dice, and `others` are the ids of further dice that went into it.
    `working` is the total as an amount. `outline` has numbers in place of fields, and is 0 or more on a success.
    `private` gives the audience of the `text`, `total` or `target`, and `hidden` lists those kept from a viewer.
    """

    text: str = ""
    dice: str = ""
    working: Any = None
    others: list[str] = []
    outline: str = ""
    private: dict[str, str] = {}
    hidden: list[str] = []


class Roll(RollMade, tag="roll"):
    """A roll of dice.

    `total` is the faces (the `keep` highest, or lowest if negative; read through `naturals`) times `sign`, plus the
    modifiers. It succeeds by reaching `target`, or by not passing it if `under`.

    `working` is who sees the modifiers one by one, and `target_terms`. `luck` is 1 where high faces favour
    the actor, -1 where low ones do, and 0 where neither does. A `formula` may work the total out otherwise.
    After the filter, a total or target that is hidden from the viewer is None.
    """

    phase: str
    actor: str
    purpose: str
    audience: str
    sides: int
    faces: list[int]
    total: int
    modifiers: dict[str, int]
    working: str
    target: int | None = None
    success: bool | None = None
    luck: int = 1
    source: str = "keyed"
    beacon: str = ""
    target_terms: Any = None
    under: bool = False
    sign: int = 1
    naturals: dict[int, int] | None = None
    keep: int = 0
    causes: dict[str, str] | None = None
    note: str = ""
    formula: RollFormula | None = None
    keyed_to: str = ""

    @property
    def key_audience(self) -> str:
        """Whose key gives the faces: the roll's own audience, or for a check on a question, whoever asked it."""
        return self.keyed_to or self.audience


class Changed(Stored, tag="outcome"):
    """The part of an `Outcome` that is parsed to fold it into the state."""

    changes: Sequence[FoldedChange]


class Outcome(Changed, tag="outcome"):
    """One result of a rule, with the changes that it made.

    `causes` gives the audience of each id that it cites, and `private` that of each figure which fewer see than see the
    outcome. `working` is who sees its arithmetic.
    """

    changes: list[Change]
    kind: str
    rule: str
    phase: str
    actor: str
    audience: str
    figures: dict[str, Any]
    working: str = GM
    causes: dict[str, str] | None = None
    private: dict[str, str] | None = None


class PhaseResolved(Stored, tag="phase"):
    """A phase has run."""

    phase: str
    beacon: str = ""


class TurnClosed(Stored, tag="turn_closed"):
    """A turn has ended."""

    turn: int

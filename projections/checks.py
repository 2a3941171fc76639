"""The GM's checks: which questions have had one, and what came of one that has just been rolled."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.projections.arithmetic import formula_of, roll_sum
from turnledger.projections.history import History


class CheckResult(Struct):
    """A roll, and in sentences what its stake did. `lapsed` says why, if the stake could not be applied."""

    roll: ev.Roll
    results: list[str] = []
    lapsed: str = ""
    preview: bool = False
    warnings: list[str] = []


def checks_among(events: Iterable[ev.Event]) -> list[ev.Roll]:
    """The roll that each request among some events asked for, as stored. Further dice in its formula come before it."""
    checks: list[ev.Roll] = []
    last = None
    for event in codec.decode(codec.encode(list(events))):
        if isinstance(event, ev.Roll) and event.purpose in ("free", "check"):
            last = event
        elif last:
            checks, last = [*checks, last], None
    return [*checks, last] if last else checks


def checks_since(history: History, turn: int) -> dict[str, ev.Roll]:
    """The checks that have been rolled from a turn on, by the id of each question that they answer."""
    found: dict[str, ev.Roll] = {}
    for entry in history.entries(turn):
        if entry.label != "submit" and any(_answers(event) for event in history.inputs_of(entry)):
            found |= {key: roll for roll in checks_among(history.events_of(entry)) for key in roll.causes or ()}
    return found


def _answers(event: ev.Stored) -> bool:
    return isinstance(event, ev.RollAsked) and event.answers is not None


def citing(checks: Mapping[str, ev.Roll]) -> dict[str, str]:
    """Some checks as causes: each id with its audience."""
    return {roll.id: roll.audience for roll in checks.values()}


def check_text(roll: ev.Roll) -> str:
    return f"{formula_of(roll)}: {roll_sum(roll)}"


def check_lines(done: CheckResult) -> list[str]:
    """A roll and what followed from it, as the GM is told."""
    roll = done.roll
    lines = [f"{roll.id}  {formula_of(roll)} for {roll.note}: {roll_sum(roll)}", *done.results]
    if done.lapsed:
        lines.append(f"The dice stand, but the stake lapses: {done.lapsed}")
    if done.preview:
        lines.append("These are not the real dice. Nothing was recorded.")
    return lines + done.warnings

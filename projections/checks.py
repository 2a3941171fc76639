"""The GM's checks: which questions have had one, and what came of one that has just been rolled."""

from collections.abc import Iterable, Mapping
from typing import Any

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


def checks_on(history: History, questions: Mapping[str, Mapping[str, Any]]) -> dict[str, ev.Roll]:
    """The check that has been rolled for each of some questions, if one has."""
    found: dict[str, ev.Roll] = {}
    first = min((question["turn"] for question in questions.values()), default=None)
    for entry in history.entries(first) if first is not None else ():
        if entry.label != "submit" and any(_answers(event) for event in history.inputs_of(entry)):
            for roll in checks_among(history.events_of(entry)):
                found |= {key: roll for key in roll.causes or () if key in questions}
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
    return lines

"""A turn's deadline, as data and in words."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from turnledger.domain import hints
from turnledger.domain.audience import GM
from turnledger.domain.events import Schedule
from turnledger.domain.state import State
from turnledger.domain.words import counted
from turnledger.projections.document import Block, Document, Paragraph

_PAUSED_BY = {
    "undo": "of an undo",
    "unlock": "orders were reopened",
    "promotion": "of a promotion",
    "restore": "a backup was restored",
    "copy": "this ledger is a backup, an import or a copy, or has been moved",
}
_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}


class Deadline(Struct):
    """When a turn's orders are due. Times are ISO 8601, and lengths of time are in seconds.

    `extensions` has the later time of each actor who was given one, by name. `closed` means that only they may
    still send orders. `paused` says why nothing will happen at the deadline, and is shown to the GM alone.
    """

    turn: int
    due: str
    zone: str
    every: int
    then: str
    beacon: str
    judging: int
    extensions: dict[str, str]
    closed: bool
    paused: str


def deadline_of(schedule: Schedule | None, state: State, viewer: str = GM) -> Deadline | None:
    if schedule is None:
        return None
    return Deadline(
        turn=state.turn,
        due=schedule.due,
        zone=schedule.zone,
        every=schedule.every,
        then=schedule.then,
        beacon=schedule.beacon,
        judging=schedule.judging,
        extensions={state.name_of(actor): until for actor, until in schedule.extensions.items()},
        closed=schedule.closed,
        paused=schedule.paused if viewer == GM else "",
    )


def time_text(stored: str, zone: str) -> str:
    """A stored time in words: on its zone's clocks, and in UTC for readers elsewhere."""
    local = datetime.fromisoformat(stored)
    utc, clock = local.astimezone(UTC), "%H:%M:%S" if local.second else "%H:%M"
    text = f"{local:%A} {local.day} {local:%B %Y}, {local:{clock}} {zone}"
    if local.utcoffset() == timedelta(0):
        return text
    return f"{text} ({'' if utc.day == local.day else f'{utc:%A} '}{utc:{clock}} UTC)"


def duration_text(seconds: int) -> str:
    unit = next(unit for unit, length in _UNITS.items() if seconds % length == 0)
    return counted(seconds // _UNITS[unit], unit)


def deadline_text(deadline: Deadline | None) -> str:
    """What players need to know: when orders are due, and who has longer."""
    if deadline is None:
        return ""
    repeat = f", and every {duration_text(deadline.every)} after that" if deadline.every else ""
    sentences = [f"The deadline for turn {deadline.turn} is {time_text(deadline.due, deadline.zone)}{repeat}."]
    sentences += [f"{name} has until {time_text(until, deadline.zone)}." for name, until in deadline.extensions.items()]
    return " ".join(sentences)


def schedule_text(schedule: Schedule | None, name_of: Callable[[str], str]) -> str:
    """A change of schedule, as a line of the log."""
    if schedule is None:
        return "The deadline is removed."
    longer = (
        f" {name_of(actor)} has until {time_text(at, schedule.zone)}." for actor, at in schedule.extensions.items()
    )
    verb = "were" if schedule.closed else "are"
    return f"Orders {verb} due on {time_text(schedule.due, schedule.zone)}.{''.join(longer)}"


def deadline_blocks(deadline: Deadline | None) -> list[Block]:
    """The deadline, what follows it, and any pause."""
    if deadline is None:
        return []
    then = "Then orders are locked" + (", with a beacon from drand" if deadline.beacon else "")
    if deadline.then == "resolve":
        then += f", and the turn is resolved. Conditions in words wait {duration_text(deadline.judging)} for the GM"
    blocks: list[Block] = [Paragraph(f"{deadline_text(deadline)} {then}.")]
    if deadline.paused:
        why = _PAUSED_BY.get(deadline.paused, "the history was changed")
        blocks.append(Paragraph((f"The schedule is paused because {why}. ", hints.RESUME_SCHEDULE)))
    return blocks


def deadline_document(deadline: Deadline | None) -> Document:
    return Document("", deadline_blocks(deadline) or [Paragraph(("This turn has no deadline. ", hints.SET_DEADLINE))])

"""Works out a repeating schedule's next deadline, and records it when a turn opens."""

from datetime import UTC, datetime, timedelta
from itertools import count
from typing import TYPE_CHECKING

from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain.game import Game
from turnledger.domain.lazy import LazyModule

if TYPE_CHECKING:
    import zoneinfo
else:
    zoneinfo = LazyModule("zoneinfo")


def timestamp(moment: datetime) -> str:
    """A time as the ledger stores it. One that a change to summer time skips becomes the hour after."""
    return moment.astimezone(UTC).astimezone(moment.tzinfo).isoformat(timespec="seconds")


def next_schedule(schedule: ev.Schedule, now: datetime) -> ev.Schedule:
    """The schedule with the first repeat that is after its deadline, and at least half a period after `now`."""
    period, zone = timedelta(seconds=schedule.every), zoneinfo.ZoneInfo(schedule.zone)
    first, due = datetime.fromisoformat(schedule.first), datetime.fromisoformat(schedule.due)

    def repeat(number: int) -> datetime:
        # Whole days are counted on the zone's clocks, so that summer time does not move the hour.
        if period.seconds == 0:
            return (first.replace(tzinfo=zone) + number * period).astimezone(UTC)
        return first + number * period

    earliest = max(due, now) + period / 2
    repeats = map(repeat, count(max(1, (earliest - first) // period)))
    next_due = next(each for each in repeats if each >= earliest).astimezone(zone)
    return replace(schedule, due=timestamp(next_due), since=timestamp(now), extensions={}, closed=False)


def record_schedule(game: Game, schedule: ev.Schedule | None) -> None:
    game.emit(ev.Scheduled(game.state.next_id(f"{game.state.turn}/gm/deadline"), schedule))


def carry_schedule(game: Game, schedule: ev.Schedule | None, now: datetime) -> None:
    """Gives a turn that has just opened its deadline, if `schedule`, from the turn before, repeats."""
    if schedule and schedule.every and game.state.schedule is None:
        record_schedule(game, next_schedule(schedule, now))

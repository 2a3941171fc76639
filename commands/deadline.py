"""`deadline`: when the open turn's orders are due, and what happens then."""

from collections.abc import Callable
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from turnledger.commands.arguments import actor_id, refuse_if_held
from turnledger.commands.schedule.origin import mark_origin, schedule_of
from turnledger.commands.schedule.repeats import next_schedule, record_schedule, timestamp
from turnledger.commands.schedule.times import read_duration, read_time, read_zone
from turnledger.commands.session import Session
from turnledger.commands.unit_of_work import UnitOfWork, write
from turnledger.commands.unlock import reopen_orders
from turnledger.domain import hints
from turnledger.domain.errors import Refusal
from turnledger.domain.events import Schedule
from turnledger.projections.deadlines import Deadline, deadline_of, time_text

THEN = ("lock", "resolve")
NONE = ("none", "never", "off", "no")


def deadline(campaign: Session) -> Deadline | None:
    """The open turn's deadline, if it has one."""
    history = campaign.history()
    return deadline_of(schedule_of(campaign.ledger, history), history.now)


def set_deadline(
    campaign: Session,
    when: str | datetime | None = None,
    zone: str | None = None,
    every: str | None = None,
    then: str | None = None,
    beacon: str | None = None,
    judging: str | None = None,
) -> Deadline | None:
    """Sets the open turn's deadline, or changes its settings. Whatever is left out stays as it was.

    `then` is `lock` or `resolve`, and `beacon` is `drand`. `judging` is how long a turn waits for the GM's verdicts on
    conditions in words. `every` and `beacon` also take `none`. Giving `when` ends a pause.
    """
    changes: dict[str, object] = {}
    if every:
        changes["every"] = 0 if every.lower() in NONE else int(read_duration(every).total_seconds())
    if judging:
        changes["judging"] = int(read_duration(judging).total_seconds())
    if then:
        changes["then"] = _one_of(then, THEN, "What follows a deadline")
    if beacon:
        changes["beacon"] = "" if beacon.lower() in NONE else _one_of(beacon, ("drand",), "A schedule's beacon")

    def change(work: UnitOfWork, old: Schedule | None) -> Schedule:
        place = ZoneInfo(old.zone) if old and zone in (None, "", old.zone) else read_zone(zone)
        if when is None and (old is None or place.key != old.zone):
            raise Refusal("Say when orders are due.", hints.SET_DEADLINE)
        if when is not None:
            due = read_time(when if isinstance(when, str) else when.isoformat(), place, work.now)
            times = timestamp(due), place.key, due.isoformat(timespec="seconds"), timestamp(work.now)
            extensions = old.extensions if old else {}
            later = {actor: until for actor, until in extensions.items() if datetime.fromisoformat(until) > due}
            kept = {name: getattr(old, name) for name in ("every", "then", "beacon", "judging")} if old else {}
            old = Schedule(*times, extensions=later, **kept)
        assert old
        first = old.first if when or changes.get("every", old.every) == old.every else old.due
        return replace(old, first=first, **changes)

    return _change(campaign, change)


def extend_deadline(campaign: Session, actor: str, by: str) -> Deadline | None:
    """Gives one actor more time, counted from their deadline or, if that has passed, from now.

    If orders are locked, they are reopened in public for that actor alone.
    """
    who, length = actor_id(campaign, actor), read_duration(by)

    def change(work: UnitOfWork, old: Schedule | None) -> Schedule:
        old, state = _required(old), work.game.state
        refuse_if_held(state)
        start = max(datetime.fromisoformat(old.extensions.get(who, old.due)), work.now)
        until = timestamp((start + length).astimezone(ZoneInfo(old.zone)))
        if state.lock:
            reopen_orders(work, f"Only for {state.name_of(who)}, who has until {time_text(until, old.zone)}.")
            return replace(old, extensions={who: until}, closed=True)
        return replace(old, extensions={**old.extensions, who: until})

    return _change(campaign, change)


def resume_deadline(campaign: Session) -> Deadline | None:
    """Ends a pause. If orders are open and their deadline has passed, it moves to the next repeat."""

    def change(work: UnitOfWork, old: Schedule | None) -> Schedule:
        old, state = _required(old), work.game.state
        if not old.paused:
            raise Refusal("The schedule is not paused.")
        last = max(map(datetime.fromisoformat, [old.due, *old.extensions.values()]))
        if last <= work.now and not (state.lock or state.held):
            if not old.every:
                raise Refusal("The deadline has passed, so orders would be locked at once.", hints.SET_DEADLINE)
            old = next_schedule(old, work.now)
        return replace(old, paused="")

    return _change(campaign, change)


def clear_deadline(campaign: Session) -> None:
    """Removes the deadline, and ends its repeats."""

    def change(_: UnitOfWork, old: Schedule | None) -> None:
        _required(old)

    _change(campaign, change)


def _change(campaign: Session, change: Callable[[UnitOfWork, Schedule | None], Schedule | None]) -> Deadline | None:
    def act(work: UnitOfWork) -> None:
        if not work.log.is_canon:
            raise Refusal("Only canon runs on a schedule.")
        record_schedule(work.game, change(work, schedule_of(campaign.ledger, work.history)))

    write(campaign, "deadline", act, same_turn=True)
    mark_origin(campaign.ledger)
    return deadline(campaign)


def _required(schedule: Schedule | None) -> Schedule:
    if schedule is None:
        raise Refusal("This turn has no deadline.", hints.SET_DEADLINE)
    return schedule


def _one_of(word: str, words: tuple[str, ...], what: str) -> str:
    if word.lower() not in words:
        raise Refusal(f'{what} is {" or ".join(words)}, and not "{word[:60]}".')
    return word.lower()

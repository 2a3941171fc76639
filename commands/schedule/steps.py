"""What a schedule does once a deadline has passed, one recorded step at a time."""

from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from turnledger.commands.delivery.planning import lock_entry
from turnledger.commands.drand import BeaconNotReady
from turnledger.commands.lock import awaits_beacon, lock
from turnledger.commands.resolve import resolve
from turnledger.commands.schedule.origin import schedule_of
from turnledger.commands.schedule.repeats import record_schedule
from turnledger.commands.session import Session
from turnledger.commands.unit_of_work import write
from turnledger.domain.beacons import may_promise
from turnledger.domain.errors import Refusal
from turnledger.domain.events import Schedule
from turnledger.domain.game.game import Hold
from turnledger.domain.orders.verdicts import unjudged, word_conditions
from turnledger.domain.words import counted, listed
from turnledger.projections.deadlines import duration_text
from turnledger.projections.history import History

CALLER = "the schedule"


class ScheduleProgress(Struct):
    """The steps that a schedule has taken.

    `waiting` says why the schedule has stopped short, and `needs_gm` whether only the GM can move it on.
    """

    done: list[str] = []
    waiting: str = ""
    needs_gm: bool = False


class _Waiting(Exception):
    def __init__(self, reason: str, needs_gm: bool = False) -> None:
        super().__init__(reason)
        self.needs_gm = needs_gm


def advance(campaign: Session, now: datetime, can_lock: bool = True) -> ScheduleProgress:
    """Takes every step that is due in the open turn. Without `can_lock`, orders stay open."""
    progress, history = ScheduleProgress(), campaign.history()
    turn = history.open_turn
    while history.open_turn == turn and (schedule := schedule_of(campaign.ledger, history)):
        head = history.log.head.hash
        try:
            # Each step holds only for the state that it was chosen in, so two workers cannot both take it.
            step = _step(campaign.acting_as(CALLER).expecting(turn, head), history, schedule, now, can_lock)
            if step is None:
                break
            progress.done.append(step)
        except _Waiting as waiting:
            return replace(progress, waiting=str(waiting), needs_gm=waiting.needs_gm)
        except Refusal as refusal:
            if campaign.head == head:
                reason = " ".join(map(str, refusal.problems))
                return replace(progress, waiting=reason, needs_gm=not isinstance(refusal, BeaconNotReady))
        history = campaign.history()
    return progress


def _step(campaign: Session, history: History, schedule: Schedule, now: datetime, can_lock: bool) -> str | None:
    """Takes the next step and says what it was. Returns None if none is due."""
    state = history.now
    if now < datetime.fromisoformat(schedule.due):
        return None
    if schedule.paused:
        raise _Waiting("The deadline has passed, but the schedule is paused.")
    if not (state.lock or state.held):
        if not can_lock:
            raise _Waiting("Orders stay open until the mail can be fetched, so that none is lost.", needs_gm=True)
        return _close_orders(campaign, history, schedule, now)
    if not state.held and awaits_beacon(state) and (step := _after_verdicts(campaign, history, schedule, now)):
        return step
    if schedule.then != "resolve":
        return None
    questions = len(state.campaign["questions"])
    if state.held and questions:
        raise _Waiting(f"Turn {state.turn} is held until you answer {counted(questions, 'question')}.", needs_gm=True)
    # A question from an earlier turn holds this one too.
    hold: Hold = True if questions else "questions"
    recap = resolve(campaign, hold=False if state.held else hold)
    return f"{'Closed' if state.held else 'Resolved'} turn {state.turn}{', and held it open' if recap.held else ''}."


def _after_verdicts(campaign: Session, history: History, schedule: Schedule, now: datetime) -> str | None:
    """Waits its time for the GM to judge the conditions in words, and then names the beacon, if there is to be one."""
    state, locked = history.now, lock_entry(history)
    if locked and (waiting := unjudged(state)) and (schedule.beacon or schedule.then == "resolve"):
        since = max(map(datetime.fromisoformat, (locked.recorded_at, schedule.due)))
        if now < since + timedelta(seconds=schedule.judging):
            conditions, left = counted(len(waiting), "condition"), duration_text(schedule.judging)
            reason = f"Turn {state.turn} waits up to {left} for you to judge {conditions} at the desk."
            raise _Waiting(f"{reason} Any left then count as no.", needs_gm=True)
    if not (schedule.beacon and may_promise(state, history.rules)):
        return None
    lock(campaign, schedule.beacon)
    return f"Named the beacon of turn {state.turn}."


def _close_orders(campaign: Session, history: History, schedule: Schedule, now: datetime) -> str | None:
    state = history.now
    extended = [actor for actor, until in schedule.extensions.items() if now < datetime.fromisoformat(until)]
    if not extended:
        # Conditions in words are judged before any beacon, so where there are some it is named later.
        lock(campaign, schedule.beacon if may_promise(state, history.rules) and not word_conditions(state) else "")
        return f"Locked the orders of turn {state.turn}."
    closed = replace(schedule, closed=True, extensions={actor: schedule.extensions[actor] for actor in extended})
    if closed == schedule:
        return None
    write(campaign, "close", lambda work: record_schedule(work.game, closed))
    return f"Closed the orders of turn {state.turn} to all but {listed([*map(state.name_of, extended)])}."

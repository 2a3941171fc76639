"""Ties a schedule to the ledger on which it was started, so that a backup, import or copy starts paused."""

from msgspec.structs import replace

from turnledger.domain.events import Schedule
from turnledger.ledger_store import Ledger
from turnledger.projections.history import History

_STREAM = "schedule"


def mark_origin(ledger: Ledger) -> None:
    """Notes this ledger's location as the one at which its schedule runs."""
    if not is_origin(ledger):
        ledger.side_append(_STREAM, ledger.fingerprint.encode())


def forget_origin(ledger: Ledger) -> None:
    if is_origin(ledger):
        ledger.side_append(_STREAM, b"")


def is_origin(ledger: Ledger) -> bool:
    return ledger.side_records(_STREAM)[-1:] == [ledger.fingerprint.encode()]


def schedule_of(ledger: Ledger, history: History) -> Schedule | None:
    """The open turn's schedule, paused unless this is the ledger on which it was started."""
    schedule = history.now.schedule
    if schedule and not schedule.paused and not is_origin(ledger):
        return replace(schedule, paused="copy")
    return schedule

"""Reads canon from a channel's cursor, and queues the messages that follow from it."""

from datetime import datetime, timedelta

from turnledger.commands.delivery.channel import Channel
from turnledger.commands.delivery.outbox import Outbox
from turnledger.commands.schedule.origin import schedule_of
from turnledger.commands.session import Session
from turnledger.domain import events as ev
from turnledger.domain.audience import GM
from turnledger.domain.filter import seen_by
from turnledger.ledger_store import Entry
from turnledger.ledger_store.catalogue import EntryRef
from turnledger.projections.history import History
from turnledger.projections.report.notices import turn_notices
from turnledger.projections.sentences import Narrator
from turnledger.projections.status import filing_of

REMINDER_LEAD = timedelta(hours=24)
JUDGING_PAUSE = timedelta(minutes=10)
"""How long the worker keeps an amended report back, so that a run of answers makes one message."""
_AMENDED = "The GM has given answers since this report first went out. It now tells of them."
_CURSOR = "cursor"  # The last entry of canon whose messages have been queued.
_REPLACING = ("promote", "restore")


def closing_entry(history: History, turn: int) -> Entry:
    """The entry that closed a resolved turn. Its hash names that turn's report."""
    return history.log.at(history.log.end_of(turn))


def lock_entry(history: History) -> Entry | None:
    """The entry that locked the open turn's orders, if they are locked."""
    if history.now.lock:
        for entry in history.log.backwards():
            if any(isinstance(event, ev.Locked) for event in history.inputs_of(entry)):
                return entry
    return None


def planned_outbox(channel: Channel) -> tuple[Outbox, History]:
    """A channel's outbox with all that canon calls for queued, and canon as it then stood."""
    outbox = Outbox(channel.store, channel.name)
    # Canon is read inside the transaction, or a slow worker could move the cursor backwards.
    with channel.store.transaction():
        history = channel.campaign.history()
        _Planner(channel.campaign, outbox, history, channel.recipients(history)).plan()
    return outbox, history


class _Planner:
    """Queues one channel's messages. Running it again, or in two workers, queues nothing twice."""

    def __init__(self, campaign: Session, outbox: Outbox, history: History, recipients: dict[str, str]) -> None:
        self.campaign, self.outbox, self.history = campaign, outbox, history
        self.addresses = recipients
        self.players = [recipient for recipient in recipients if recipient != GM]

    def plan(self) -> None:
        store, log = self.outbox.store, self.history.log
        # A new connection has no cursor. It starts from the present, and sends only the latest report.
        if cursor := store.get(self.outbox.channel, _CURSOR, EntryRef):
            self._catch_up(cursor)
        self._report(closing_entry(self.history, self.history.resolved))
        self._lock()
        self._remind()
        if cursor is None or cursor.hash != log.head.hash:
            store.put(self.outbox.channel, _CURSOR, EntryRef.of(log.head))

    def _queue(self, recipients: list[str], kind: str, topic: str, text: str = "") -> None:
        for recipient in recipients:
            self.outbox.add(recipient, self.addresses[recipient], kind, self.history.open_turn, topic, text)

    def _catch_up(self, cursor: EntryRef) -> None:
        log = self.history.log
        if cursor.branch != log.branch or not self.campaign.ledger.holds(cursor):
            self._history_replaced()
            return
        for entry in log.everything(cursor.position):
            if entry.label in ("undo", "unlock", "deadline", *_REPLACING):
                self._correct(entry)
            if not log.in_effect(entry.position):
                continue
            if entry.seal and entry.label != "autoplay":
                self._report(entry)
            elif entry.label == "deadline" and entry.turn == self.history.open_turn:
                self._announce_deadline(entry)
            elif entry.label != "submit":
                self._report_late_answers(entry)

    def _history_replaced(self) -> None:
        """Canon is another branch now, or a backup. The entry that made it so says why."""
        for entry in self.history.log.backwards():
            if entry.label in _REPLACING:
                self._correct(entry)
                return
            if entry.turn < self.history.resolved:
                break
        text = f"The GM has gone back to an earlier copy of the ledger, in which turn {self.history.open_turn} is open."
        self._queue(self.players, "correction", self.history.log.head.hash, text)

    def _correct(self, entry: Entry) -> None:
        """Tells each player what they may know of an undo, unlock, promotion or restore."""
        # Notices of earlier corrections are repeated before the entry's own.
        own = [event for event in self.history.events_of(entry) if isinstance(event, ev.Notice | ev.Unlocked)][-1:]
        narrator = Narrator(self.history.rules, self.history.now.name_of)
        for recipient in self.players:
            seen = [event for event in (seen_by(recipient, event) for event in own) if event]
            if notices := turn_notices(entry.turn, seen, narrator):
                self._queue([recipient], "correction", entry.hash, " ".join(notices))

    def _report(self, closing: Entry) -> None:
        for recipient in self.players:
            self.outbox.add(recipient, self.addresses[recipient], "report", closing.turn + 1, closing.hash)

    def _report_late_answers(self, entry: Entry) -> None:
        """Sends a report again to those whom a late answer concerns, since that is where it is told."""
        rulings = [event for event in self.history.inputs_of(entry) if isinstance(event, ev.Ruled)]
        if not any(question.startswith(f"{entry.turn - 1}/") for ruling in rulings for question in ruling.questions):
            return
        outcomes = [event for event in self.history.events_of(entry) if isinstance(event, ev.Outcome)]
        topic = f"{closing_entry(self.history, entry.turn - 1).hash}/{entry.hash}"
        after = (self.campaign.clock() + JUDGING_PAUSE).timestamp()
        for recipient in self._up_to_date(entry.turn, "report"):
            if any(seen_by(recipient, outcome) for outcome in outcomes):
                self.outbox.add(recipient, self.addresses[recipient], "report", entry.turn, topic, _AMENDED, after)

    def _up_to_date(self, turn: int, *kinds: str) -> list[str]:
        """The players who have been sent such messages in a turn, and have none still to come."""
        items = [item for item in self.outbox.of_turn(turn) if item.kind in kinds]
        sent = {item.recipient for item in items} - {item.recipient for item in items if item.sent_at is None}
        return [recipient for recipient in self.players if recipient in sent]

    def _announce_deadline(self, entry: Entry) -> None:
        """A report that has yet to go out will give the deadline itself, and of several changes the last is told."""
        self._queue(self._up_to_date(entry.turn, "report", "deadline"), "deadline", entry.hash)

    def _lock(self) -> None:
        if not self.history.now.held and (entry := lock_entry(self.history)):
            self._queue(self.players, "lock", entry.hash)

    def _remind(self) -> None:
        """Reminds those who are late, a day before their deadline or, if they were given less than two, halfway."""
        schedule, state = schedule_of(self.campaign.ledger, self.history), self.history.now
        if schedule is None or schedule.paused or state.lock or state.held:
            return
        now, since = self.campaign.clock(), datetime.fromisoformat(schedule.since)
        for actor in self.history.world.actors():
            stated = schedule.extensions.get(actor.id, schedule.due)
            due = datetime.fromisoformat(stated)
            soon = due - min(REMINDER_LEAD, (due - since) / 2) <= now < due
            if soon and actor.id in self.players and filing_of(state, actor) in ("no", "standing"):
                self._queue([actor.id], "reminder", f"{state.turn}/{stated}")

"""A channel's outbox: a row for each message to each recipient, and what has become of it."""

from datetime import datetime
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import astuple

from turnledger.commands.delivery.channel import DeliveryError
from turnledger.commands.delivery.connections import ConnectionStore

WAITING, SENT, FAILED, DROPPED = "waiting", "sent", "failed", "dropped"
_FIRST_PAUSE, _LONGEST_PAUSE = 30, 1_800


class OutboxItem(Struct):
    """One queued message.

    `topic` says what the message is about, such as an entry's hash. A message is queued once for each topic.

    `turn` is the turn that a reply would be for. `text` is the message's own words, or a receipt as JSON.
    `retry_at` ends our own pause after a failure, and `not_before` the pause that the service asked for.
    """

    id: str
    recipient: str
    address: str
    kind: str
    turn: int
    topic: str
    text: str = ""
    status: str = WAITING
    attempts: int = 0
    retry_at: float = 0
    not_before: float = 0
    error: str = ""
    sent_at: float | None = None


_COLUMNS = ", ".join(OutboxItem.__struct_fields__)


class Outbox:
    """One channel's messages, sent and unsent, in the connection store."""

    def __init__(self, store: ConnectionStore, channel: str) -> None:
        self.store, self.channel = store, channel

    def add(
        self, recipient: str, address: str, kind: str, turn: int, topic: str, text: str = "", after: float = 0
    ) -> None:
        """Queues a message, unless this recipient has had one of this kind about this topic.

        The worker leaves it until the time `after`, though `send` and `tick` do not.
        """
        message_id = sha256(f"{self.store.path.name}/{recipient}/{address}/{kind}/{topic}".encode()).hexdigest()[:24]
        values = astuple(OutboxItem(message_id, recipient, address, kind, turn, topic, text, retry_at=after))
        sql = f"INSERT OR IGNORE INTO outbox (channel, {_COLUMNS}) VALUES (?{', ?' * len(values)})"
        self.store.execute(sql, self.channel, *values)

    def _select(self, condition: str, *values: object) -> list[OutboxItem]:
        sql = f"SELECT {_COLUMNS} FROM outbox WHERE channel = ? AND {condition} ORDER BY rowid"
        return [OutboxItem(*row) for row in self.store.execute(sql, self.channel, *values)]

    def unsent(self) -> list[OutboxItem]:
        """The messages that are waiting or have failed, oldest first."""
        return self._select("status IN (?, ?)", WAITING, FAILED)

    def of_turn(self, turn: int) -> list[OutboxItem]:
        return self._select("turn = ?", turn)

    def count(self, recipient: str, kind: str, turn: int) -> int:
        sql = "SELECT count(*) FROM outbox WHERE channel = ? AND turn = ? AND recipient = ? AND kind = ?"
        return int(self.store.execute(sql, self.channel, turn, recipient, kind)[0][0])

    def find(self, message_id: str) -> OutboxItem | None:
        return next(iter(self._select("id = ?", message_id)), None)

    def _update(self, item: OutboxItem, **changes: object) -> None:
        sql = f"UPDATE outbox SET {', '.join(f'{name} = ?' for name in changes)} WHERE channel = ? AND id = ?"
        self.store.execute(sql, *changes.values(), self.channel, item.id)
        for name, value in changes.items():
            setattr(item, name, value)

    def mark_sent(self, item: OutboxItem, now: datetime) -> None:
        self._update(item, status=SENT, error="", sent_at=now.timestamp())

    def mark_failed(self, item: OutboxItem, error: DeliveryError, now: datetime) -> None:
        """Notes a failure. Unless it is permanent, the next try is after a pause that doubles each time."""
        pause = error.retry_after or min(_FIRST_PAUSE * 2 ** min(item.attempts, 10), _LONGEST_PAUSE)
        status = FAILED if error.permanent else WAITING
        times = {"retry_at": now.timestamp() + pause, "not_before": now.timestamp() + error.retry_after}
        self._update(item, status=status, attempts=item.attempts + 1, error=str(error), **times)

    def drop(self, item: OutboxItem) -> None:
        """Removes a message that is no longer true or needed. It is queued again if it becomes so again."""
        self.store.execute("DELETE FROM outbox WHERE channel = ? AND id = ?", self.channel, item.id)
        item.status = DROPPED

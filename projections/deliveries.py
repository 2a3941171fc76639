"""What was sent to players, what waits and what failed, as data and in words."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from turnledger.projections.document import Block, Bullets, Document, Heading, Paragraph
from turnledger.projections.sentences import few

_WHAT = {
    "report": "the report of turn {}",
    "correction": "a correction",
    "lock": "the lock of turn {}",
    "deadline": "the deadline of turn {}",
    "reminder": "a reminder for turn {}",
    "receipt": "a receipt for turn {}",
    "attention": "word that turn {} is waiting",
}
_STATUSES = ("failed", "waiting", "sent")


class Delivery(Struct):
    """One message to one recipient. `status` is `sent`, `waiting` (it will be tried) or `failed` (it needs the GM)."""

    id: str
    channel: str
    recipient: str
    name: str
    kind: str
    turn: int
    status: str
    error: str
    sent_at: datetime | None


class ChannelStatus(Struct):
    """One connection. `unreached` names the players whom it cannot reach, and `problems` is for the GM to look at."""

    channel: str
    description: str
    deliveries: list[Delivery]
    unreached: list[str]
    problems: list[str]

    @property
    def is_troubled(self) -> bool:
        return bool(self.problems) or any(delivery.error for delivery in self.deliveries)


def delivery_lines(deliveries: Iterable[Delivery]) -> list[str]:
    """A line for each group of messages that met the same fate, with the failures first."""
    groups: dict[tuple[str, str, str, str], list[str]] = {}
    for each in sorted(deliveries, key=lambda each: _STATUSES.index(each.status)):
        what = _WHAT[each.kind].format(each.turn) if each.turn else "the opening report"
        groups.setdefault((each.status, each.channel, what, each.error), []).append(each.name)
    return [
        f"{status.capitalize()}: {what} to {few([*dict.fromkeys(names)])}, by {channel}. {error}".strip()
        for (status, channel, what, error), names in groups.items()
    ]


def channel_blocks(statuses: Iterable[ChannelStatus]) -> list[Block]:
    blocks: list[Block] = []
    for status in statuses:
        unreached = [f"It does not reach {few(status.unreached)}."] if status.unreached else []
        lines = [*status.problems, *delivery_lines(status.deliveries), *unreached]
        blocks += [Heading(f"Delivery by {status.channel}"), Paragraph(status.description), Bullets(lines)]
    return blocks


def sent_document(deliveries: list[Delivery]) -> Document:
    return Document("", [Bullets(delivery_lines(deliveries)) if deliveries else Paragraph("There is nothing to send.")])

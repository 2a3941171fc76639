"""Turns an item of the outbox into the message for its recipient, from canon as it is when the message is sent."""

import msgspec

from turnledger.commands.delivery.channel import Outgoing
from turnledger.commands.delivery.outbox import OutboxItem
from turnledger.commands.delivery.planning import closing_entry, lock_entry
from turnledger.domain.audience import PUBLIC
from turnledger.domain.orders.submission import Receipt
from turnledger.domain.schema.entities import Actor
from turnledger.projections.deadlines import deadline_of, deadline_text
from turnledger.projections.dice.beacons import promise_text
from turnledger.projections.document import Block, Bullets, Code, Document, Heading, Paragraph
from turnledger.projections.history import History
from turnledger.projections.receipts import receipts_document
from turnledger.projections.report.builder import ReportBuilder
from turnledger.projections.report.layout import report_document
from turnledger.projections.status import filing_of


class StoredReceipt(msgspec.Struct):
    """What became of a player's message, as the outbox keeps it. `advice` says what they can do next."""

    title: str
    advice: str
    receipts: list[Receipt] = []
    problems: list[str] = []
    notes: list[str] = []
    suggested: str = ""
    """A block of the orders that a refused message seems to give."""


class Composer:
    """Writes the messages of one round of sending. It reads each turn once, however many reports there are."""

    def __init__(self, history: History) -> None:
        self.history, self.state = history, history.now
        self._builders: dict[int, ReportBuilder] = {}

    def compose(self, item: OutboxItem) -> Outgoing | None:
        """The message, or None if events have overtaken it."""
        if item.kind == "report":
            return self._report(item)
        written = {
            "correction": self._correction,
            "lock": self._lock,
            "deadline": self._deadline,
            "reminder": self._reminder,
            "receipt": self._receipt,
            "attention": self._attention,
        }[item.kind](item)
        if written is None:
            return None
        title, blocks = written
        document = Document(f"{self.state.campaign['name']}: {title}", blocks)
        return Outgoing(item.id, item.recipient, item.kind, min(item.turn, self.state.turn), document, self.history)

    def _report(self, item: OutboxItem) -> Outgoing | None:
        turn, history = item.turn - 1, self.history
        if turn > history.resolved or closing_entry(history, turn).hash != item.topic.partition("/")[0]:
            return None
        if turn not in self._builders:
            is_latest = turn == history.resolved and not self.state.held
            self._builders = {turn: ReportBuilder(history, None if is_latest else turn)}
        report = self._builders[turn].report(item.recipient)
        document = report_document(report)
        if item.text:
            document = Document(document.title, [Paragraph(item.text), *document.blocks])
        return Outgoing(item.id, item.recipient, item.kind, item.turn, document, history, report)

    def _deadline_text(self) -> str:
        return deadline_text(deadline_of(self.state.schedule, self.state, PUBLIC))

    def _correction(self, item: OutboxItem) -> tuple[str, list[Block]]:
        orders = "locked" if self.state.lock or self.state.held else "being taken"
        head = self.history.log.head.hash
        now = f"Turn {self.state.turn} is open, and its orders are {orders}. The head is now {head}."
        return "a correction", [Paragraph(item.text), Paragraph(now), *self._orders_on_record(item.recipient)]

    def _orders_on_record(self, recipient: str) -> list[Block]:
        view = self.history.view(recipient)
        actor = view.find(Actor, recipient)
        if actor is None:
            return []
        orders = [order.typed for order in view.orders(actor)]
        return [
            Heading(f"Your orders on record for turn {self.state.turn}"),
            Bullets(orders) if orders else Paragraph("None."),
        ]

    def _lock(self, item: OutboxItem) -> tuple[str, list[Block]] | None:
        entry, lock = lock_entry(self.history), self.state.lock
        if entry is None or lock is None or entry.hash != item.topic:
            return None
        blocks: list[Block] = [Paragraph("This hash vouches for everyone's orders. Keep it."), Code(entry.hash)]
        if lock.beacon_from:
            blocks.append(Paragraph(promise_text(lock.beacon_from)))
        return f"orders for turn {item.turn} are locked", blocks

    def _deadline(self, item: OutboxItem) -> tuple[str, list[Block]] | None:
        if item.turn != self.state.turn or self.state.lock or self.state.held:
            return None
        text = self._deadline_text() or f"Turn {item.turn} no longer has a deadline."
        return f"the deadline for turn {item.turn}", [Paragraph(text)]

    def _reminder(self, item: OutboxItem) -> tuple[str, list[Block]] | None:
        state, actor = self.state, self.history.world.find(Actor, item.recipient)
        if item.turn != state.turn or state.lock or not state.schedule or not actor or filing_of(state, actor) == "yes":
            return None
        late = Paragraph(f"No orders have come from {actor.name} for turn {item.turn} yet. {self._deadline_text()}")
        standing = self._orders_on_record(actor.id) if actor.id in state.filed else []
        return f"orders for turn {item.turn} are due", [late, *standing]

    def _receipt(self, item: OutboxItem) -> tuple[str, list[Block]]:
        receipt = msgspec.json.decode(item.text, type=StoredReceipt)
        blocks: list[Block] = [*receipts_document(receipt.receipts).blocks, Bullets(receipt.problems)]
        blocks += [Heading("Not read as orders", 3), Bullets(receipt.notes)] if receipt.notes else []
        blocks.append(Paragraph(receipt.advice))
        if receipt.suggested:
            lead = Paragraph(
                "If this is right, copy it to the top of your reply. A line that starts with # is no order."
            )
            blocks += [Heading("What you seem to mean"), lead, Code(receipt.suggested)]
        return receipt.title, blocks + ([] if receipt.receipts else self._orders_on_record(item.recipient))

    def _attention(self, item: OutboxItem) -> tuple[str, list[Block]] | None:
        if item.turn != self.state.turn:
            return None
        how = "The web app's Desk page, or `turnledger desk -o desk.txt`, has whatever is yours to judge."
        return f"turn {item.turn} needs you", [Paragraph(item.text), Paragraph(how)]

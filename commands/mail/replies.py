"""Files the orders in players' replies, and queues a receipt for each."""

from collections.abc import Iterator
from email.utils import parseaddr
from typing import Literal

import msgspec
from msgspec import Struct

from turnledger.commands.delivery.composing import StoredReceipt
from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.delivery.outbox import Outbox
from turnledger.commands.intake import Message
from turnledger.commands.mail.keys import ReplyKeys, addresses
from turnledger.commands.mail.reply_text import between_greeting_and_sign_off, explain, suggested_orders
from turnledger.commands.mail.settings import NAME
from turnledger.commands.session import Session
from turnledger.commands.submit import submit
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.hints import worded
from turnledger.domain.words import counted
from turnledger.ledger_store.catalogue import EntryRef
from turnledger.projections.history import History
from turnledger.projections.receipts import UNCHANGED

RECEIPTS_PER_TURN = 50
"""For one actor. It ends an exchange with a robot that does not say that it is one."""


class Reply(Struct):
    """A mail that showed an actor's key for a turn. `recorded` is the ledger's head once its orders were on it.

    A reply is kept unless it was refused, and is filed whenever its turn is open and the ledger lacks it: after a
    restore, or when the GM lets in orders that came too late.
    """

    id: str
    actor: str
    turn: int
    messages: list[Message]
    recorded: EntryRef | None = None


def keep_reply(store: ConnectionStore, reply: Reply) -> None:
    """Keeps a reply to be filed, unless it has been fetched before."""
    with store.transaction():
        if store.get(NAME, f"fetched/{reply.id}", bool) is None:
            store.put(NAME, f"fetched/{reply.id}", True)
            store.put(NAME, f"new/{reply.id}", reply)


def file_replies(campaign: Session, store: ConnectionStore) -> Iterator[str]:
    """Files the kept replies in the order in which they came, and yields a line about each."""
    canon = _CanonBesideOrders(campaign)
    history = canon.history()
    for reply in store.get_all(NAME, f"turn/{history.open_turn}/", Reply):
        on_record = reply.recorded and campaign.ledger.holds(reply.recorded)
        if not on_record and history.now.takes_orders_from(reply.actor):
            yield _file(canon, store, reply)
    for reply in store.get_all(NAME, "new/", Reply):
        yield _file(canon, store, reply)


class _CanonBesideOrders:
    """Canon's turn, names and addresses. Orders change none of them, so they are not loaded again for each reply."""

    def __init__(self, campaign: Session) -> None:
        self.campaign, self._history = campaign, campaign.history()
        self.head = EntryRef.of(self._history.log.head)

    def history(self) -> History:
        """A history that is up to date but for submissions. It moves `head` to the present."""
        now = self.campaign.history()
        is_same_branch = now.branch == self.head.branch and self.campaign.ledger.holds(self.head)
        if not is_same_branch or any(entry.label != "submit" for entry in now.log.everything(self.head.position)):
            self._history = now
        self.head = EntryRef.of(now.log.head)
        return self._history


def _file(canon: _CanonBesideOrders, store: ConnectionStore, reply: Reply) -> str:
    receipt, fate = _receipt_for(canon, reply)
    history, outbox = canon.history(), Outbox(store, NAME)
    name = f"turn/{reply.turn}/{reply.id}"
    reply.recorded = canon.head if fate == "filed" else None
    sent = outbox.count(reply.actor, "receipt", history.open_turn)
    with store.transaction():
        store.delete(NAME, f"new/{reply.id}")
        if fate == "refused":
            store.delete(NAME, name)
        else:
            store.put(NAME, name, reply)
        if sent < RECEIPTS_PER_TURN and (holder := ReplyKeys(store, history).holders().get(reply.actor)):
            topic, text = f"{reply.id}/{canon.head.hash}", msgspec.json.encode(receipt).decode()
            outbox.add(reply.actor, holder, "receipt", history.open_turn, topic, text)
    problems = f" ({counted(len(receipt.problems), 'problem')})" if receipt.problems else ""
    return f"A mail from {history.now.name_of(reply.actor)}: {receipt.title}{problems}."


def _receipt_for(canon: _CanonBesideOrders, reply: Reply) -> tuple[StoredReceipt, Literal["filed", "kept", "refused"]]:
    """Files a reply if it may be. Returns what its player is told, and what became of it."""
    campaign, history, turn, sender = canon.campaign, canon.history(), reply.turn, reply.messages[0].sender
    state, refused = history.now, f"orders for turn {turn} were not recorded"
    if sender != parseaddr(addresses(history).get(reply.actor, ""))[1].casefold():
        lead = (
            f"A mail from {sender or 'no address'} showed your key, but only mail from this address counts. "
            "If it was yours, send it again from here. If not, ask the GM for a new key."
        )
        return StoredReceipt(refused, lead), "refused"
    if turn > state.turn:
        lead = f"The game has gone back to turn {state.turn}. Your mail will be read when turn {turn} opens again."
        return StoredReceipt(f"orders for turn {turn} are kept for later", lead), "kept"
    if not state.takes_orders_from(reply.actor, turn):
        lead = f"Your mail came too late: turn {turn} takes no more orders. It counts only if the GM reopens that turn."
        lead += f" To give orders for turn {state.turn}, reply to this mail." if turn < state.turn else ""
        return StoredReceipt(f"too late for turn {turn}", lead), "kept"
    messages = [between_greeting_and_sign_off(message, reply.actor) for message in reply.messages]
    try:
        done = submit(campaign, messages, reply.actor, turn=turn)
    except Refusal as refusal:
        now = canon.history().now
        if not now.takes_orders_from(reply.actor, turn):  # The GM has just closed it.
            return _receipt_for(canon, reply)
        lead = f"{worded(refusal.hints, {})} Send all your orders again, corrected.".strip()
        suggested = suggested_orders(campaign, reply.actor, messages)
        problems = explain(campaign, reply.actor, messages, refusal.problems, quoted=True, guess=not suggested)
        if not suggested and now.filed.get(reply.actor) == "player":  # It may have been only a word of thanks.
            refused = f"orders for turn {turn} are unchanged"
            lead = (
                f"{worded(refusal.hints, {})} Your earlier orders stand. To change them, send them all again.".strip()
            )
        return StoredReceipt(refused, lead, problems=problems, suggested=suggested), "refused"
    for receipt in done.receipts:
        warnings = explain(campaign, reply.actor, messages, receipt.warnings, quoted=True, guess=False)
        receipt.warnings[:] = map(Problem, warnings)
    notes = explain(campaign, reply.actor, messages, [*done.skipped, *done.passed_over], quoted=not done.receipts)
    if not done.receipts:
        return StoredReceipt(f"no new orders for turn {turn}", UNCHANGED, notes=notes), "filed"
    lead = "Any orders that you send later replace these, unless they start with “More orders for” and your name."
    return StoredReceipt(f"orders for turn {turn} are recorded", lead, done.receipts, notes=notes), "filed"

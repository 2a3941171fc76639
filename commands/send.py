"""`send`: delivers what players are owed, over every connected channel."""

from collections.abc import Iterator
from typing import Literal

from turnledger.commands.deliveries import delivery_of
from turnledger.commands.delivery.channel import Channel, DeliveryError, open_channels
from turnledger.commands.delivery.composing import Composer
from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.delivery.location import has_store
from turnledger.commands.delivery.outbox import DROPPED, FAILED, OutboxItem
from turnledger.commands.delivery.planning import planned_outbox
from turnledger.commands.session import Session
from turnledger.domain import hints
from turnledger.domain.errors import Refusal
from turnledger.projections.deliveries import Delivery

Retry = Literal["all", "waiting", "due"]
"""Which earlier failures to try again: all, those that are not permanent, or those whose pause is also over."""
_WAIT_FOR_OTHER_SENDER = 60


def send(campaign: Session, dry_run: bool = False) -> list[Delivery]:
    """Delivers all that is due, and tries earlier failures again at once. Returns what became of each message."""
    check_connected(campaign)
    return deliver(campaign, "all", dry_run)


def check_connected(campaign: Session) -> None:
    if not campaign.history().log.is_canon:
        raise Refusal("A branch sends and fetches nothing. Only canon does.")
    if has_store(campaign.ledger):
        with ConnectionStore(campaign.ledger) as store:
            if store.channels():
                return
    raise Refusal("This ledger has no connection. One that was copied or moved needs its own.", hints.CONNECT)


def deliver(campaign: Session, retry: Retry, dry_run: bool = False) -> list[Delivery]:
    """One round of sending on each channel. With no connection it does nothing."""
    deliveries: list[Delivery] = []
    with open_channels(campaign) as channels:
        for channel in channels:
            # Only the GM's own `send` waits for another sender. For a tick, that sender is doing the same work.
            with channel.store.lock(f"send-{channel.name}", _WAIT_FOR_OTHER_SENDER if retry == "all" else 0) as mine:
                if mine:
                    deliveries += _send_on(channel, retry, dry_run)
                elif retry == "all":
                    raise Refusal(f"Another worker is still sending by {channel.name}.", "Try again in a minute.")
    return deliveries


def _send_on(channel: Channel, retry: Retry, dry_run: bool) -> Iterator[Delivery]:
    campaign = channel.campaign
    outbox, history = planned_outbox(channel)
    composer, reachable = Composer(history), channel.recipients(history)
    outage: DeliveryError | None = None
    for item in outbox.unsent():
        if not _is_ready(item, retry, campaign.clock().timestamp()):
            continue
        if campaign.head != composer.history.log.head.hash:  # Sending is slow, and the GM may have undone something.
            composer = Composer(campaign.history())
        message = composer.compose(item) if reachable.get(item.recipient) == item.address else None
        if message is None:
            outbox.drop(item)
        elif outage:
            outbox.mark_failed(item, outage, campaign.clock())
        elif not dry_run:
            try:
                channel.send(message)
                outbox.mark_sent(item, campaign.clock())
            except DeliveryError as error:
                outbox.mark_failed(item, error, campaign.clock())
                outage = error if error.outage else None
        if item.status != DROPPED:
            yield delivery_of(channel.name, item, history)


def _is_ready(item: OutboxItem, retry: Retry, now: float) -> bool:
    if retry == "all":
        return True
    return item.status != FAILED and now >= (item.retry_at if retry == "due" else item.not_before)

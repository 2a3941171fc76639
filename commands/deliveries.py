"""`deliveries`: how each channel stands, with what was sent, what waits and what failed."""

from datetime import UTC, datetime

from turnledger.commands.delivery.channel import Channel, open_channels
from turnledger.commands.delivery.outbox import SENT, Outbox, OutboxItem
from turnledger.commands.delivery.planning import lock_entry, planned_outbox
from turnledger.commands.session import Session
from turnledger.domain.audience import GM
from turnledger.projections.deliveries import ChannelStatus, Delivery
from turnledger.projections.history import History

FETCH_ERROR = "fetch error"
LISTEN_ERROR = "listen error"


def deliveries(campaign: Session) -> list[ChannelStatus]:
    """Each connection, with the messages sent for the open turn and all that are still unsent. It uses no network."""
    with open_channels(campaign) as channels:
        return [_status_of(channel) for channel in channels]


def channel_status(campaign: Session, name: str) -> ChannelStatus:
    return next(status for status in deliveries(campaign) if status.channel == name)


def _status_of(channel: Channel) -> ChannelStatus:
    outbox, history = planned_outbox(channel)
    items = [item for item in outbox.of_turn(history.open_turn) if item.status == SENT] + outbox.unsent()
    reachable = channel.recipients(history)
    errors = (channel.store.get(channel.name, key, str) for key in (FETCH_ERROR, LISTEN_ERROR))
    return ChannelStatus(
        channel=channel.name,
        description=channel.describe(),
        deliveries=[delivery_of(channel.name, item, history) for item in items],
        unreached=[actor.name for actor in history.world.actors() if not actor.npc and actor.id not in reachable],
        problems=[*filter(None, errors), *channel.problems(history)],
    )


def delivery_of(channel: str, item: OutboxItem, history: History) -> Delivery:
    return Delivery(
        id=item.id,
        channel=channel,
        recipient=item.recipient,
        name="the GM" if item.recipient == GM else history.now.name_of(item.recipient),
        kind=item.kind,
        turn=item.turn - 1 if item.kind == "report" else item.turn,
        status=item.status,
        error=item.error,
        sent_at=None if item.sent_at is None else datetime.fromtimestamp(item.sent_at, UTC),
    )


def lock_delivered_at(campaign: Session, history: History) -> dict[str, datetime | None] | None:
    """When the standing lock's hash first reached each audience, with None for those whom it has not reached.

    Returns None if there is no lock or no connection, in which case the GM publishes the hash by hand.
    """
    entry = lock_entry(history)
    times: dict[str, list[float]] = {}
    with open_channels(campaign) as channels:
        if not (entry and channels):
            return None
        for outbox, _ in map(planned_outbox, channels):
            for item in outbox.of_turn(history.open_turn):
                if (item.kind, item.topic) == ("lock", entry.hash):
                    times.setdefault(item.recipient, []).extend([item.sent_at] if item.sent_at else [])
    return {who: datetime.fromtimestamp(min(sent), UTC) if sent else None for who, sent in times.items()}


def tell_gm(campaign: Session, text: str) -> None:
    """Queues word that the turn is waiting, once a turn for each sort of reason, wherever the GM can be reached."""
    history = campaign.history()
    topic = f"{history.open_turn}/{history.now.lock is not None}/{history.now.held}"
    with open_channels(campaign) as channels:
        for channel in channels:
            if address := channel.recipients(history).get(GM):
                Outbox(channel.store, channel.name).add(GM, address, "attention", history.open_turn, topic, text)

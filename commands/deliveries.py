"""`deliveries`: how each channel stands, with what was sent, what waits and what failed."""

from contextlib import closing
from datetime import UTC, datetime

from turnledger.commands.delivery.channel import open_channel
from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.delivery.location import has_store
from turnledger.commands.delivery.outbox import SENT, Outbox, OutboxItem
from turnledger.commands.delivery.planning import planned_outbox, standing_lock
from turnledger.commands.session import Session
from turnledger.domain.audience import GM
from turnledger.projections.deliveries import ChannelStatus, Delivery
from turnledger.projections.history import History

FETCH_ERROR = "fetch error"
LISTEN_ERROR = "listen error"


def deliveries(campaign: Session) -> list[ChannelStatus]:
    """Each connection, with the messages sent for the open turn and all that are still unsent. It uses no network."""
    if not has_store(campaign.ledger):
        return []
    campaign, statuses = campaign.on(None), []
    with ConnectionStore(campaign.ledger) as store:
        for name in store.channels():
            with closing(open_channel(name, campaign, store)) as channel:
                outbox, history = planned_outbox(name, channel)
                items = [item for item in outbox.of_turn(history.open_turn) if item.status == SENT] + outbox.unsent()
                reachable = channel.recipients(history)
                errors = (store.get(name, key, str) for key in (FETCH_ERROR, LISTEN_ERROR))
                statuses.append(
                    ChannelStatus(
                        channel=name,
                        description=channel.describe(),
                        deliveries=[delivery_of(name, item, history) for item in items],
                        unreached=[a.name for a in history.world.actors() if not a.npc and a.id not in reachable],
                        problems=[*filter(None, errors), *channel.problems(history)],
                    )
                )
    return statuses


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
    entry = standing_lock(history)
    statuses = deliveries(campaign) if entry else []
    if not (entry and statuses):
        return None
    times: dict[str, list[float]] = {}
    with ConnectionStore(campaign.ledger) as store:
        for status in statuses:
            for item in Outbox(store, status.channel).of_turn(history.open_turn):
                if (item.kind, item.topic) == ("lock", entry.hash):
                    times.setdefault(item.recipient, []).extend([item.sent_at] if item.sent_at else [])
    return {who: datetime.fromtimestamp(min(sent), UTC) if sent else None for who, sent in times.items()}


def tell_gm(campaign: Session, text: str) -> None:
    """Queues word that the turn is waiting, once a turn for each sort of reason, wherever the GM can be reached."""
    if has_store(campaign.ledger):
        history = campaign.history()
        topic = f"{history.open_turn}/{history.now.lock is not None}/{history.now.held}"
        with ConnectionStore(campaign.ledger) as store:
            for name in store.channels():
                with closing(open_channel(name, campaign, store)) as channel:
                    if address := channel.recipients(history).get(GM):
                        Outbox(store, name).add(GM, address, "attention", history.open_turn, topic, text)

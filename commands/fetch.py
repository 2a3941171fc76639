"""`fetch`: takes in what players have sent over every connected channel."""

from msgspec import Struct

from turnledger.commands.deliveries import FETCH_ERROR
from turnledger.commands.delivery.channel import Channel, DeliveryError, open_channels
from turnledger.commands.send import check_connected
from turnledger.commands.session import Session

_WAIT_FOR_OTHER_FETCHER = 120


class Fetched(Struct):
    """The result of `fetch`.

    `taken` has a line about each message that was dealt with, and `failures` one for each channel that failed.
    """

    taken: list[str] = []
    failures: list[str] = []


def fetch(campaign: Session) -> Fetched:
    """Records the orders in new mail, and queues a receipt for each. `send` delivers those."""
    check_connected(campaign)
    return fetch_all(campaign)


def fetch_all(campaign: Session) -> Fetched:
    """One round of fetching. With no connection it does nothing."""
    fetched = Fetched()
    with open_channels(campaign) as channels:
        for channel in channels:
            error = ""
            try:
                fetched.taken += _fetch_from(channel)
            except DeliveryError as failure:
                error = str(failure)
                fetched.failures.append(error)
            if error != (channel.store.get(channel.name, FETCH_ERROR, str) or ""):
                channel.store.put(channel.name, FETCH_ERROR, error)
    return fetched


def _fetch_from(channel: Channel) -> list[str]:
    with channel.store.lock(f"fetch-{channel.name}", _WAIT_FOR_OTHER_FETCHER) as is_locked:
        if not is_locked:
            raise DeliveryError(f"Another worker is still fetching by {channel.name}.")
        return channel.fetch()

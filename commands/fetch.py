"""`fetch`: takes in what players have sent over every connected channel."""

from contextlib import closing

from msgspec import Struct

from turnledger.commands.deliveries import FETCH_ERROR
from turnledger.commands.delivery.channel import DeliveryError, open_channel
from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.delivery.location import has_store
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
    return take_in(campaign)


def take_in(campaign: Session) -> Fetched:
    """One round of fetching. With no connection it does nothing."""
    fetched = Fetched()
    if not has_store(campaign.ledger):
        return fetched
    with ConnectionStore(campaign.ledger) as store:
        for name in store.channels():
            with store.lock(f"fetch-{name}", _WAIT_FOR_OTHER_FETCHER) as mine:
                error = "" if mine else f"Another worker is still fetching by {name}."
                if mine:
                    try:
                        with closing(open_channel(name, campaign.on(None).acting_as(name), store)) as channel:
                            fetched.taken += channel.fetch()
                    except DeliveryError as failure:
                        error = str(failure)
            if error != (store.get(name, FETCH_ERROR, str) or ""):
                store.put(name, FETCH_ERROR, error)
            fetched.failures += [error] if error else []
    return fetched

"""What a channel, such as mail or Discord, must do. Planning, retries and status are done for it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pkgutil import resolve_name
from threading import Event
from typing import ClassVar

from msgspec import Struct

from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.delivery.location import has_store
from turnledger.commands.session import Session
from turnledger.domain.errors import Refusal
from turnledger.projections.document import Document
from turnledger.projections.history import History
from turnledger.projections.report.model import Report

CHANNELS = {
    "mail": "turnledger.commands.mail.channel:MailChannel",
    "discord": "turnledger.commands.discord.channel:DiscordChannel",
}
"""Each channel's class, which is imported only if it is connected."""


class Outgoing(Struct):
    """One message for one audience. Its text has been through that audience's filter.

    `id` is 24 hex digits, and is the same on every retry. `recipient` is an actor's id, `public` or `gm`. `kind` is
    `report`, `correction`, `lock`, `deadline`, `reminder`, `receipt` or `attention`. `turn` is the turn that orders
    sent in reply would be for. `history` is the canon that it was written from. A report also comes as data, for a
    channel that lays it out in its own way.
    """

    id: str
    recipient: str
    kind: str
    turn: int
    document: Document
    history: History
    report: Report | None = None


class DeliveryError(Exception):
    """A channel failed. The message is shown to the GM, so it must hold no secret.

    By default the one message is tried again later. `permanent` leaves it until the GM asks. `outage` means that the
    whole service is unusable, so the other messages wait too. `retry_after` is the service's own pause, in seconds.
    """

    def __init__(self, message: str, permanent: bool = False, outage: bool = False, retry_after: float = 0) -> None:
        super().__init__(message)
        self.permanent, self.outage, self.retry_after = permanent, outage, retry_after


@contextmanager
def refusing_if_unreachable() -> Iterator[None]:
    """Turns a failure of the service into a refusal, while a new connection is being tried."""
    try:
        yield
    except DeliveryError as error:
        raise Refusal(str(error), "The connection was not kept.") from None


class Channel(ABC):
    """A connected service. One is made for each round of fetching or sending, used by one thread, and closed."""

    name: ClassVar[str]
    """Its key in `CHANNELS` and in the connection store."""

    def __init__(self, campaign: Session, store: ConnectionStore) -> None:
        self.campaign, self.store = campaign, store

    @abstractmethod
    def describe(self) -> str:
        """The connection in a few words for the GM, with no secret. It must not use the network."""

    @abstractmethod
    def recipients(self, history: History) -> dict[str, str]:
        """The address of each audience that can be reached: actors' ids, and perhaps `public` and `gm`.

        An audience whose address changes is sent the latest report again. This must not use the network.
        """

    @abstractmethod
    def send(self, message: Outgoing) -> None:
        """Delivers one message, or raises `DeliveryError`. Every wait must have a time limit."""

    def fetch(self) -> list[str]:
        """Takes in what players have sent, and returns a line about each for the GM. May raise `DeliveryError`."""
        return []

    def problems(self, history: History) -> list[str]:
        """Anything of the channel's own that `status` should show the GM. It must not use the network."""
        return []

    def listen(self, stop: Event) -> None:  # noqa: B027
        """Serves players until `stop` is set. `serve` runs it in a thread, and again after a pause if it raises."""

    def close(self) -> None:  # noqa: B027
        """Ends any session with the service."""


def open_channel(name: str, campaign: Session, store: ConnectionStore) -> Channel:
    channel: Channel = resolve_name(CHANNELS[name])(campaign, store)
    return channel


@contextmanager
def open_channels(campaign: Session) -> Iterator[list[Channel]]:
    """Every connected channel. Each works on canon, and what it records goes under the channel's name."""
    if not has_store(campaign.ledger):
        yield []
        return
    with ConnectionStore(campaign.ledger) as store, ExitStack() as stack:
        channels = (open_channel(name, campaign.on(None).acting_as(name), store) for name in store.channels())
        yield [stack.enter_context(closing(channel)) for channel in channels]

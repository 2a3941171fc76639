"""The Discord channel: public messages go to the game's channel, and private ones to each player's account."""

from functools import cached_property
from threading import Event
from typing import TYPE_CHECKING

from turnledger.commands.delivery.channel import Channel, DeliveryError, Outgoing
from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.discord.members import Seat, Seats
from turnledger.commands.discord.settings import NAME, DiscordSettings, require_library
from turnledger.commands.session import Session
from turnledger.domain.audience import PUBLIC
from turnledger.domain.errors import Refusal
from turnledger.domain.lazy import LazyModule
from turnledger.projections.history import History

if TYPE_CHECKING:
    from turnledger.commands.discord import gateway, sender
else:
    gateway = LazyModule("turnledger.commands.discord.gateway")
    sender = LazyModule("turnledger.commands.discord.sender")


class DiscordChannel(Channel):
    """Delivers over Discord.

    `status` opens every channel, so hikari and the layouts are loaded only to send or to listen.
    """

    name = NAME

    def __init__(self, campaign: Session, store: ConnectionStore) -> None:
        super().__init__(campaign, store)
        self.settings = store.settings(NAME, DiscordSettings)

    def describe(self) -> str:
        if self.settings.webhook:
            return f"Public messages only, through the webhook “{self.settings.place}”."
        return f"A bot in {self.settings.place}. It answers slash commands while the server runs."

    def recipients(self, history: History) -> dict[str, str]:
        joined = {audience: str(seat.user) for audience, seat in self._joined(history).items()}
        return {PUBLIC: str(self.settings.webhook or self.settings.channel)} | joined

    def _joined(self, history: History) -> dict[str, Seat]:
        """Each audience's account. Of several GMs, it is the first one's."""
        seats = [] if self.settings.webhook else Seats(self.store).all(history)
        return {seat.audience: seat for seat in reversed(seats) if seat.user}

    def send(self, message: Outgoing) -> None:
        if message.recipient == PUBLIC:
            self._sender.post_in_public(message)
        elif seat := self._joined(message.history).get(message.recipient):
            self._sender.post_in_private(message, seat)
        else:
            raise DeliveryError("They have not joined.")

    @cached_property
    def _sender(self) -> "sender.Sender":
        try:
            require_library()
            return sender.Sender(self.settings, self.store)
        except Refusal as refusal:
            raise DeliveryError(f"{refusal.problems[0]} {refusal.hint}".strip(), outage=True) from None

    def listen(self, stop: Event) -> None:
        if not self.settings.webhook:
            require_library()
            gateway.run_bot(self.campaign, self.settings, stop)

    def close(self) -> None:
        if "_sender" in vars(self):
            self._sender.rest.close()

"""Posts the outbox's messages to Discord."""

from turnledger.commands.delivery.channel import Outgoing
from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.discord.members import Seat, Seats
from turnledger.commands.discord.messages import ChatMessage, map_png, message_of, plain_message, report_message
from turnledger.commands.discord.rest import DirectMessageRefused, DiscordRest
from turnledger.commands.discord.settings import NAME, DiscordSettings
from turnledger.domain.audience import PUBLIC

_ALSO_IN_PUBLIC = ("lock", "deadline")


class Sender:
    def __init__(self, settings: DiscordSettings, store: ConnectionStore) -> None:
        self.settings, self.store, self.rest = settings, store, DiscordRest(settings)

    def post_in_public(self, message: Outgoing) -> None:
        if self.settings.webhook:
            self.rest.post_by_webhook(_laid_out(message))
        else:
            self.rest.post(self.settings.channel, _laid_out(message), message.id)

    def post_in_private(self, message: Outgoing, seat: Seat) -> None:
        try:
            channel = seat.private_channel or self.rest.open_private_channel(seat.user)
            if not seat.private_channel:
                Seats(self.store).note_private_channel(message.history, seat.user, channel)
            self.rest.post(channel, _laid_out(message), message.id)
        except DirectMessageRefused:
            if message.kind == "report":
                self._ask_to_fetch(message)
            if message.kind not in _ALSO_IN_PUBLIC:
                raise

    def _ask_to_fetch(self, message: Outgoing) -> None:
        """Says once, in the game's channel, that a report waits. Other private messages go unmentioned."""
        key = f"asked to fetch/{message.recipient}"
        if message.turn == message.history.open_turn and self.store.get(NAME, key, str) != message.id:
            name = message.history.now.name_of(message.recipient)
            text = f"{name}: your report is ready, but I cannot message you. Type /report, and only you will see it."
            self.rest.post(self.settings.channel, plain_message(text), f"r{message.id}")
            self.store.put(NAME, key, message.id)


def _laid_out(message: Outgoing) -> ChatMessage:
    report, history = message.report, message.history
    if report is None:
        return message_of(message.document, f"{message.kind}.txt")
    with_map = message.recipient == PUBLIC and history.rules.picture
    return report_message(report, map_png(history, PUBLIC, report.turn) if with_map else None)

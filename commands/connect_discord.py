"""`connect discord`: checks a bot's token or a webhook, keeps it outside the ledger, and hands out join codes."""

import secrets
from contextlib import closing
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from turnledger.commands.arguments import actor_id, checked_text
from turnledger.commands.deliveries import LISTEN_ERROR, channel_status
from turnledger.commands.delivery.channel import refusing_if_unreachable
from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.discord.members import Seat, Seats
from turnledger.commands.discord.messages import plain_message
from turnledger.commands.discord.settings import NAME, DiscordSettings, read_secret, require_library
from turnledger.commands.send import check_connected
from turnledger.commands.session import Session
from turnledger.domain.audience import GM
from turnledger.domain.errors import Refusal
from turnledger.domain.ids import slug
from turnledger.domain.lazy import LazyModule
from turnledger.projections.deliveries import ChannelStatus
from turnledger.projections.history import History

if TYPE_CHECKING:
    from turnledger.commands.discord import rest as discord_rest
else:
    discord_rest = LazyModule("turnledger.commands.discord.rest")


class JoinCode(Struct):
    """A player's or a GM's place on Discord: the `code` for /join while it is unused, and then the `account`."""

    audience: str
    name: str
    code: str
    account: str


class BotNotInvited(Refusal):
    """The bot is in no server yet. The refusal has the link that adds it to one."""


class ChannelNeeded(Refusal):
    """It is not clear which channel is the game's. `channels` has each that the bot sees, in words, by its id."""

    def __init__(self, problem: str, channels: dict[int, str]) -> None:
        choices = "; ".join(f"{place} ({key})" for key, place in channels.items())
        super().__init__(problem, f"Name it, or give its id or link: {choices}.")
        self.channels = channels


def connect_discord(campaign: Session, secret: str, channel: str = "") -> ChannelStatus:
    """Connects a bot by its token, or a webhook by its URL, if Discord accepts it.

    `channel` is the name, id or link of the game's channel. The bot posts a greeting there, to see that it may.
    """
    settings = read_secret(secret)
    require_library()
    with refusing_if_unreachable(), closing(discord_rest.DiscordRest(settings)) as rest:
        if settings.webhook:
            settings = replace(settings, place=rest.webhook_name())
        else:
            application, invitation = rest.application()
            rest.settings = settings = replace(_with_channel(rest, channel, invitation), application=application)
            rest.register_commands()
            name = campaign.history().now.campaign["name"]
            greeting = plain_message(f"{name} is played here. Players: type /join with the code from your GM.")
            rest.post(settings.channel, greeting, secrets.token_hex(12))
    with ConnectionStore(campaign.ledger) as store, store.transaction():
        store.delete(NAME, LISTEN_ERROR)
        _forget_private_channels(store, campaign.history())
        store.connect(NAME, settings)
    return channel_status(campaign, NAME)


def _with_channel(rest: "discord_rest.DiscordRest", typed: str, invitation: str) -> DiscordSettings:
    found, wanted = rest.text_channels(), typed.strip().rstrip("/").rpartition("/")[2].strip("<#>")
    if not found:
        raise BotNotInvited("The bot is in no server that has a text channel.", f"Add it to yours at {invitation}")
    places = {channel: f"#{name} of {server}" for _, channel, server, name in found}
    meant = [each for each in found if not wanted or wanted == str(each[1]) or slug(wanted) == slug(each[3]) != ""]
    if len(meant) != 1:
        missing = f'The bot sees no channel "{typed[:60]}".'
        raise ChannelNeeded("Which channel is the game's?" if meant else missing, places)
    guild, channel, _, _ = meant[0]
    return replace(rest.settings, guild=guild, channel=channel, place=places[channel])


def _forget_private_channels(store: ConnectionStore, history: History) -> None:
    """Forgets the ids of players' direct messages.

    Players stay joined under another bot, but their direct messages with it are other channels.
    """
    for user in {seat.user for seat in Seats(store).all(history) if seat.private_channel}:
        Seats(store).note_private_channel(history, user, 0)


def discord_codes(campaign: Session) -> list[JoinCode]:
    """The join code of the GM and of each player, or the account that has used it. A webhook has none."""
    check_connected(campaign)
    history = campaign.history()
    with ConnectionStore(campaign.ledger) as store:
        seats = [] if store.settings(NAME, DiscordSettings).webhook else Seats(store).with_codes(history)
    return [_join_code(seat, history) for seat in seats]


def replace_discord_code(campaign: Session, actor: str, name: str = "") -> JoinCode:
    """A new join code for an actor, for `gm`, or for the co-GM of this `name`. Whoever had that place loses it."""
    check_connected(campaign)
    audience = GM if slug(actor) == GM else actor_id(campaign, actor)
    if name and audience != GM:
        raise Refusal("Only a co-GM's code has a name.")
    with ConnectionStore(campaign.ledger) as store:
        if store.settings(NAME, DiscordSettings).webhook:
            raise Refusal("A webhook only posts, so nobody can join through it.", "Connect a bot instead.")
        seat = Seats(store).renew(audience, name and checked_text(name, "The name"))
    return _join_code(seat, campaign.history())


def _join_code(seat: Seat, history: History) -> JoinCode:
    name = (seat.gm_name or "The GM") if seat.audience == GM else history.now.name_of(seat.audience)
    return JoinCode(seat.audience, name, seat.code, seat.user_name)

"""Discord's HTTP API through hikari, as blocking calls that have a time limit and fail with `DeliveryError`."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

import aiohttp
import hikari
from hikari.api import RESTClient

from turnledger.commands.delivery.channel import DeliveryError
from turnledger.commands.discord.messages import ChatMessage
from turnledger.commands.discord.settings import DiscordSettings, api_url
from turnledger.commands.discord.slash_commands import SLASH_COMMANDS

T = TypeVar("T")
TIMEOUT_SECONDS = 20.0
LONGEST_RATE_LIMIT_SECONDS = 5.0
"""A longer pause is left to the outbox, so that the other players' messages go out meanwhile."""
FAILURES = (hikari.HikariError, aiohttp.ClientError, OSError)
_REFUSES_DIRECT_MESSAGES = (50007, 50278)
_OPENING_TOO_FAST = 40003
_PERMISSIONS = hikari.Permissions.VIEW_CHANNEL | hikari.Permissions.SEND_MESSAGES | hikari.Permissions.ATTACH_FILES
_OPTION_TYPES = {str: hikari.OptionType.STRING, int: hikari.OptionType.INTEGER}

# hikari's log lines and errors quote URLs, and those of webhooks and interactions hold tokens.
logging.getLogger("hikari").setLevel(logging.CRITICAL + 1)


class DirectMessageRefused(DeliveryError):
    """The user takes no direct messages from this server, or has left it."""


def delivery_error(error: Exception) -> DeliveryError:
    """A failure in words for the GM. The library's own words are not used, since they may hold a token."""
    if isinstance(error, hikari.RateLimitTooLongError):
        pause = error.retry_after
        return DeliveryError(
            f"Discord asks for a pause of {pause:.0f} seconds.", outage=error.is_global, retry_after=pause
        )
    if isinstance(error, TimeoutError):
        return DeliveryError("Discord did not answer in time.")
    if not isinstance(error, hikari.HTTPResponseError):
        return DeliveryError("Discord cannot be reached.", outage=True)
    if error.code in _REFUSES_DIRECT_MESSAGES:
        return DirectMessageRefused("Their account takes no direct messages from the bot.", permanent=True)
    if error.code == _OPENING_TOO_FAST:
        return DeliveryError("Discord says that the bot opens direct messages too fast.", retry_after=60)
    if error.status == 429:
        return DeliveryError("Discord is blocking this computer's requests for now.", outage=True)
    if error.status == 401:
        return DeliveryError(
            "Discord does not accept the token. If it was reset, connect with the new one.", outage=True
        )
    if error.status == 403:
        return DeliveryError("The bot needs View Channel, Send Messages and Attach Files in the game's channel.")
    if error.status == 404:
        return DeliveryError("The channel or webhook does not exist. If it was deleted, connect another.")
    code = f", code {error.code}" if error.code else ""
    return DeliveryError(f"Discord answered with status {int(error.status)}{code}.", permanent=error.status < 500)


def attachments_of(message: ChatMessage) -> hikari.UndefinedOr[Sequence[hikari.Bytes]]:
    return [hikari.Bytes(data, name) for name, data in message.files.items()] or hikari.UNDEFINED


async def register_commands(rest: RESTClient, application: int) -> None:
    """Makes the slash commands the application's only ones, in its servers and in direct messages."""
    builders = []
    for command in SLASH_COMMANDS.values():
        builder = rest.slash_command_builder(command.name, command.help)
        builder.set_context_types([hikari.ApplicationContextType.GUILD, hikari.ApplicationContextType.BOT_DM])
        for each in command.options:
            kind = _OPTION_TYPES[each.kind]
            builder.add_option(
                hikari.CommandOption(type=kind, name=each.name, description=each.help, is_required=each.required)
            )
        builders.append(builder)
    await rest.set_application_commands(application, builders)


class DiscordRest:
    """One session with the API. hikari allows no mention unless it is asked to, so no message pings anyone."""

    def __init__(self, settings: DiscordSettings) -> None:
        self.settings = settings
        self._app = hikari.RESTApp(url=api_url(), max_rate_limit=LONGEST_RATE_LIMIT_SECONDS, max_retries=0)
        self._runner = asyncio.Runner()
        self._runner.run(self._app.start())

    def close(self) -> None:
        with self._runner:
            self._runner.run(self._app.close())

    def _call(self, request: Callable[[RESTClient], Awaitable[T]]) -> T:
        try:
            return self._runner.run(self._within_limit(request))
        except FAILURES as error:
            failure = delivery_error(error)
            # One request that hangs must not hold up the other players, but neither may an outage take minutes.
            failure.outage |= isinstance(error, TimeoutError) and not self._answers()
            raise failure from None

    async def _within_limit(self, request: Callable[[RESTClient], Awaitable[T]]) -> T:
        app, settings = self._app, self.settings
        client = app.acquire() if settings.webhook else app.acquire(settings.token, hikari.TokenType.BOT)
        async with asyncio.timeout(TIMEOUT_SECONDS), client as rest:
            return await request(rest)

    def _answers(self) -> bool:
        try:
            self._runner.run(self._within_limit(lambda rest: rest.fetch_gateway_url()))
        except FAILURES:
            return False
        return True

    def application(self) -> tuple[int, str]:
        """The bot's application id, and the link that adds the bot to a server."""
        found = self._call(lambda rest: rest.fetch_application()).id
        query = f"client_id={found}&scope=bot+applications.commands&permissions={int(_PERMISSIONS)}"
        return int(found), f"https://discord.com/oauth2/authorize?{query}"

    def text_channels(self) -> list[tuple[int, int, str, str]]:
        """Each text channel of the bot's servers: the ids of the server and the channel, and then their names."""

        async def listed(rest: RESTClient) -> list[tuple[int, int, str, str]]:
            return [
                (int(guild.id), int(channel.id), guild.name, channel.name or "")
                async for guild in rest.fetch_my_guilds()
                for channel in await rest.fetch_guild_channels(guild)
                if channel.type in (hikari.ChannelType.GUILD_TEXT, hikari.ChannelType.GUILD_NEWS)
            ]

        return self._call(listed)

    def webhook_name(self) -> str:
        return self._call(lambda rest: rest.fetch_webhook(self.settings.webhook, token=self.settings.token)).name

    def register_commands(self) -> None:
        self._call(lambda rest: register_commands(rest, self.settings.application))

    def open_private_channel(self, user: int) -> int:
        return int(self._call(lambda rest: rest.create_dm_channel(user)).id)

    def post(self, channel: int, message: ChatMessage, nonce: str) -> None:
        """Posts as the bot. For a few minutes, Discord drops a second message with the same `nonce`."""
        files = attachments_of(message)
        self._call(lambda rest: rest.create_message(channel, message.text, attachments=files, nonce=nonce))

    def post_by_webhook(self, message: ChatMessage) -> None:
        hook, files = self.settings, attachments_of(message)
        self._call(lambda rest: rest.execute_webhook(hook.webhook, hook.token, message.text, attachments=files))

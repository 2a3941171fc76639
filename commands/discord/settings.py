"""What is kept of a connection to Discord, and reading it as a GM pastes it."""

import os
import re
from importlib.util import find_spec
from urllib.parse import urlsplit

from msgspec import Struct

from turnledger.domain.errors import Refusal

NAME = "discord"
_WEBHOOK = re.compile(r"https://(?:\w+\.)?discord(?:app)?\.com/api(?:/v\d+)?/webhooks/(\d{1,20})/([\w-]+)/?", re.ASCII)
_TOKEN = re.compile(r"[\w-]+\.[\w-]+\.[\w-]+", re.ASCII)


class DiscordSettings(Struct, kw_only=True):
    """A bot's `token` and the game's `channel` in the server `guild`, or else a `webhook`'s id and its `token`.

    `place` is the channel or the webhook in words.
    """

    token: str
    place: str = ""
    webhook: int = 0
    application: int = 0
    guild: int = 0
    channel: int = 0

    def __repr__(self) -> str:
        return f"<Discord connection to {self.place}>"


def read_secret(typed: str) -> DiscordSettings:
    """A bot's token or a webhook's URL. A refusal never repeats it."""
    secret = typed.strip().strip("\"'`<>").removeprefix("Bot ")
    if webhook := _WEBHOOK.fullmatch(secret):
        return DiscordSettings(token=webhook[2], webhook=int(webhook[1]))
    if not _TOKEN.fullmatch(secret):
        raise Refusal(
            "That is neither a bot's token nor a webhook's URL." if secret else "No token was given.",
            "A token has three parts with dots between. It is on the application's Bot page, under Reset Token.",
        )
    return DiscordSettings(token=secret)


def require_library() -> None:
    if find_spec("hikari") is None:
        hint = 'In the folder that you installed from, run: pip install ".[discord]"'
        raise Refusal("Discord needs an optional part of Turnledger.", hint)


def api_url() -> str | None:
    """The URL of a stand-in for Discord's API, if one is set. It gets the token, so it must be on this computer."""
    url = os.environ.get("TURNLEDGER_DISCORD_API")
    if url and urlsplit(url).hostname not in ("127.0.0.1", "::1", "localhost"):
        raise Refusal("TURNLEDGER_DISCORD_API may name only this computer.")
    return url or None

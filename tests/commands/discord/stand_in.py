"""A stand-in for Discord on loopback: the part of its HTTP API that the bot uses, and its gateway.

It keeps to the limits in Discord's documentation, and notes in `violations` each request that does not.
"""

import asyncio
import json
import threading
import time
import zlib
from dataclasses import dataclass, field
from itertools import count

import zstandard
from aiohttp import web

from tests.commands.discord import openapi

APPLICATION, GUILD, CHANNEL, OTHER_CHANNEL, WEBHOOK = 1001, 2001, 3001, 3002, 4001
TOKEN, WEBHOOK_TOKEN = "MTAwMQ.Gbogus.bot-secret_xyz", "webhook-secret_xyz"
WEBHOOK_URL = f"https://discord.com/api/webhooks/{WEBHOOK}/{WEBHOOK_TOKEN}"
EPHEMERAL = 64
_PRIVATE = 9_000_000  # A user's direct messages are the channel with this added to the user's id.


@dataclass
class PostedMessage:
    """A message that the bot posted, or its answer to a command. For a form, `text` is what its box holds."""

    text: str = ""
    files: dict = field(default_factory=dict)
    nonce: str | None = None
    ephemeral: bool = False
    form: str = ""

    @property
    def everything(self):
        """The text of the message and of its attached text files, on one line."""
        texts = [self.text.replace("\\", ""), *(data.decode() for name, data in self.files.items() if ".txt" in name)]
        return " ".join(" ".join(texts).split())


def error(status, code=0, **more):
    return web.json_response({"message": "Refused", "code": code, **more}, status=status)


def rate_limited(seconds, everywhere=False):
    return error(429, retry_after=seconds, **{"global": everywhere})


def wait_for(condition, seconds=30):
    """Polls until `condition()` is truthy, and returns that value."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return found


def _user(user):
    return {"id": str(user), "username": f"user{user}", "avatar": None, "discriminator": "0"}


def _message(channel=CHANNEL):
    empty = {"attachments": [], "embeds": [], "edited_timestamp": None, "pinned": False, "tts": False, "content": ""}
    ids = {"id": "1", "channel_id": str(channel), "author": _user(APPLICATION)}
    return ids | empty | {"timestamp": "2030-01-01T00:00:00+00:00", "type": 0, "flags": 0}


class StandIn:
    """A fake Discord server, which runs in a thread for the length of a `with` block.

    A test may set `interfere(path)`, which returns a response to send in place of the usual one, or `"hang"`.
    """

    def __init__(self):
        self.posts, self.commands, self.violations, self.intents, self.paths = {}, {}, [], [], []
        self.channels = {CHANNEL: "the-vale", OTHER_CHANNEL: "general"}
        self.token, self.invited, self.closed_to_dms = TOKEN, True, set()
        self.interfere = self.after_post = lambda path: None
        self._answers, self._ids, self._socket, self._sequence = {}, count(50_000), None, count(1)

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._in_loop(self._start())
        return self

    def __exit__(self, *_):
        self._in_loop(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _in_loop(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(30)

    async def _start(self):
        app = web.Application(client_max_size=25 * 2**20)
        app.add_routes([web.get("/socket", self._gateway), web.route("*", "/api/v10{path:.*}", self._api)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.url, self._socket_url = f"http://{address}/api/v10", f"ws://{address}/socket"

    # What a test sees and does

    def in_channel(self):
        return self.posts.get(CHANNEL, [])

    def sent_to(self, user):
        return self.posts.get(_PRIVATE + user, [])

    def private_path(self, user):
        return f"/channels/{_PRIVATE + user}/messages"

    def command(self, user, name, /, guild=GUILD, **options):
        """Types a slash command, in a server or with `guild=None` in a direct message, and returns its answer."""
        wait_for(lambda: self._socket and self.commands)
        declared = {each["name"]: each for each in self.commands[name].get("options", ())}
        given = {key.rstrip("_"): value for key, value in options.items()}
        assert {key for key, each in declared.items() if each.get("required")} <= given.keys()
        listed = [{"name": key, "type": declared[key]["type"], "value": value} for key, value in given.items()]
        return self._interact(user, guild, 2, {"id": "1", "name": name, "type": 1, "options": listed})

    def send_form(self, user, form, text):
        box = {"type": 4, "id": 2, "custom_id": "orders", "value": text}
        return self._interact(
            user, GUILD, 5, {"custom_id": form.form, "components": [{"type": 1, "id": 1, "components": [box]}]}
        )

    def close_gateway(self, code):
        socket, self._socket = wait_for(lambda: self._socket), None
        self._in_loop(socket[0].close(code=code))

    def _interact(self, user, guild, kind, data):
        key = next(self._ids)
        member = {"user": _user(user), "roles": [], "joined_at": "2030-01-01T00:00:00+00:00", "permissions": "0"}
        place = (
            {"guild_id": str(guild), "member": member, "context": 0} if guild else {"user": _user(user), "context": 1}
        )
        interaction = place | {
            "id": str(key), "application_id": str(APPLICATION), "type": kind, "data": data, "token": f"answer{key}",
            "version": 1, "locale": "en-GB", "channel": {"id": str(CHANNEL), "type": 0}, "app_permissions": "0",
            "authorizing_integration_owners": {}, "attachment_size_limit": 10 * 2**20,
        }  # fmt: skip
        self._in_loop(wait_for(lambda: self._socket)[1](0, interaction, "INTERACTION_CREATE"))
        return wait_for(
            lambda: (answer := self._answers.get(f"answer{key}")) and (answer.text or answer.form) and answer
        )

    # The gateway

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        if request.query["compress"] == "zlib-stream":
            stream, flush = zlib.compressobj(), zlib.Z_SYNC_FLUSH
        else:
            stream, flush = zstandard.ZstdCompressor().compressobj(), zstandard.COMPRESSOBJ_FLUSH_BLOCK

        async def send(op, data, event=None):
            text = json.dumps({"op": op, "d": data, "t": event, "s": event and next(self._sequence)})
            await socket.send_bytes(stream.compress(text.encode()) + stream.flush(flush))

        await send(10, {"heartbeat_interval": 41_250})
        async for frame in socket:
            op, data = (json.loads(frame.data)[key] for key in ("op", "d"))
            if op == 1:
                await send(11, None)
            elif op in (2, 6) and data["token"] != self.token:
                await socket.close(code=4004)
            elif op in (2, 6):
                self.intents += [data["intents"]] if op == 2 else []
                me, app = _user(APPLICATION) | {"mfa_enabled": False, "flags": 0}, {"id": str(APPLICATION), "flags": 0}
                ready = {"v": 10, "user": me, "guilds": [], "session_id": "s", "application": app}
                await send(0, ready | {"resume_gateway_url": self._socket_url}, "READY" if op == 2 else "RESUMED")
                self._socket = socket, send
        return socket

    # The HTTP API

    async def _api(self, request):
        path, body, files = request.match_info["path"], None, {}
        if request.content_type == "multipart/form-data":
            form = await request.post()
            parts = {name: part.file.read() if isinstance(part, web.FileField) else part for name, part in form.items()}
            body = json.loads(parts.pop("payload_json"))
            files = {form[name].filename: data for name, data in parts.items()}
        elif request.can_read_body:
            body = await request.json()
        self.paths.append(path)
        self.violations += filter(
            None, [openapi.fault_in(request.method, path, request.query, request.content_type, body)]
        )
        if (response := self.interfere(path)) == "hang":
            await asyncio.sleep(600)
        if response is not None:
            return response
        needs_token = not path.startswith(("/webhooks/", "/interactions/")) and path != "/gateway"
        if needs_token and request.headers.get("Authorization") != f"Bot {self.token}":
            return error(401)
        answer = self._route(request.method, path.split("/")[1:], body, files, request.query)
        if request.method == "POST":
            self.after_post(path)
        return answer if isinstance(answer, web.Response) else web.json_response(answer)

    def _route(self, method, path, body, files, query):
        match method, path:
            case "GET", ["gateway", *_]:
                limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
                return {"url": self._socket_url, "shards": 1, "session_start_limit": limit}
            case "GET", ["oauth2", "applications", "@me"]:
                counts = {"approximate_guild_count": 1, "approximate_user_install_count": 0, "flags": 0}
                about = {
                    "id": str(APPLICATION),
                    "name": "Bot",
                    "description": "",
                    "verify_key": "00",
                    "owner": _user(1),
                }
                return about | counts | {"bot_public": False, "bot_require_code_grant": False}
            case "GET", ["users", "@me", "guilds"]:
                guild = {"id": str(GUILD), "name": "Friday Games", "icon": None, "features": [], "permissions": "0"}
                guild |= {"owner": False, "approximate_member_count": 3, "approximate_presence_count": 1}
                return [guild] if self.invited and int(query.get("after", 0)) < GUILD else []
            case "GET", ["guilds", _, "channels"]:
                common = {"type": 0, "guild_id": str(GUILD), "permission_overwrites": [], "position": 0, "topic": None}
                return [common | {"id": str(key), "name": name} for key, name in self.channels.items()]
            case "PUT", ["applications", _, "commands"]:
                self.commands = {command["name"]: command for command in body}
                return []
            case "POST", ["users", "@me", "channels"]:
                user = int(body["recipient_id"])
                return {"id": str(_PRIVATE + user), "type": 1, "recipients": [_user(user)]}
            case "POST", ["channels", channel, "messages"]:
                return self._post(int(channel), body, files)
            case "POST", ["interactions", key, token, "callback"]:
                self._answers[token] = self._first_answer(body)
                return {"interaction": {"id": key, "type": 2}, "resource": {"type": body["type"]}}
            case "PATCH", ["webhooks", _, token, "messages", "@original"]:
                self._answers[token] = self._checked(body, files, ephemeral=self._answers[token].ephemeral)
                return _message()
            case _, ["webhooks", _, token] if token != WEBHOOK_TOKEN:
                return error(401, 50027)
            case "GET", ["webhooks", key, _]:
                place = {"guild_id": str(GUILD), "channel_id": str(CHANNEL)}
                return place | {"id": key, "type": 1, "name": "Herald", "avatar": None}
            case "POST", ["webhooks", _, _]:
                return self._post(CHANNEL, body, files)
        return error(404)

    def _post(self, channel, body, files):
        if channel - _PRIVATE in self.closed_to_dms:
            return error(403, 50007)
        posts, post = self.posts.setdefault(channel, []), self._checked(body, files)
        if not (body.get("enforce_nonce") and any(each.nonce == post.nonce for each in posts)):
            posts.append(post)
        return _message(channel)

    def _first_answer(self, body):
        data = body["data"]
        if body["type"] == 9:
            return PostedMessage(
                data["components"][0]["components"][0]["value"], ephemeral=True, form=data["custom_id"]
            )
        return self._checked(data, {}, ephemeral=bool(data.get("flags", 0) & EPHEMERAL))

    def _checked(self, body, files, ephemeral=False):
        text = body.get("content", "")
        if len(text) > 2000:
            self.violations.append(f"a message of {len(text)} characters")
        if text and body.get("allowed_mentions") != {"parse": []}:
            self.violations.append(f"a message that may ping: {body.get('allowed_mentions')}")
        return PostedMessage(text, files, body.get("nonce"), ephemeral)

"""One request: who sent it, what they typed, and what they may ask to see."""

import hmac
import re
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager
from functools import cached_property, lru_cache, partial
from typing import Annotated, Any, TypeVar
from urllib.parse import urlencode

from fastapi import Depends, Request
from starlette.datastructures import UploadFile
from starlette.responses import Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.access import SignInLink
from turnledger.commands.web import settings
from turnledger.commands.web.cache import CachedCampaign
from turnledger.commands.web.errors import Denied
from turnledger.commands.web.jobs import on_campaign
from turnledger.commands.web.state import AppState
from turnledger.domain.audience import GM, PUBLIC, RESERVED
from turnledger.domain.ids import slug
from turnledger.projections.document import Document
from turnledger.projections.overview import Overview
from turnledger.projections.processes import Listener

T = TypeVar("T")
_MOST_FIELDS, _MOST_FILES = 2_000, 500


def path_of(request: Request) -> str:
    """The path within the app, whether or not a proxy has taken off the base."""
    path, base = request.scope["path"], request.scope["root_path"]
    return str(path[len(base) :] if f"{path}/".startswith(f"{base}/") else path)


@lru_cache(maxsize=20_000, typed=True)
def _query_part(name: str, value: object) -> str:
    """One `name=value`. A map or a report has thousands of links, most of whose parts are alike."""
    return urlencode({name: value}, safe="/")


class RequestContext:
    """One request: its sign-in link, its form or query, and the campaign as that link may read it."""

    def __init__(
        self, request: Request, app: AppState, link: SignInLink, token: str, canon: CachedCampaign | None
    ) -> None:
        self.request, self.app, self.link, self.token, self.canon = request, app, link, token, canon
        self.is_gm, self.is_public = link.viewer == GM, link.viewer == PUBLIC
        self.by_cookie = True
        self.fields: dict[str, str] = dict(request.query_params)
        for name in ("form", "orders", "ruling", "note"):
            self.fields.pop(name, None)  # Or a link could put words into somebody's form.
        self.repeated: dict[str, list[str]] = {}
        """Every value that the form sent for each name."""
        self.files: dict[str, list[tuple[str, bytes]]] = {}
        self.keep_form = False
        """Whether the form that was sent only tried something, so that its boxes stay filled in."""
        self.refusal: Refusal | None = None
        """Why the form that was sent has been refused."""
        self.result: Document | None = None
        """What the form that was sent has done."""

    def text(self, name: str) -> str:
        return self.fields.get(name, "").replace("\r\n", "\n")

    def texts(self, name: str) -> list[str]:
        """The values of all the controls of one name, such as ticks."""
        return self.repeated.get(name) or self.request.query_params.getlist(name)

    def number(self, name: str) -> int | None:
        typed = self.text(name).strip()
        if typed and not re.fullmatch(r"[0-9]{1,9}", typed):
            raise Refusal(f'The {name} is a whole number, and "{typed[:40]}" is not.')
        return int(typed) if typed else None

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self.text(name).splitlines() if line.strip()]

    def prefixed(self, prefix: str) -> dict[str, str]:
        """The fields whose names start with a prefix, by the rest of their names."""
        return {name.removeprefix(prefix): self.text(name) for name in self.fields if name.startswith(prefix)}

    @property
    def path(self) -> str:
        return path_of(self.request)

    @cached_property
    def branch(self) -> str | None:
        return (self.request.query_params.get("branch") or None) if self.is_gm else None

    def check_reach(self) -> None:
        """Refuses a player who asks for another branch or audience, even on a route that would ignore it."""
        if not self.is_gm:
            self.viewer()
            if self.text("branch"):
                raise Denied(403, "Only the GM can see other branches.")

    @cached_property
    def campaign(self) -> Campaign:
        if self.canon is None:
            raise Denied(409, "There is no campaign here yet.", "Create it on the first page.")
        return self.canon.on(self.branch) if self.branch else self.canon

    @property
    def overview(self) -> Overview:
        return self.campaign.overview()

    def viewer(self, gm_default: str = GM) -> str:
        """The audience to show. Anyone may choose the public, and only the GM may choose another actor."""
        wanted = self.text("as")
        if self.is_gm:
            return self.overview.viewer(wanted) if wanted else gm_default
        if wanted and slug(wanted) not in (PUBLIC, self.link.viewer):
            raise Denied(403, "Your link does not show what others see.")
        return slug(wanted) or self.link.viewer

    def actor(self) -> str | None:
        """Whose orders these are. None means that the GM has named nobody, and takes anybody's."""
        viewer = self.viewer()
        if not self.is_gm and viewer in RESERVED:
            raise Denied(403, "The public gives no orders.")
        return None if viewer in RESERVED else viewer

    def url(self, path: str, /, **query: Any) -> str:
        """A link within the app. It stays on the branch that the GM is looking at, unless told otherwise."""
        given = {name.rstrip("_"): value for name, value in {"branch": self.branch, **query}.items()}
        parts = [
            _query_part(name, each)
            for name, value in given.items()
            if value is not None and value != ""
            for each in (value if isinstance(value, list) else [value])
        ]
        return f"{self.app.base}{path}{'?' * bool(parts)}{'&'.join(parts)}"

    def url_with(self, path: str, /, **changes: Any) -> str:
        """A link with this request's query, and some changes to it."""
        query = self.request.query_params
        return self.url(path, **{name: query.getlist(name) for name in query} | changes)

    def file_name(self, ending: str, viewer: str, turn: int | None = None) -> str:
        """A name for a download, such as `the-vale-turn-3-public-map.png`. By default the turn is the last resolved."""
        now = self.overview
        parts = (now.name[:60], "" if now.is_canon else now.branch, f"turn {now.turn(turn, open_too=True)}", viewer)
        return f"{slug(' '.join(parts))}-{ending}"

    @property
    def address(self) -> str:
        return self.app.settings.url or f"{self.request.scope['scheme']}://{self.request.headers['host']}"

    def keep_signed_in(self) -> None:
        """Takes up a token that outlasts a restart of the server. Follow it with `set_cookie`."""
        if access := self.app.access():
            self.token = access.lasting_token(self.token)

    def set_cookie(self, response: Response) -> None:
        response.set_cookie(
            self.app.cookie,
            self.token,
            max_age=settings.COOKIE_DAYS * 86_400,
            path=self.app.settings.base or "/",
            secure=self.app.settings.url.startswith("https:") or self.request.scope["scheme"] == "https",
            httponly=True,
            samesite="lax",
        )

    @property
    def form_key(self) -> str:
        """The CSRF token. It shows that a form came from one of our pages, since no other site can work it out."""
        return hmac.new(self.token.encode(), b"form", "sha256").hexdigest()[:32]

    @property
    def reader_key(self) -> str:
        """Names the campaign, reader and branch, so that the browser keeps each one's drafts apart."""
        return f"{self.app.cookie}/{self.link.viewer}/{self.branch or ''}"

    def writing(self, once: bool = True) -> AbstractContextManager[Campaign]:
        branch = self.campaign.branch
        if not self.is_gm:
            self.app.rate_limiter.count(("wrote", self.link.viewer), settings.SUBMISSIONS_A_MINUTE, "submissions")
        return self.app.writing(branch, self._form_id() if once else "", self.link.name)

    def _form_id(self) -> str:
        """Tells one sending from another. A form that is changed and sent again is a new one."""
        return self.text("once") and repr((sorted(self.repeated.items()), self.files))

    def run_in_subprocess(
        self, work: Callable[[Campaign], T], seconds: float | None = 0, listen: Listener | None = None
    ) -> T:
        """Runs long work in a child process, by default under the server's time limit."""
        job = partial(on_campaign, self.app.settings.location, self.campaign.branch, self.link.name, work)
        return self.app.jobs.run(job, self.is_gm, self.app.settings.seconds if seconds == 0 else seconds, listen)


async def _context(request: Request) -> RequestContext:
    ctx: RequestContext = request.state.ctx
    return ctx


Context = Annotated[RequestContext, Depends(_context)]


async def members_only(ctx: Context) -> None:
    if ctx.is_public:
        raise Denied(403, "The public link does not lead here.", "Players have links of their own.")


async def gm_only(ctx: Context) -> None:
    if not ctx.is_gm:
        raise Denied(403, "This is for the GM only.")


async def _posted(request: Request, ctx: Context) -> RequestContext:
    limits = {"max_fields": _MOST_FIELDS, "max_files": _MOST_FILES, "max_part_size": settings.GM_BYTES}
    async with request.form(**limits) as form:
        for name, value in form.multi_items():
            if not isinstance(value, UploadFile):
                ctx.fields[name] = value
                ctx.repeated.setdefault(name, []).append(value)
            elif value.filename:
                ctx.files.setdefault(name, []).append((value.filename, await value.read()))
    if ctx.by_cookie and not hmac.compare_digest(ctx.text("key").encode(), ctx.form_key.encode()):
        raise Denied(403, "This form is from another site, or from before you changed links.", "Load the page again.")
    return ctx


FormContext = Annotated[RequestContext, Depends(_posted)]


async def _write_slot(ctx: Context) -> AsyncIterator[None]:
    async with ctx.app.queue:
        yield


WriteSlot = Annotated[None, Depends(_write_slot, scope="function")]
"""For routes that write. Put it after `FormContext`, so that a slow upload holds no place."""

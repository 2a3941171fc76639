"""Signs each request in before any route sees it, and adds the security headers to each response."""

from contextlib import suppress
from ipaddress import ip_address
from socket import gethostname
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from turnledger.commands import Refusal, StoreError
from turnledger.commands.web import settings
from turnledger.commands.web.context import RequestContext, path_of
from turnledger.commands.web.errors import Denied
from turnledger.commands.web.failures import failure
from turnledger.commands.web.state import AppState
from turnledger.domain.audience import PUBLIC

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Never a path, which may be a sign-in link. With no referrer at all, forms would be sent without their origin.
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-Robots-Tag": "noindex, nofollow, nosnippet",
}
_JOIN = "/join/"


class AuthMiddleware:
    """Checks each request's host, size, origin and sign-in link, and adds the security headers."""

    def __init__(self, app: ASGIApp, state: AppState) -> None:
        self.app = app
        self.state = state
        self._url = urlsplit(state.settings.url)
        self._names = {"localhost", state.settings.host.lower(), self._url.hostname}
        if state.settings.host in ("0.0.0.0", "::", ""):
            self._names.add(gethostname().lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        scope["root_path"] = self.state.settings.base
        request = Request(scope)
        try:
            self._check_host(request)
            answer = await run_in_threadpool(self._join if path_of(request).startswith(_JOIN) else self._admit, request)
        except (Refusal, StoreError, HTTPException) as error:
            answer = failure(request, error)
        await answer(scope, receive, send_guarded)
        if (ctx := getattr(request.state, "ctx", None)) and ctx.canon:
            ctx.canon.end_request()

    def _check_host(self, request: Request) -> None:
        """Refuses unknown host names, against DNS rebinding. An IP address cannot be rebound."""
        with suppress(ValueError):
            name = urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
            if (name and name in self._names) or ip_address(name):
                return
        raise Denied(400, "The app is not served under this name.", "`serve` takes its address as --url.")

    def _admit(self, request: Request) -> ASGIApp:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        bearer = bearer.strip() if scheme.lower() == "bearer" else ""
        ctx = self._context(request, bearer or request.cookies.get(self.state.cookie, ""))
        if request.method not in ("GET", "HEAD") and not bearer:
            self._check_origin(request)
        ctx.by_cookie = not bearer
        request.state.ctx = ctx
        ctx.check_reach()
        most, length = settings.body_limit(ctx.is_gm, path_of(request)), request.headers.get("content-length")
        # The middleware counts chunks too, but answers a declared length in words of its own.
        if length and length.isdecimal() and int(length) > most:
            raise HTTPException(413)
        return RequestBodyLimitMiddleware(self.app, most)

    def _context(self, request: Request, token: str) -> RequestContext:
        client = request.client.host if request.client else ""
        found = self.state.sign_in(token) if token else None
        if found is None:
            # Counted only once it has failed, so a stranger cannot lock out those who share a proxy with them.
            self.state.rate_limiter.count(
                ("failed", client), settings.FAILED_SIGN_INS_A_MINUTE, "requests without a link"
            )
            message = "This link has been revoked or replaced, or is not whole." if token else "You need a link."
            raise Denied(401, message, "Open your personal link, or ask the GM for a new one.")
        link, campaign = found
        sender = (link.id, client if link.viewer == PUBLIC else "")
        self.state.rate_limiter.count(sender, settings.REQUESTS_A_MINUTE, "requests")
        return RequestContext(request, self.state, link, token, campaign)

    def _check_origin(self, request: Request) -> None:
        site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
        ours = (request.headers.get("host"), self._url.netloc or None)
        if site not in (None, "same-origin", "none") or (not site and origin and origin.partition("//")[2] not in ours):
            raise Denied(403, "This form was sent from another site.", "Nothing was recorded.")

    def _join(self, request: Request) -> Response:
        """Turns a link into a cookie. A link works any number of times, so a chat's preview does not use it up."""
        # Links are pasted into sentences, and come back with their punctuation.
        ctx = self._context(request, path_of(request).removeprefix(_JOIN).rstrip(".,;:!?)]>/*_'\" "))
        response = RedirectResponse(f"{self.state.settings.base}/", 303)
        if ctx.is_public and self._signed_in(request):
            return response
        ctx.keep_signed_in()
        ctx.set_cookie(response)
        return response

    def _signed_in(self, request: Request) -> bool:
        """Whether the browser has a working cookie, which following the public link must not replace."""
        with suppress(Denied):
            return self.state.sign_in(request.cookies.get(self.state.cookie, "")) is not None
        return False

"""Whatever went wrong, as a page or as JSON."""

from fastapi.exceptions import RequestValidationError
from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from turnledger.commands import Refusal, StoreError
from turnledger.commands.web import settings
from turnledger.commands.web.context import RequestContext, path_of
from turnledger.commands.web.errors import Denied
from turnledger.commands.web.jobs import Crowded
from turnledger.commands.web.rendering import assets, render_page, store_refusal, templates
from turnledger.domain.errors import Problem
from turnledger.domain.hints import worded
from turnledger.ledger_store import Damaged
from turnledger.projections.formats.html import policy_hash

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "60"}, 503: {"Retry-After": "5"}}


def failure(request: Request, error: Exception) -> Response:
    ctx: RequestContext | None = getattr(request.state, "ctx", None)
    status, refusal = _explained(error, bool(ctx and ctx.is_gm), path_of(request))
    headers = _HEADERS.get(status, {})
    if path_of(request).startswith("/api/"):
        problems = [{"message": problem.message, "where": problem.where} for problem in refusal.problems]
        return JSONResponse({"problems": problems, "hint": worded(refusal.hints, {})}, status, headers)
    if ctx and status == 405 and request.method == "GET":
        return RedirectResponse(ctx.url("/"), 303)  # The address that a form was sent to, opened again.
    if ctx and status < 500:
        ctx.refusal = refusal
        try:
            response = render_page(ctx, "failed")
        except (Refusal, StoreError):
            pass  # The branch or the ledger itself is at fault, so there is no campaign to frame the page with.
        else:
            response.status_code = status
            response.headers.update(headers)
            return response
    # Even the stylesheet needs a link, so this page carries its own.
    style = assets()["app.css"]
    home = ctx and ctx.url("/", branch=None)
    restore = ctx.url("/restore", branch=None) if ctx and ctx.is_gm and isinstance(error, Damaged) else ""
    page = templates().get_template("signed_out.html")
    text = page.render(refusal=refusal, style=Markup(style), home=home, restore=restore)
    policy = f"default-src 'none'; style-src {policy_hash(style)}; img-src data:; base-uri 'none'; form-action 'none'"
    return HTMLResponse(text, status, {**headers, "Content-Security-Policy": policy})


def _explained(error: Exception, to_gm: bool, path: str) -> tuple[int, Refusal]:
    match error:
        case Denied():
            return error.status, error
        case Refusal():
            return 503 if isinstance(error, Crowded) else 422, error
        case RequestValidationError():
            return 422, Refusal(Problem(each["msg"], ".".join(map(str, each["loc"]))) for each in error.errors())
        case HTTPException(status_code=404):
            return 404, Refusal("There is no such page.")
        case HTTPException(status_code=413):
            most = settings.body_limit(to_gm, path)
            return 413, Refusal(f"That is more than the limit of {most:,} bytes.")
        case HTTPException():
            return error.status_code, Refusal(str(error.detail))
        case StoreError():
            return 503, store_refusal(error, to_gm)
    return 500, Refusal("Turnledger failed.", "The server's output shows where.")

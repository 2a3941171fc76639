"""Templates, and documents as parts of pages."""

import logging
import operator
import secrets
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from starlette.responses import HTMLResponse, RedirectResponse, Response

from turnledger.commands import Campaign, Refusal, StoreError
from turnledger.commands.web.context import RequestContext, path_of
from turnledger.commands.web.errors import AlreadySent, Denied
from turnledger.commands.web.links import document_html
from turnledger.commands.web.navigation import sections_for
from turnledger.commands.web.wording import PAGE_WORDING, store_hint
from turnledger.domain.hints import worded
from turnledger.domain.words import capitalized, counted, plural
from turnledger.projections.deadlines import time_text
from turnledger.projections.diff import Comparison
from turnledger.projections.document import Document, Paragraph, code_spans
from turnledger.projections.formats import html, write
from turnledger.projections.profiles import field_label
from turnledger.projections.sentences import label

Page = Callable[[RequestContext], Response]
_WITHOUT_CAMPAIGN = ("new_campaign", "game", "restore", "failed")
_STYLES = ("app.css", "navigation.css", "editor.css", "world.css", "draft.css", "desk.css", "game.css")
_SCRIPTS = ("app.js", "drafts.js", "files.js", "forms.js", "editor.js", "map.js", "times.js", "rulings.js", "game.js")


def message(*sentences: str) -> Document:
    return Document("", [Paragraph(sentence) for sentence in sentences])


def hint_of(refusal: Refusal) -> str:
    return worded(refusal.hints, PAGE_WORDING)


def _with_code(text: str) -> Markup:
    return Markup("").join(
        part if isinstance(part, str) else Markup("<code>{}</code>").format(part.text) for part in code_spans(text)
    )


@cache
def assets() -> dict[str, str]:
    """The stylesheet and the script, each joined from its files."""

    def own(name: str) -> str:
        return (files("turnledger.commands.web") / "static" / name).read_text(encoding="utf-8")

    return {
        "app.css": html.stylesheet() + "".join(map(own, _STYLES)),
        "app.js": html.script() + "".join(map(own, _SCRIPTS)),
    }


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("turnledger.commands.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {
        "document_html": document_html,
        "counted": lambda count, noun: counted(count, noun, plural(noun)),
        "plain_text": write,
        "time_text": time_text,
        "hint_of": hint_of,
        "place_of": lambda problem: problem.in_form().where,
        "once": lambda: secrets.token_hex(12),
        "assets_version": sha256("".join(assets().values()).encode()).hexdigest()[:8],
    }
    environment.filters |= {
        "with_code": _with_code,
        "label": field_label,
        "words": label,
        "capitalized": capitalized,
    }
    environment.tests["has"] = operator.contains
    return environment


def render_page(ctx: RequestContext, template: str, here: str = "", /, **context: Any) -> Response:
    """Renders a template. `here` is the page's own path, where it answers a form that was sent to another."""
    overview = None if ctx.canon is None and template in _WITHOUT_CAMPAIGN else ctx.overview
    text = (
        templates()
        .get_template(f"{template}.html")
        .render(
            ctx=ctx,
            url=ctx.url,
            sections=sections_for(ctx.link.viewer) if overview else [],
            campaign=overview,
            here=here or path_of(ctx.request),
            failed=template == "failed",
            sent=ctx.text("form"),
            # A form takes the refusal from here to show it. If none does, the top of the page will.
            pending_refusal=[ctx.refusal] if ctx.refusal else [],
            **context,
        )
    )
    return HTMLResponse(text, getattr(ctx.refusal, "status", 422) if ctx.refusal else 200)


def handle_form(ctx: RequestContext, show: Page, act: Callable[[], Document]) -> Response:
    """Acts on a form, and shows a page with the result, or with the refusal beside what was typed."""
    try:
        ctx.result = act()
    except AlreadySent:
        ctx.result = message("That form was sent twice, so the second was ignored.")
    except Refusal as refusal:
        if isinstance(refusal, Denied) and refusal.status != 429:
            raise
        ctx.refusal = refusal
    except StoreError as error:
        ctx.refusal = store_refusal(error, ctx.is_gm)
    return show(ctx)


def handle_write(ctx: RequestContext, show: Page, write: Callable[[Campaign], Document]) -> Response:
    """Handles a form that records something. It takes effect once, however often it is sent."""

    def act() -> Document:
        with ctx.writing() as campaign:
            return write(campaign)

    return handle_form(ctx, show, act)


def handle_trial(ctx: RequestContext, show: Page, act: Callable[[], Document]) -> Response:
    """Handles a form that records nothing, and so stays filled in."""
    ctx.keep_form = True
    return handle_form(ctx, show, act)


def handle_whatif(ctx: RequestContext, show: Page, make: Callable[[], Comparison]) -> Response:
    """Handles a form that makes a branch, by going to its comparison."""
    try:
        found = make()
    except Refusal as refusal:
        ctx.refusal = refusal
        return show(ctx)
    return RedirectResponse(ctx.url("/compare", branch=None, a=found.a, b=found.b), 303)


def store_refusal(error: StoreError, to_gm: bool) -> Refusal:
    """A store's failure as a refusal. Only the GM gets its message, which names the ledger's place."""
    if to_gm:
        return Denied(503, error.message, store_hint(error))
    logging.getLogger("uvicorn.error").error("%s", error.message)
    return Denied(503, "The ledger cannot be used just now.", "Try again, and tell the GM if it goes on.")


def download(data: str | bytes, name: str, media_type: str) -> Response:
    disposition = f'filename="{name}"' if quote(name) == name else f"filename*=utf-8''{quote(name)}"
    return Response(data, media_type=media_type, headers={"Content-Disposition": f"attachment; {disposition}"})

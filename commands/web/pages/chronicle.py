"""The chronicle, to read a chapter at a time or to download whole."""

from functools import partial

from fastapi import APIRouter
from starlette.responses import Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web.context import Context, RequestContext
from turnledger.commands.web.rendering import download, render_page
from turnledger.domain.audience import PUBLIC
from turnledger.projections.formats import FORMATS, write

router = APIRouter(include_in_schema=False)
CHAPTER = 12
"""How many turns of the chronicle make a page."""


@router.get("/chronicle")
def chronicle(ctx: Context) -> Response:
    viewer, history = ctx.viewer(PUBLIC), ctx.campaign.history()
    last = history.turn(ctx.number("turn"))
    first = max(last - CHAPTER + 1, history.setup_turn + 1)
    whole = first == history.setup_turn + 1
    document = ctx.campaign.chronicle_document(
        None if whole else first,
        None if last == history.resolved else last,
        viewer,
        pictures=True,
        routine=False,
        reign=ctx.text("reign") or None,
    )
    return render_page(
        ctx,
        "chronicle",
        viewer=viewer,
        document=document,
        reigns=[("", "Everyone's"), *((actor.id, actor.name) for actor in history.view(viewer).actors())],
        earlier=None if whole else first - 1,
        later=min(last + CHAPTER, history.resolved) if last < history.resolved else None,
    )


def _written(campaign: Campaign, viewer: str, format: str, reign: str | None) -> str:
    return write(campaign.chronicle_document(viewer=viewer, pictures=format == "html", reign=reign), format)


def whole_chronicle(ctx: RequestContext, format: str, reign: str) -> str:
    if format not in FORMATS:
        raise Refusal("There is no such format.", f"The formats are {', '.join(FORMATS)}.")
    return ctx.run_in_subprocess(partial(_written, viewer=ctx.viewer(PUBLIC), format=format, reign=reign or None))


@router.get("/chronicle/download")
def chronicle_download(ctx: Context) -> Response:
    format = ctx.text("format") or "html"
    text = whole_chronicle(ctx, format, ctx.text("reign"))
    name = ctx.file_name(f"chronicle{FORMATS[format].ending}", ctx.viewer(PUBLIC))
    return download(text, name, "text/plain")

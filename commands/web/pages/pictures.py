"""The map and charts."""

from functools import partial
from urllib.parse import quote

from markupsafe import Markup
from starlette.responses import Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web.context import Context, FormContext, RequestContext
from turnledger.commands.web.jobs import Crowded
from turnledger.commands.web.pages.routing import for_anyone
from turnledger.commands.web.rendering import download, render_page
from turnledger.domain.audience import PUBLIC
from turnledger.projections.document import Document
from turnledger.projections.figures import chosen_paths
from turnledger.projections.pictures import chart_figure, to_png


def map_if_any(campaign: Campaign, turn: int | None, viewer: str) -> Markup:
    return Markup(campaign.map_svg(turn, viewer) if campaign.rules.picture else "")


def _map_page(ctx: RequestContext, draft: str | None) -> Response:
    turn, viewer, found = ctx.number("turn"), ctx.viewer(PUBLIC), None
    if ctx.campaign.rules.picture:
        start = ctx.url("/map", turn=turn, as_=ctx.text("as"), place="-").removesuffix("-")
        found = ctx.campaign.explore_map(lambda place: start + quote(place), turn, viewer, ctx.text("place"), draft)
    return render_page(ctx, "map", turn=turn, viewer=viewer, map=found)


@for_anyone.get("/map")
def map_page(ctx: Context) -> Response:
    return _map_page(ctx, None)


@for_anyone.post("/map")
def map_with_draft(ctx: FormContext) -> Response:
    """The same page with a draft of orders drawn on it, which the browser sends because only it has the draft."""
    return _map_page(ctx, ctx.text("orders") if "orders" in ctx.fields else None)


def _map_png(campaign: Campaign, turn: int | None, viewer: str) -> bytes:
    return to_png(campaign.map_svg(turn, viewer))


@for_anyone.get("/map.png")
def map_png(ctx: Context) -> Response:
    turn, viewer = ctx.number("turn"), ctx.viewer(PUBLIC)
    picture = ctx.run_in_subprocess(partial(_map_png, turn=turn, viewer=viewer))
    return download(picture, ctx.file_name("map.png", viewer, turn), "image/png")


def _chosen_fields(ctx: RequestContext, viewer: str) -> list[str]:
    """What the lists have chosen. A link may name any `fields` instead, as the command line does."""
    return chosen_paths(ctx.campaign.figures(viewer), [ctx.text("figure") or ctx.text("fields")], ctx.texts("of"))


@for_anyone.get("/chart")
def chart(ctx: Context) -> Response:
    viewer, document = ctx.viewer(PUBLIC), None
    try:
        found = ctx.run_in_subprocess(partial(Campaign.chart, fields=_chosen_fields(ctx, viewer), viewer=viewer))
        document = Document("", [chart_figure(found.title, found.lines)])
    except Crowded:
        raise
    except Refusal as refusal:
        ctx.refusal = refusal
    return render_page(ctx, "chart", viewer=viewer, document=document, groups=ctx.campaign.figures(viewer))


def _chart_png(campaign: Campaign, fields: list[str], viewer: str) -> bytes:
    return to_png(campaign.chart_svg(fields, viewer))


@for_anyone.get("/chart.png")
def chart_png(ctx: Context) -> Response:
    viewer = ctx.viewer(PUBLIC)
    picture = ctx.run_in_subprocess(partial(_chart_png, fields=_chosen_fields(ctx, viewer), viewer=viewer))
    return download(picture, ctx.file_name("chart.png", viewer), "image/png")

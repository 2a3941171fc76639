"""The map and charts."""

from functools import partial

from fastapi import APIRouter
from markupsafe import Markup
from starlette.responses import Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web.context import Context
from turnledger.commands.web.jobs import Crowded
from turnledger.commands.web.rendering import download, render_page
from turnledger.domain.audience import PUBLIC
from turnledger.projections.pictures import to_png

router = APIRouter(include_in_schema=False)


def map_if_any(campaign: Campaign, turn: int | None, viewer: str) -> Markup:
    return Markup(campaign.map_svg(turn, viewer) if campaign.rules.picture else "")


@router.get("/map")
def map_page(ctx: Context) -> Response:
    turn, viewer = ctx.number("turn"), ctx.viewer(PUBLIC)
    return render_page(ctx, "map", turn=turn, viewer=viewer, map=map_if_any(ctx.campaign, turn, viewer))


def _png(campaign: Campaign, turn: int | None, viewer: str) -> bytes:
    return to_png(campaign.map_svg(turn, viewer))


@router.get("/map.png")
def map_png(ctx: Context) -> Response:
    picture = ctx.run_in_subprocess(partial(_png, turn=ctx.number("turn"), viewer=ctx.viewer(PUBLIC)))
    return download(picture, "map.png", "image/png")


@router.get("/chart")
def chart(ctx: Context) -> Response:
    viewer, svg = ctx.viewer(PUBLIC), ""
    fields = [field.strip() for field in ctx.text("fields").split(",") if field.strip()]
    try:
        svg = ctx.run_in_subprocess(partial(Campaign.chart_svg, fields=fields, viewer=viewer))
    except Crowded:
        raise
    except Refusal as refusal:
        ctx.refusal = refusal
    return render_page(ctx, "chart", viewer=viewer, chart=Markup(svg))

"""The GM's list of a turn's events."""

from functools import partial

from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web.context import Context, FormContext
from turnledger.commands.web.rendering import render_page
from turnledger.domain.events import standing_prefix
from turnledger.projections.described import TYPES
from turnledger.projections.log import log_document

router = APIRouter(include_in_schema=False)


@router.get("/timeline")
def timeline(ctx: Context) -> Response:
    turn, viewer = ctx.number("turn"), ctx.viewer()
    lines = ctx.campaign.log(turn, ctx.text("actor") or None, ctx.text("type") or None, viewer)
    shown = {"lines": lines, "document": log_document(lines), "types": sorted(TYPES.values())}
    return render_page(ctx, "timeline", "/timeline", turn=turn, viewer=viewer, standing_prefix=standing_prefix, **shown)


@router.post("/timeline/correct")
def correct(ctx: FormContext) -> Response:
    try:
        found = ctx.run_in_subprocess(partial(Campaign.correct_order, order=ctx.text("order"), text=ctx.text("text")))
    except Refusal as refusal:
        ctx.refusal = refusal
        return timeline(ctx)
    return RedirectResponse(ctx.url("/compare", branch=None, a=found.a, b=found.b), 303)

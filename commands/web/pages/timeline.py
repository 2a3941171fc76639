"""The GM's list of a turn's events."""

from functools import partial

from starlette.responses import Response

from turnledger.commands import Campaign
from turnledger.commands.web.context import Context, FormContext
from turnledger.commands.web.pages.routing import for_gm
from turnledger.commands.web.rendering import handle_whatif, render_page
from turnledger.domain.events import standing_prefix
from turnledger.projections.described import TYPES
from turnledger.projections.log import log_document


@for_gm.get("/timeline")
def timeline(ctx: Context) -> Response:
    turn, viewer = ctx.number("turn"), ctx.viewer()
    lines = ctx.campaign.log(turn, ctx.text("actor") or None, ctx.text("type") or None, viewer)
    shown = {"lines": lines, "document": log_document(lines), "types": sorted(TYPES.values())}
    return render_page(ctx, "timeline", "/timeline", turn=turn, viewer=viewer, standing_prefix=standing_prefix, **shown)


@for_gm.post("/timeline/correct")
def correct(ctx: FormContext) -> Response:
    work = partial(Campaign.correct_order, order=ctx.text("order"), text=ctx.text("text"))
    return handle_whatif(ctx, timeline, lambda: ctx.run_in_subprocess(work))

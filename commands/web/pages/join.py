"""Adding a player, with a form drawn from the rule set's fields."""

from starlette.responses import Response

from turnledger.commands import Campaign
from turnledger.commands.web.context import Context, FormContext, RequestContext, WriteSlot
from turnledger.commands.web.pages.routing import for_gm
from turnledger.commands.web.rendering import handle_trial, handle_write, render_page
from turnledger.projections.document import Document
from turnledger.projections.recap import ruling_document


@for_gm.get("/players")
def join_page(ctx: Context) -> Response:
    campaign = ctx.campaign
    return render_page(ctx, "join", "/players", form=campaign.join_form(), ruling_form=campaign.ruling_form())


def _join(ctx: RequestContext, campaign: Campaign, preview: bool) -> Document:
    fields, land = ctx.prefixed("field:"), [*ctx.prefixed("land:"), *ctx.lines("land")]
    return ruling_document(campaign.join(fields.pop("name", ""), fields, land, preview))


@for_gm.post("/players/preview")
def preview_join(ctx: FormContext) -> Response:
    return handle_trial(ctx, join_page, lambda: _join(ctx, ctx.campaign, preview=True))


@for_gm.post("/players")
def join(ctx: FormContext, _: WriteSlot) -> Response:
    return handle_write(ctx, join_page, lambda campaign: _join(ctx, campaign, preview=False))

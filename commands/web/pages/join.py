"""Adding a player, with a form drawn from the rule set's fields."""

from fastapi import APIRouter
from starlette.responses import Response

from turnledger.commands import Campaign
from turnledger.commands.web.context import Context, FormContext, RequestContext, WriteSlot
from turnledger.commands.web.rendering import handle_form, render_page
from turnledger.projections.document import Document
from turnledger.projections.recap import ruling_document

router = APIRouter(include_in_schema=False)


@router.get("/players")
def join_page(ctx: Context) -> Response:
    campaign = ctx.campaign
    return render_page(ctx, "join", "/players", form=campaign.join_form(), ruling_form=campaign.ruling_form())


def _prefixed(ctx: RequestContext, prefix: str) -> dict[str, str]:
    return {name.removeprefix(prefix): ctx.text(name) for name in ctx.fields if name.startswith(prefix)}


def _join(ctx: RequestContext, campaign: Campaign, preview: bool) -> Document:
    fields, land = _prefixed(ctx, "field:"), [*_prefixed(ctx, "land:"), *ctx.lines("land")]
    return ruling_document(campaign.join(fields.pop("name", ""), fields, land, preview))


@router.post("/players/preview")
def preview_join(ctx: FormContext) -> Response:
    ctx.keep_form = True
    return handle_form(ctx, join_page, lambda: _join(ctx, ctx.campaign, preview=True))


@router.post("/players")
def join(ctx: FormContext, _: WriteSlot) -> Response:
    def act() -> Document:
        with ctx.writing() as campaign:
            return _join(ctx, campaign, preview=False)

    return handle_form(ctx, join_page, act)

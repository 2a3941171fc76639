"""The GM's list of a turn's events."""

from fastapi import APIRouter
from starlette.responses import Response

from turnledger.commands.web.context import Context
from turnledger.commands.web.pages.dice import roll_links
from turnledger.commands.web.rendering import message, render_page
from turnledger.projections.described import TYPES
from turnledger.projections.log import log_document

router = APIRouter(include_in_schema=False)


@router.get("/timeline")
def timeline(ctx: Context) -> Response:
    turn = ctx.number("turn")
    lines = ctx.campaign.log(turn, ctx.text("actor") or None, ctx.text("type") or None, ctx.viewer())
    return render_page(
        ctx,
        "timeline",
        turn=turn,
        types=sorted(TYPES.values()),
        document=log_document(lines) if lines else message("No events match."),
        links=roll_links(ctx, (line.id for line in lines if line.type == "roll" and line.id)),
    )

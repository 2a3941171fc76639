"""Reading, checking and sending orders."""

from typing import Any

from starlette.responses import Response

from turnledger.commands.web.api import bodies
from turnledger.commands.web.api.routing import TEXT, for_gm, for_members, json_response
from turnledger.commands.web.api.schemas import ad_hoc_struct, responses_of
from turnledger.commands.web.context import Context, WriteSlot
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.orders.submission import Receipt
from turnledger.projections.draft import draft_data

_RECEIPTS = responses_of(ad_hoc_struct("Submitted", receipts=list[Receipt], skipped=list[Problem], ignored=int))
_DRAFT = responses_of(
    ad_hoc_struct("Draft", turn=int, doubts=int, blocks=list[dict[str, Any]], unplaced=list[dict[str, Any]], text=str)
)


@for_members.get("/orders", responses=TEXT)
def orders(ctx: Context) -> Response:
    """An actor's orders for the open turn, as `text` to edit and send back."""
    if (actor := ctx.actor()) is None:
        raise Refusal("Say whose orders, with `as`.")
    return json_response({"text": ctx.campaign.order_form(actor)})


@for_members.post("/orders/check", responses=_RECEIPTS)
def check(ctx: Context, sent: bodies.Orders) -> Response:
    """The `receipts` that these orders would get. Nothing is recorded."""
    return json_response(ctx.campaign.check(sent.text, ctx.actor(), sent.turn))


@for_members.post("/orders", responses=_RECEIPTS)
def submit(ctx: Context, sent: bodies.Orders, _: WriteSlot) -> Response:
    """Records orders, all or none, and returns `receipts`."""
    with ctx.writing() as campaign:
        return json_response(campaign.submit(sent.text, ctx.actor(), turn=sent.turn))


@for_gm.post("/draft", responses=_DRAFT)
def draft(ctx: Context, sent: bodies.Posts) -> Response:
    """The `blocks` guessed from posts in free wording, and their `text` for `/orders`. Nothing is recorded."""
    return json_response(draft_data(ctx.campaign.draft(sent.text, ctx.actor(), sent.public)))

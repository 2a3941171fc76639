"""The order editor."""

from fastapi import APIRouter
from starlette.responses import Response

from turnledger.commands import Refusal
from turnledger.commands.intake import Message
from turnledger.commands.intake.batch import OrderBatch
from turnledger.commands.web.context import Context, FormContext, RequestContext, WriteSlot
from turnledger.commands.web.editor import Editor, line_of, with_line
from turnledger.commands.web.pages.turn import receipts
from turnledger.commands.web.rendering import Page, handle_form, render_page
from turnledger.domain.errors import Illegal
from turnledger.domain.schema.entities import Actor
from turnledger.projections.document import Document
from turnledger.projections.history import History
from turnledger.projections.orders import order_fates
from turnledger.projections.report.form import order_form

router = APIRouter(include_in_schema=False)


def current_block(history: History, actor: str) -> str:
    """An actor's orders for the open turn, as a block that changes nothing if sent back untouched."""
    view, turn = history.view(actor), history.open_turn
    fates = order_fates(event for entry in history.entries(turn, turn) for event in history.inputs_of(entry))
    try:
        # People type at the bottom of a box, and anything under an `End` would be no order.
        return order_form(view, view.get(Actor, actor), fates, []).rstrip().removesuffix("End").rstrip() + "\n"
    except Illegal as error:
        raise Refusal(str(error)) from None


def _actor(ctx: RequestContext) -> str:
    actor = ctx.actor()
    if actor is None:
        raise Refusal("Say whose orders to edit.", "Follow an actor's name on the Turn page.")
    return actor


def _typed(ctx: RequestContext) -> list[Message]:
    # Its time is recorded, so that a mail which was sent earlier and is fetched later does not replace it.
    return [Message("line", ctx.text("orders"), sent_at=ctx.campaign.clock())]


@router.get("/orders")
def orders_page(ctx: Context) -> Response:
    actor, history = _actor(ctx), ctx.campaign.history()
    draft = bool(ctx.refusal or ctx.keep_form)
    return render_page(
        ctx,
        "orders",
        "/orders",
        actor=actor,
        editor=Editor(history.view(actor)),
        text=ctx.text("orders") if draft else current_block(history, actor),
    )


def _verdict(ctx: RequestContext) -> Response:
    """What the editor's script asks for: the text as it now is, and what the checker makes of it."""
    return render_page(ctx, "verdict", text=ctx.text("orders"))


@router.post("/orders/check")
def check(ctx: FormContext) -> Response:
    """Checks the text, after adding to it the order whose controls were filled in, if any."""
    actor = _actor(ctx)

    def act() -> Document:
        if name := ctx.text("add"):
            form = ctx.campaign.history().world.cast.forms.get(name)
            if form is None:
                raise Refusal("These rules have no such order.")
            line = line_of(form, lambda slot: ctx.text(f"{name}.{slot}"))
            standing = "every turn: " * bool(ctx.text(f"{name}:standing"))
            ctx.fields |= {"orders": with_line(ctx.text("orders"), standing + line), "add": ""}
        return receipts(ctx.campaign.check(_typed(ctx), actor), "These would be accepted. They are not sent yet.")

    ctx.keep_form = True
    show: Page = _verdict if ctx.text("live") else orders_page
    return handle_form(ctx, show, act)


@router.post("/orders")
def submit(ctx: FormContext, _: WriteSlot) -> Response:
    actor = _actor(ctx)

    def act() -> Document:
        # A block that replaces the last does no harm if it comes twice, and is spared the write that guards it.
        adds = any(block.more for block in OrderBatch(_typed(ctx), actor).blocks)
        with ctx.writing(once=adds) as campaign:
            done = campaign.submit(_typed(ctx), actor, turn=ctx.number("turn"))
        return receipts(done, "The orders are recorded. This is your receipt.")

    def show(ctx: RequestContext) -> Response:
        return orders_page(ctx) if ctx.refusal else render_page(ctx, "receipt", "/orders")

    return handle_form(ctx, show, act)

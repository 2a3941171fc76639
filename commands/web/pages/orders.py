"""The order editor. Each request carries the whole draft, so the server keeps nothing until the orders are sent."""

from starlette.responses import Response

from turnledger.commands import Refusal
from turnledger.commands.web.context import Context, FormContext, RequestContext, WriteSlot
from turnledger.commands.web.editor import Editor
from turnledger.commands.web.pages.routing import for_members
from turnledger.commands.web.receipts import receipts
from turnledger.commands.web.rendering import handle_form, handle_trial, message, render_page
from turnledger.projections.document import Document
from turnledger.projections.editor.builder import order_choices
from turnledger.projections.editor.qualifiers import condition_figures


def _editor_page(ctx: RequestContext, editor: Editor) -> Response:
    orders, builder = editor.orders(), editor.builder()
    state, written_in = orders.view.state, ctx.number("turn")
    return render_page(
        ctx,
        "orders",
        "/orders",
        editor=editor,
        orders=orders,
        builder=builder,
        choices=[] if builder else order_choices(orders.search(editor.fallback_for)),
        figures=condition_figures(orders.view) if builder else [],
        closed=bool(state.lock or state.held),
        earlier_turn=written_in if written_in != state.turn else None,
    )


@for_members.get("/orders")
def orders_page(ctx: Context) -> Response:
    return _editor_page(ctx, Editor(ctx, None))


@for_members.post("/orders/edit")
def edit(ctx: FormContext) -> Response:
    editor = Editor(ctx, ctx.text("orders"))

    def act() -> Document:
        editor.apply(ctx.text("do"))
        return message()

    return handle_trial(ctx, lambda ctx: _editor_page(ctx, editor), act)


@for_members.post("/orders")
def submit(ctx: FormContext, _: WriteSlot) -> Response:
    editor = Editor(ctx, ctx.text("orders"))

    def act() -> Document:
        if editor.merged:
            raise Refusal("Nothing was sent yet. Look over the list, and send it again.")
        if editor.has_unadded_order():
            editor.apply("add")
        # A block that replaces the last does no harm if it comes twice, so it is spared the write that guards it.
        with ctx.writing(once=editor.may_add()) as campaign:
            done = campaign.replace_orders(editor.actor, editor.text or "", ctx.number("turn"))
        return receipts(done, "The orders are recorded. This is your receipt.")

    def show(ctx: RequestContext) -> Response:
        if ctx.refusal and all(problem.where for problem in ctx.refusal.problems):
            ctx.refusal = Refusal("Nothing was sent. Correct or remove the orders that are marked.")
        return _editor_page(ctx, editor) if ctx.refusal else render_page(ctx, "receipt", "/orders")

    return handle_form(ctx, show, act)

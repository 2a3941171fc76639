"""The order editor."""

from fastapi import APIRouter
from starlette.responses import Response

from turnledger.commands import Refusal
from turnledger.commands.intake import Message
from turnledger.commands.submit import Post
from turnledger.commands.web.editor import Editor, line_of, with_line
from turnledger.commands.web.pages.turn import receipts
from turnledger.commands.web.rendering import Page, answered, page
from turnledger.commands.web.visit import Anyone, Posted, Queued, Visit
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


def _actor(visit: Visit) -> str:
    actor = visit.actor()
    if actor is None:
        raise Refusal("Say whose orders to edit.", "Follow an actor's name on the Turn page.")
    return actor


def _typed(visit: Visit) -> list[Message]:
    return [Message("line", visit.text("orders"))]


@router.get("/orders")
def orders_page(visit: Anyone) -> Response:
    actor, history = _actor(visit), visit.campaign.history()
    draft = bool(visit.refusal or visit.text("keep"))
    return page(
        visit,
        "orders",
        "/orders",
        actor=actor,
        editor=Editor(history.view(actor)),
        text=visit.text("orders") if draft else current_block(history, actor),
    )


def _verdict(visit: Visit) -> Response:
    """What the editor's script asks for: the text as it now is, and what the checker makes of it."""
    return page(visit, "verdict", text=visit.text("orders"))


@router.post("/orders/check")
def check(visit: Posted) -> Response:
    """Checks the text, after adding to it the order whose controls were filled in, if any."""
    actor = _actor(visit)

    def act() -> Document:
        if name := visit.text("add"):
            form = visit.campaign.history().world.cast.forms.get(name)
            if form is None:
                raise Refusal("These rules have no such order.")
            line = line_of(form, lambda slot: visit.text(f"{name}.{slot}"))
            standing = "every turn: " * bool(visit.text(f"{name}:standing"))
            visit.fields |= {"orders": with_line(visit.text("orders"), standing + line), "add": ""}
        return receipts(visit.campaign.check(_typed(visit), actor), "These would be accepted. They are not sent yet.")

    visit.fields["keep"] = "yes"
    show: Page = _verdict if visit.text("live") else orders_page
    return answered(visit, show, act)


@router.post("/orders")
def submit(visit: Posted, _: Queued) -> Response:
    actor = _actor(visit)

    def act() -> Document:
        # A block that replaces the last does no harm if it comes twice, and is spared the write that guards it.
        adds = any(block.more for block, _ in Post(_typed(visit), actor).blocks)
        with visit.writing(once=adds) as campaign:
            if visit.number("turn") not in (None, turn := campaign.history().open_turn):
                hint = "Read the report, and send them again if they still suit."
                raise Refusal(f"You wrote these for an earlier turn, and turn {turn} is open now.", hint)
            return receipts(campaign.submit(_typed(visit), actor), "The orders are recorded. This is your receipt.")

    def show(visit: Visit) -> Response:
        return orders_page(visit) if visit.refusal else page(visit, "receipt", "/orders")

    return answered(visit, show, act)

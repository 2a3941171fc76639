"""Treaties, offers and letters in one place. Each button adds one order to the player's others."""

from collections.abc import Callable

from starlette.responses import Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web.context import Context, FormContext, RequestContext, WriteSlot
from turnledger.commands.web.pages.routing import for_anyone, for_members
from turnledger.commands.web.receipts import receipts
from turnledger.commands.web.rendering import handle_write, render_page
from turnledger.projections.diplomacy_form import OfferChoices, letter_line, offer_line
from turnledger.projections.document import Document


@for_anyone.get("/diplomacy")
def diplomacy_page(ctx: Context) -> Response:
    viewer = ctx.viewer()
    found = ctx.campaign.diplomacy(viewer, ctx.text("with") or None, all_letters=bool(ctx.text("all")))
    return render_page(ctx, "diplomacy", "/diplomacy", viewer=viewer, diplomacy=found)


def _add_order(ctx: RequestContext, line: Callable[[], str]) -> Response:
    def write(campaign: Campaign) -> Document:
        if not (actor := ctx.actor()):
            raise Refusal("Choose the actor whose order this is.")
        done = campaign.submit(f"More orders for {actor}\n{line()}", actor, turn=ctx.number("turn"))
        return receipts(done, "This is added to your orders, and takes effect when the turn is resolved.")

    return handle_write(ctx, diplomacy_page, write)


@for_members.post("/diplomacy/answer")
def answer(ctx: FormContext, _: WriteSlot) -> Response:
    return _add_order(ctx, lambda: " ".join(ctx.text("line").split()))


@for_members.post("/diplomacy/letter")
def letter(ctx: FormContext, _: WriteSlot) -> Response:
    return _add_order(ctx, lambda: letter_line([*ctx.prefixed("to.")], ctx.text("text")))


@for_members.post("/diplomacy/offer")
def offer(ctx: FormContext, _: WriteSlot) -> Response:
    choices = OfferChoices(
        name=ctx.text("name"),
        others=[*ctx.prefixed("to.")],
        peace=bool(ctx.text("peace")),
        secret=bool(ctx.text("secret")),
        turns=ctx.text("turns"),
        payments=[
            (side, ctx.text(f"{side}.{when}"), when == "each") for side in ("we", "they") for when in ("once", "each")
        ],
        cessions=[(side, ctx.text(f"{side}.cede")) for side in ("we", "they")],
        promises=ctx.text("promises").splitlines(),
    )
    return _add_order(ctx, lambda: offer_line(choices))

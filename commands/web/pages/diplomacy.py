"""Treaties, offers and letters in one place. Each button adds one order to the player's others."""

from collections.abc import Callable

from fastapi import APIRouter
from markupsafe import Markup
from starlette.responses import Response

from turnledger.commands import Refusal
from turnledger.commands.web.context import Context, FormContext, RequestContext, WriteSlot
from turnledger.commands.web.receipts import receipts
from turnledger.commands.web.rendering import handle_form, render_page
from turnledger.domain.audience import PUBLIC, RESERVED
from turnledger.projections.diplomacy_form import OfferChoices, cedable, letter_line, offer_line
from turnledger.projections.document import Document
from turnledger.projections.letters import letters_document
from turnledger.projections.treaties import treaties_document

router = APIRouter(include_in_schema=False)
for_members = APIRouter(include_in_schema=False)
_RECENT_TURNS = 24


@router.get("/diplomacy")
def diplomacy_page(ctx: Context) -> Response:
    campaign, viewer, history = ctx.campaign, ctx.viewer(), ctx.history
    since = 0 if ctx.text("all") else history.open_turn - _RECENT_TURNS
    treaties, view = campaign.treaties(viewer=viewer), history.view(viewer)
    letters = [] if viewer == PUBLIC else campaign.letters(viewer, ctx.text("with") or None, since)
    correspondence = letters_document(letters[::-1])
    may_order = viewer not in RESERVED and viewer in view.state.record and view.state.takes_orders_from(viewer)
    return render_page(
        ctx,
        "diplomacy",
        "/diplomacy",
        viewer=viewer,
        treaties=treaties,
        picture=Markup(campaign.treaties_svg(viewer=viewer) if treaties.in_force else ""),
        letters=correspondence,
        everything=Document("Diplomacy", [*treaties_document(treaties).blocks, *correspondence.blocks]),
        has_earlier=since > history.setup_turn + 1,
        others=[(actor.id, actor.name) for actor in view.actors() if actor.id != viewer],
        may_order=may_order,
        cedable=cedable(view) if may_order else {},
    )


def _add_order(ctx: RequestContext, line: Callable[[], str]) -> Response:
    def act() -> Document:
        if not (actor := ctx.actor()):
            raise Refusal("Choose the actor whose order this is.")
        with ctx.writing() as campaign:
            done = campaign.expecting(ctx.number("turn")).submit(f"More orders for {actor}\n{line()}", actor)
        return receipts(done, "This is added to your orders, and takes effect when the turn is resolved.")

    return handle_form(ctx, diplomacy_page, act)


def _ticked(ctx: RequestContext, prefix: str) -> list[str]:
    return [name.removeprefix(prefix) for name in ctx.fields if name.startswith(prefix)]


@for_members.post("/diplomacy/answer")
def answer(ctx: FormContext, _: WriteSlot) -> Response:
    return _add_order(ctx, lambda: " ".join(ctx.text("line").split()))


@for_members.post("/diplomacy/letter")
def letter(ctx: FormContext, _: WriteSlot) -> Response:
    return _add_order(ctx, lambda: letter_line(_ticked(ctx, "to."), ctx.text("text")))


@for_members.post("/diplomacy/offer")
def offer(ctx: FormContext, _: WriteSlot) -> Response:
    choices = OfferChoices(
        name=ctx.text("name"),
        others=_ticked(ctx, "to."),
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

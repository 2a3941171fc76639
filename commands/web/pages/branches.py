"""What-ifs and forks: making one, setting it beside canon, and promoting it."""

from functools import partial
from typing import Any

from starlette.responses import Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web.context import Context, FormContext, RequestContext, WriteSlot
from turnledger.commands.web.pages.new_campaign import uploaded_setup
from turnledger.commands.web.pages.pictures import map_if_any
from turnledger.commands.web.pages.routing import for_gm
from turnledger.commands.web.pages.turn import sent_orders
from turnledger.commands.web.rendering import handle_whatif, handle_write, message, render_page
from turnledger.commands.web.wording import gives_hint
from turnledger.domain import hints
from turnledger.domain.audience import GM
from turnledger.domain.errors import TYPED
from turnledger.domain.orders.verdicts import read_verdicts
from turnledger.projections.diff import Comparison
from turnledger.projections.diff.document import comparison_document
from turnledger.projections.document import Document
from turnledger.projections.promotion import promotion_document

_MOST_LINES = 200


@for_gm.get("/branches")
def branches_page(ctx: Context) -> Response:
    return render_page(ctx, "branches", "/branches", branches=ctx.campaign.branches())


def _play_whatif(ctx: RequestContext) -> Comparison:
    turn, options = ctx.number("turn"), ctx.lines("options")
    if turn is None:
        raise Refusal("Say which turn to change.")
    if any("=" not in option for option in options):
        raise Refusal("Write each option as KEY=VALUE.")
    changes: dict[str, Any] = {
        "orders": sent_orders(ctx),
        "dice": ctx.text("dice") if ctx.text("dice").strip() else "",
        "rulings": ctx.lines("rulings"),
        "options": dict(option.split("=", 1) for option in options),
        "drop": [event.strip("[]") for event in ctx.lines("drop")],
        "verdicts": read_verdicts(ctx.lines("verdicts")),
        "setup": uploaded_setup(ctx),
    }
    if not (ctx.text("unchanged") or any(changes.values())):
        raise Refusal("This changes nothing, so no branch was made.", "Give other orders, rulings or dice.")
    work = partial(Campaign.whatif, name=ctx.text("name"), turn=turn, dice_source=TYPED, **changes)
    return ctx.run_in_subprocess(work)


@for_gm.post("/branches/whatif")
def whatif(ctx: FormContext) -> Response:
    return handle_whatif(ctx, branches_page, lambda: _play_whatif(ctx))


@for_gm.post("/branches/fork")
def fork(ctx: FormContext, _: WriteSlot) -> Response:
    def write(campaign: Campaign) -> Document:
        name = campaign.fork(ctx.text("name"), ctx.number("after"))
        return message(f"Made the branch {name}. Open it below to play on.")

    return handle_write(ctx, branches_page, write)


@for_gm.get("/compare")
def compare(ctx: Context) -> Response:
    campaign, whole, viewer = ctx.campaign, bool(ctx.text("all")), ctx.viewer()
    found = ctx.run_in_subprocess(
        partial(Campaign.diff, a=ctx.text("a") or "canon", b=ctx.text("b"), viewer=viewer, whole=whole)
    )
    document = comparison_document(found, None if whole else _MOST_LINES)
    blocks = [each for each in document.blocks if not gives_hint(each, hints.DIFF_ALL)]
    turn, canon = None if found.open else found.turn, campaign.ledger.canon()
    # Promoting brings in every difference from canon, whatever this page compares.
    promoted = found
    stale = next(each.stale for each in campaign.branches() if each.name == found.b)
    if found.b != canon and viewer == GM and not stale and (found.a != canon or found.further):
        promoted = ctx.run_in_subprocess(partial(Campaign.diff, a=canon, b=found.b, now=True))
    return render_page(
        ctx,
        "compare",
        "/branches",
        found=found,
        document=Document(document.title, blocks),
        cut=len(blocks) < len(document.blocks),
        canon=canon,
        viewer=viewer,
        stale=stale,
        shown=promoted.shown,
        from_canon=None if promoted is found else comparison_document(promoted, _MOST_LINES),
        sides=[(name, map_if_any(campaign.on(name), turn, viewer)) for name in (found.a, found.b)],
    )


@for_gm.post("/branches/promote")
def promote(ctx: FormContext, _: WriteSlot) -> Response:
    def write(campaign: Campaign) -> Document:
        done = campaign.promote(ctx.text("b"), ctx.text("reason"), bool(ctx.text("reroll")), ctx.text("shown"))
        return promotion_document(done, ctx.overview.name_of)

    return handle_write(ctx, lambda ctx: compare(ctx) if ctx.refusal else branches_page(ctx), write)

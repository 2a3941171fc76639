"""A turn's rolls, each roll in full, and the proof of them."""

from functools import partial

from starlette.responses import HTMLResponse, Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web.context import Context
from turnledger.commands.web.pages.routing import for_anyone
from turnledger.commands.web.rendering import download, render_page
from turnledger.domain.audience import PUBLIC
from turnledger.projections.dice.audit import audit_document
from turnledger.projections.dice.fairness import fairness_document
from turnledger.projections.dice.page import content_policy
from turnledger.projections.log import log_document


@for_anyone.get("/dice")
def dice(ctx: Context) -> Response:
    turn, viewer = ctx.number("turn"), ctx.viewer()
    promised = ctx.campaign.commitments(turn, viewer)
    rolls = ctx.campaign.log(turn, type="roll", viewer=viewer)
    return render_page(
        ctx, "dice", turn=turn, viewer=viewer, rolls=rolls, document=log_document(rolls), commitments=promised
    )


@for_anyone.get("/audit")
def audit(ctx: Context) -> Response:
    viewer = ctx.viewer()
    try:
        found = ctx.campaign.audit(ctx.text("roll"), viewer)
    except Refusal as refusal:
        ctx.refusal = refusal
        return dice(ctx)
    return render_page(ctx, "audit", "/dice", audit=found, viewer=viewer, document=audit_document(found, in_words=True))


@for_anyone.get("/proof")
def proof(ctx: Context) -> Response:
    turn, viewer = ctx.number("turn"), ctx.viewer(PUBLIC)
    if ctx.text("download"):
        return download(ctx.campaign.proof_page(turn, viewer), ctx.file_name("proof.html", viewer, turn), "text/plain")
    links = {
        "Download a copy": ctx.url_with("/proof", download="yes"),
        "Choose another audience on the Dice page": ctx.url("/dice", turn=turn, as_=viewer),
    }
    text = ctx.campaign.proof_page(turn, viewer, links)
    return HTMLResponse(text, headers={"Content-Security-Policy": f"{content_policy()}; frame-ancestors 'none'"})


@for_anyone.get("/fairness")
def fairness(ctx: Context) -> Response:
    found = ctx.run_in_subprocess(partial(Campaign.fairness, viewer=ctx.viewer()))
    return render_page(ctx, "document", "/dice", document=fairness_document(found), viewer=ctx.viewer())

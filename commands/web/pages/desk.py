"""The desk: every open question on one page, recorded by one action."""

from starlette.responses import Response

from turnledger.commands import Campaign
from turnledger.commands.web.context import Context, FormContext, RequestContext, WriteSlot
from turnledger.commands.web.controls import effects_from, ruling_help
from turnledger.commands.web.pages.routing import for_gm
from turnledger.commands.web.rendering import handle_trial, handle_write, render_page
from turnledger.domain.rulings.judgements import Consequences, Judgement
from turnledger.projections.desk import desk_result_document
from turnledger.projections.document import Document

_MOST_QUESTIONS = 60
"""As many as stay within the limit on a form's fields."""


@for_gm.get("/desk")
def desk_page(ctx: Context) -> Response:
    campaign = ctx.campaign
    return render_page(
        ctx,
        "desk",
        "/desk",
        desk=campaign.desk(),
        ruling_form=campaign.ruling_form(),
        ruling_help=ruling_help(ctx),
        most=_MOST_QUESTIONS,
    )


def _consequences(ctx: RequestContext, prefix: str) -> Consequences:
    effects = effects_from(ctx, f"{prefix}effects")
    return Consequences(effects=effects, answer=ctx.text(f"{prefix}answer"), news=ctx.text(f"{prefix}news"))


def _judgement(ctx: RequestContext, question: str) -> Judgement:
    always = _consequences(ctx, f"{question}|")
    return Judgement(
        question=question,
        effects=always.effects,
        answer=always.answer,
        news=always.news,
        check=ctx.text(f"{question}|check"),
        success=_consequences(ctx, f"{question}|success."),
        failure=_consequences(ctx, f"{question}|failure."),
        shown_to=ctx.text(f"{question}|shown_to") or "actor",
        verdict={"yes": True, "no": False}.get(ctx.text(f"{question}|verdict")),
    )


def _apply(ctx: RequestContext, campaign: Campaign, preview: bool) -> Document:
    judgements = [_judgement(ctx, ctx.text(name)) for name in ctx.fields if name.endswith("|question")]
    done = campaign.expecting(ctx.number("turn")).apply_desk(judgements, preview, close=bool(ctx.text("close")))
    return desk_result_document(done)


@for_gm.post("/desk/preview")
def preview_desk(ctx: FormContext) -> Response:
    return handle_trial(ctx, desk_page, lambda: _apply(ctx, ctx.campaign, preview=True))


@for_gm.post("/desk")
def apply_desk(ctx: FormContext, _: WriteSlot) -> Response:
    return handle_write(ctx, desk_page, lambda campaign: _apply(ctx, campaign, preview=False))

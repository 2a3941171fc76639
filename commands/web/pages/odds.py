"""Forecasts from trial runs."""

from functools import partial

from fastapi import APIRouter
from starlette.responses import Response

from turnledger.commands import Campaign
from turnledger.commands.odds import RUNS, TURNS
from turnledger.commands.web.context import Context, FormContext
from turnledger.commands.web.rendering import handle_form, render_page
from turnledger.projections.dice.odds import odds_document
from turnledger.projections.document import Document

router = APIRouter(include_in_schema=False)


@router.get("/odds")
def odds_page(ctx: Context) -> Response:
    viewer = ctx.viewer()
    return render_page(ctx, "odds", turns=TURNS, runs=RUNS, viewer=viewer, groups=ctx.campaign.figures(viewer))


@router.post("/odds")
def odds(ctx: FormContext) -> Response:
    def act() -> Document:
        viewer, chosen = ctx.viewer(), ctx.texts("figure")
        figures = ((group, each) for group in ctx.campaign.figures(viewer) for each in chosen if each in group.figures)
        fields = [path for group, figure in figures for path in group.paths(figure, ctx.texts("of"))]
        fields += [field.strip() for field in ctx.text("fields").split(",") if field.strip()]
        turns, runs = ctx.number("turns") or TURNS, ctx.number("runs") or RUNS
        found = ctx.run_in_subprocess(partial(Campaign.odds, fields=fields, turns=turns, runs=runs, viewer=viewer))
        return odds_document(found)

    ctx.keep_form = True
    return handle_form(ctx, odds_page, act)

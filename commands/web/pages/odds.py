"""Forecasts from trial runs. A browser is sent the figures as they come in."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue

from starlette.responses import Response, StreamingResponse

from turnledger.commands import Campaign
from turnledger.commands.odds import RUNS, TURNS
from turnledger.commands.web.context import Context, FormContext, RequestContext
from turnledger.commands.web.links import document_html
from turnledger.commands.web.pages.routing import for_gm
from turnledger.commands.web.rendering import handle_trial, render_page
from turnledger.projections.dice.odds import Odds, odds_document
from turnledger.projections.figures import chosen_paths
from turnledger.projections.processes import Listener, tell_parent

_LINES = "application/x-ndjson"


@for_gm.get("/odds")
def odds_page(ctx: Context) -> Response:
    viewer = ctx.viewer()
    return render_page(ctx, "odds", turns=TURNS, runs=RUNS, viewer=viewer, groups=ctx.campaign.figures(viewer))


def _play(ctx: RequestContext, listen: Listener | None = None) -> Odds:
    viewer = ctx.viewer()
    fields = chosen_paths(ctx.campaign.figures(viewer), [*ctx.texts("figure"), ctx.text("fields")], ctx.texts("of"))
    turns, runs = ctx.number("turns") or TURNS, ctx.number("runs") or RUNS
    work = partial(
        Campaign.odds, fields=fields, turns=turns, runs=runs, viewer=viewer, so_far=tell_parent if listen else None
    )
    return ctx.run_in_subprocess(work, listen=listen)


def _result_page(ctx: RequestContext, play: Callable[[], Odds]) -> Response:
    return handle_trial(ctx, odds_page, lambda: odds_document(play()))


def _as_they_come(ctx: RequestContext) -> Iterator[str]:
    """A line of JSON for each set of figures so far, and then one for the whole page."""
    news: SimpleQueue[Odds | None] = SimpleQueue()
    thread = ThreadPoolExecutor(1)
    played = thread.submit(_play, ctx, news.put)
    played.add_done_callback(lambda _: news.put(None))
    thread.shutdown(wait=False)
    while so_far := news.get():
        playing = f'<p class="notice small">Still playing: {so_far.runs:,} runs so far.</p>'
        yield json.dumps({"so_far": playing + str(document_html(odds_document(so_far)))}) + "\n"
    yield json.dumps({"page": bytes(_result_page(ctx, played.result).body).decode()}) + "\n"


@for_gm.post("/odds")
def odds(ctx: FormContext) -> Response:
    if ctx.request.headers.get("accept") != _LINES:
        return _result_page(ctx, partial(_play, ctx))
    # Without this header, nginx would hold the lines back until the last.
    return StreamingResponse(_as_they_come(ctx), media_type=_LINES, headers={"X-Accel-Buffering": "no"})

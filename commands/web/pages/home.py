"""The first page, which is another for each kind of link, and what every page loads."""

from fastapi import HTTPException
from starlette.responses import RedirectResponse, Response

from turnledger.commands.web.context import Context, FormContext, RequestContext
from turnledger.commands.web.links import Links, sentence_links
from turnledger.commands.web.pages.new_campaign import new_campaign_page
from turnledger.commands.web.pages.reports import report
from turnledger.commands.web.pages.routing import for_anyone
from turnledger.commands.web.pages.turn import turn_page
from turnledger.commands.web.rendering import assets, render_page
from turnledger.projections.why.sentence import sentences_in


def _player_home(ctx: RequestContext) -> Response:
    actor = ctx.link.viewer
    found = ctx.campaign.home(actor)
    sentences = sentences_in(found.report) if found.report else {}
    links = Links(sentences=sentence_links(ctx, sentences, actor), is_brief=True)
    return render_page(ctx, "home", turn=None, viewer=actor, home=found, links=links)


@for_anyone.get("/")
def home(ctx: Context) -> Response:
    if ctx.canon is None:
        return new_campaign_page(ctx)
    return (turn_page if ctx.is_gm else report if ctx.is_public else _player_home)(ctx)


@for_anyone.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in assets():
        raise HTTPException(404)
    media_type = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(assets()[name], media_type=media_type, headers={"Cache-Control": "private, max-age=31536000"})


@for_anyone.post("/sign-out")
def sign_out(ctx: FormContext) -> Response:
    response = RedirectResponse(ctx.url("/", branch=None), 303)
    response.delete_cookie(ctx.app.cookie, ctx.app.settings.base or "/")
    return response

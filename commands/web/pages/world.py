"""Things as they stand, with every value leading to the account of it."""

from functools import partial

from starlette.responses import Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web.context import Context
from turnledger.commands.web.links import Links, roll_links
from turnledger.commands.web.pages.routing import for_anyone
from turnledger.commands.web.rendering import render_page
from turnledger.projections.profiles import ROWS
from turnledger.projections.why.explanation import turn_anchor, why_document


@for_anyone.get("/world")
def world(ctx: Context) -> Response:
    turn, viewer = ctx.number("turn"), ctx.viewer()
    if turn == ctx.overview.open_turn:  # The latest report names the open turn, which is the world as it stands.
        turn = None
    if name := ctx.text("entity"):
        return render_page(ctx, "entity", turn=turn, viewer=viewer, profile=ctx.campaign.profile(name, turn, viewer))
    table, kinds = ctx.campaign.entity_table(ctx.text("kind"), turn, viewer, ctx.number("start") or 0)
    return render_page(ctx, "world", turn=turn, viewer=viewer, table=table, kinds=kinds, step=ROWS)


@for_anyone.get("/why")
def why(ctx: Context) -> Response:
    entity, field, turn, since = ctx.text("entity"), ctx.text("field"), ctx.number("turn"), ctx.number("since")
    if not entity:
        raise Refusal("Say what to account for.", "Follow any value on the World page.")
    # Only the newest change of a computed value is replayed for its causes. The others have a link each.
    viewer = ctx.viewer()
    ask = partial(Campaign.why, entity=entity, field=field or None, turn=turn, viewer=viewer, since=since, replays=1)
    found = ask(ctx.campaign) if since is None else ctx.run_in_subprocess(ask)
    rolls = (cause.id for step in found.changes for cause in step.causes if cause.type == "roll" and cause.id)
    earlier = {turn_anchor(each): ctx.url_with("/why", turn=each, since=None) for each in found.unreplayed}
    links = Links(rolls=roll_links(ctx, rolls, viewer), anchors=earlier)
    document = why_document(found, newest_first=True, linked=True)
    return render_page(ctx, "why", "/world", turn=turn, why=found, document=document, links=links)

"""Reports, pictures and dice, which any link may read."""

from fastapi import Request
from starlette.responses import Response

from turnledger.commands.web.api.routing import TEXT, TurnQuery, for_anyone, json_response
from turnledger.commands.web.api.schemas import SCHEMAS, ad_hoc_struct, responses_of
from turnledger.commands.web.context import Context
from turnledger.commands.web.long_work import whole_chronicle
from turnledger.domain.audience import PUBLIC
from turnledger.projections.dice.audit import Audit
from turnledger.projections.dice.proof import Proof
from turnledger.projections.formats import write_parts
from turnledger.projections.report.model import Report
from turnledger.projections.treaties import Treaties

_ME = responses_of(ad_hoc_struct("Me", viewer=str, name=str, campaign=str, rules=str, open_turn=int))


@for_anyone.get("/openapi.json")
def description(request: Request) -> Response:
    """This description."""
    described = request.app.openapi()
    described["components"]["schemas"].update(SCHEMAS)
    return json_response({**described, "servers": [{"url": request.scope["root_path"] or "/"}]})


@for_anyone.get("/me", responses=_ME)
def me(ctx: Context) -> Response:
    """Whose token this is: `viewer` and `name`, with the `campaign`, its `rules` and its `open_turn`."""
    now, viewer = ctx.overview, ctx.link.viewer
    about = {"campaign": now.name, "rules": now.rules, "open_turn": now.open_turn}
    return json_response({"viewer": viewer, "name": now.name_of(viewer), **about})


@for_anyone.get("/report", responses=responses_of(Report, ad_hoc_struct("Parts", parts=list[str])))
def report(ctx: Context, turn: TurnQuery = None, format: str | None = None, brief: bool = False) -> Response:
    """A report as data or, with a `format` such as `discord`, as `parts` to post. For the GM it is the public's.

    With `brief`, the parts are one chat message.
    """
    if format is None:
        return json_response(ctx.campaign.report(turn, ctx.viewer(PUBLIC)))
    document = ctx.campaign.report_document(turn, ctx.viewer(PUBLIC), pictures=format == "html", brief=brief)
    return json_response({"parts": write_parts(document, format)})


@for_anyone.get("/chronicle", responses=TEXT)
def chronicle(ctx: Context, format: str = "md", reign: str = "") -> Response:
    """The whole story, or with `reign` that of one actor, as `text`."""
    return json_response({"text": whole_chronicle(ctx, format, reign)})


@for_anyone.get("/map", responses=responses_of(ad_hoc_struct("Map", svg=str)))
def world_map(ctx: Context, turn: TurnQuery = None) -> Response:
    """The map, as `svg`."""
    return json_response({"svg": ctx.campaign.map_svg(turn, ctx.viewer(PUBLIC))})


@for_anyone.get("/treaties", responses=responses_of(Treaties))
def treaties(ctx: Context, turn: TurnQuery = None) -> Response:
    """Treaties and open offers, each with the orders by which you can act on it."""
    return json_response(ctx.campaign.treaties(turn, ctx.viewer()))


@for_anyone.get("/audit", responses=responses_of(Audit))
def audit(ctx: Context, roll: str) -> Response:
    """One roll in full, as `turnledger audit --json` prints it."""
    return json_response(ctx.campaign.audit(roll, ctx.viewer()))


@for_anyone.get("/proof", responses=responses_of(Proof))
def proof(ctx: Context, turn: TurnQuery = None) -> Response:
    """A resolved turn's rolls and keys, for `turnledger verify --proof`."""
    return json_response(ctx.campaign.proof(turn, ctx.viewer(PUBLIC)))

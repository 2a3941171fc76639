"""The same campaign for chat bots and scripts. Send the last part of a sign-in link as a Bearer token.

A token sees what its link does. The GM's may add `as` to see as another, and `branch` to work off canon.
"""

from functools import partial
from typing import Annotated, Any, get_type_hints

import msgspec
from fastapi import APIRouter, Body, Depends, Query, Request
from fastapi.security import HTTPBearer
from msgspec.structs import asdict, replace
from starlette.responses import Response

from turnledger.commands import Campaign
from turnledger.commands.undo import Undoable
from turnledger.commands.web import bodies
from turnledger.commands.web.bodies import ad_hoc_struct, responses_of
from turnledger.commands.web.context import Context, WriteSlot
from turnledger.commands.web.errors import Denied
from turnledger.commands.web.pages.chronicle import whole_chronicle
from turnledger.commands.web.pages.sql import asked
from turnledger.domain import events as ev
from turnledger.domain.audience import PUBLIC
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.orders.submission import Receipt
from turnledger.domain.rulings.judgements import Judgement
from turnledger.projections.branches import BranchInfo
from turnledger.projections.described import EventDescription
from turnledger.projections.desk import Desk, DeskResult
from turnledger.projections.dice.audit import Audit
from turnledger.projections.dice.proof import Proof
from turnledger.projections.diff import Comparison
from turnledger.projections.draft import draft_data
from turnledger.projections.entities import EntityListing
from turnledger.projections.entity_forms import EntityForm, JoinForm
from turnledger.projections.formats import write_parts
from turnledger.projections.letters import Letter
from turnledger.projections.promotion import PromotionResult
from turnledger.projections.recap import Recap
from turnledger.projections.report.model import Report
from turnledger.projections.rulebook import Rulebook
from turnledger.projections.status import Status
from turnledger.projections.treaties import Treaties
from turnledger.projections.why import Why

_encode = msgspec.json.Encoder(decimal_format="number").encode
Turn = Annotated[int | None, Query(ge=0, le=10**9, description="0 is the setup.")]
_RECEIPTS = responses_of(ad_hoc_struct("Submitted", receipts=list[Receipt], skipped=list[Problem], ignored=int))
_DRAFT = responses_of(
    ad_hoc_struct("Draft", turn=int, doubts=int, blocks=list[dict[str, Any]], unplaced=list[dict[str, Any]], text=str)
)
_ME = responses_of(ad_hoc_struct("Me", viewer=str, name=str, campaign=str, rules=str, open_turn=int))
_ROWS = responses_of(ad_hoc_struct("Rows", columns=list[str], rows=list[dict[str, Any]], truncated=bool))
_TEXT, _HEAD = responses_of(ad_hoc_struct("Text", text=str)), responses_of(ad_hoc_struct("Head", head=str))


async def _caller(
    ctx: Context,
    _: Annotated[object, Depends(HTTPBearer(auto_error=False))],
    viewer: Annotated[str | None, Query(alias="as", description="An actor, `public` or `gm`.")] = None,
    branch: Annotated[str | None, Query(description="For the GM only.")] = None,
) -> None:
    if ctx.by_cookie and ctx.request.method != "GET":
        raise Denied(401, "Send the token in an `Authorization: Bearer` header.")


def api_router(tag: str) -> APIRouter:
    refused: dict[int | str, dict[str, Any]] = {"4XX": {"model": bodies.Refused}}
    return APIRouter(prefix="/api", tags=[tag], dependencies=[Depends(_caller)], responses=refused)


for_anyone, for_members, for_gm = api_router("Any link"), api_router("Players and the GM"), api_router("The GM")


def json_response(data: object) -> Response:
    return Response(_encode(data), media_type="application/json")


@for_anyone.get("/openapi.json")
def description(request: Request) -> Response:
    """This description."""
    described = request.app.openapi()
    described["components"]["schemas"].update(bodies.SCHEMAS)
    return json_response({**described, "servers": [{"url": request.scope["root_path"] or "/"}]})


@for_anyone.get("/me", responses=_ME)
def me(ctx: Context) -> Response:
    """Whose token this is: `viewer` and `name`, with the `campaign`, its `rules` and its `open_turn`."""
    history, viewer = ctx.campaign.history(), ctx.link.viewer
    about = {"campaign": history.now.campaign["name"], "rules": history.rules.name, "open_turn": history.open_turn}
    return json_response({"viewer": viewer, "name": history.now.name_of(viewer), **about})


@for_anyone.get("/report", responses=responses_of(Report, ad_hoc_struct("Parts", parts=list[str])))
def report(ctx: Context, turn: Turn = None, format: str | None = None, brief: bool = False) -> Response:
    """A report as data or, with a `format` such as `discord`, as `parts` to post. For the GM it is the public's.

    With `brief`, the parts are one chat message.
    """
    if format is None:
        return json_response(ctx.campaign.report(turn, ctx.viewer(PUBLIC)))
    document = ctx.campaign.report_document(turn, ctx.viewer(PUBLIC), pictures=format == "html", brief=brief)
    return json_response({"parts": write_parts(document, format)})


@for_anyone.get("/chronicle", responses=_TEXT)
def chronicle(ctx: Context, format: str = "md", reign: str = "") -> Response:
    """The whole story, or with `reign` that of one actor, as `text`."""
    return json_response({"text": whole_chronicle(ctx, format, reign)})


@for_anyone.get("/map", responses=responses_of(ad_hoc_struct("Map", svg=str)))
def world_map(ctx: Context, turn: Turn = None) -> Response:
    """The map, as `svg`."""
    return json_response({"svg": ctx.campaign.map_svg(turn, ctx.viewer(PUBLIC))})


@for_anyone.get("/treaties", responses=responses_of(Treaties))
def treaties(ctx: Context, turn: Turn = None) -> Response:
    """Treaties and open offers, each with the orders by which you can act on it."""
    return json_response(ctx.campaign.treaties(turn, ctx.viewer()))


@for_members.get("/letters", responses=responses_of(list[Letter]))
def letters(ctx: Context, correspondent: str | None = None, since: Turn = None) -> Response:
    """The letters that you have sent or received, oldest first."""
    return json_response(ctx.campaign.letters(ctx.viewer(), correspondent, since or 0))


@for_anyone.get("/audit", responses=responses_of(Audit))
def audit(ctx: Context, roll: str) -> Response:
    """One roll in full, as `turnledger audit --json` prints it."""
    return json_response(ctx.campaign.audit(roll, ctx.viewer()))


@for_anyone.get("/proof", responses=responses_of(Proof))
def proof(ctx: Context, turn: Turn = None) -> Response:
    """A resolved turn's rolls and keys, for `turnledger verify --proof`."""
    return json_response(ctx.campaign.proof(turn, ctx.viewer(PUBLIC)))


@for_members.get("/status", responses=responses_of(Status))
def status(ctx: Context) -> Response:
    """The open turn and who is late, as `turnledger status --json` prints it."""
    found = ctx.campaign.status(ctx.viewer())
    return json_response(found if ctx.is_gm else replace(found, branch="canon"))


@for_members.get("/show", responses=responses_of(EntityListing))
def show(ctx: Context, entity: str | None = None, turn: Turn = None) -> Response:
    """Every entity, those of one kind, or one, as `turnledger show --json` prints them."""
    found = ctx.campaign.show(entity, turn, ctx.viewer())
    return json_response(found if ctx.is_gm else replace(found, branch="canon"))


@for_members.get("/why", responses=responses_of(Why))
def why(ctx: Context, entity: str, field: str, turn: Turn = None) -> Response:
    """The recent changes behind a value, as `turnledger why --json` prints them."""
    return json_response(ctx.campaign.why(entity, field, turn, ctx.viewer()))


@for_members.get("/log", responses=responses_of(list[EventDescription]))
def log(ctx: Context, turn: Turn = None, type: str | None = None) -> Response:
    """A turn's events, as `turnledger log --json` prints them."""
    return json_response(ctx.campaign.log(turn, type=type, viewer=ctx.viewer()))


@for_members.get("/rules", responses=responses_of(Rulebook))
def rules(ctx: Context) -> Response:
    """The orders, options and tables of this campaign."""
    return json_response(ctx.campaign.rulebook(ctx.viewer()))


@for_members.get("/orders", responses=_TEXT)
def orders(ctx: Context) -> Response:
    """An actor's orders for the open turn, as `text` to edit and send back."""
    if (actor := ctx.actor()) is None:
        raise Refusal("Say whose orders, with `as`.")
    return json_response({"text": ctx.campaign.order_form(actor)})


@for_members.post("/orders/check", responses=_RECEIPTS)
def check(ctx: Context, sent: bodies.Orders) -> Response:
    """The `receipts` that these orders would get. Nothing is recorded."""
    return json_response(ctx.campaign.check(sent.text, ctx.actor(), sent.turn))


@for_members.post("/orders", responses=_RECEIPTS)
def submit(ctx: Context, sent: bodies.Orders, _: WriteSlot) -> Response:
    """Records orders, all or none, and returns `receipts`."""
    with ctx.writing() as campaign:
        return json_response(campaign.submit(sent.text, ctx.actor(), turn=sent.turn))


@for_gm.post("/draft", responses=_DRAFT)
def draft(ctx: Context, sent: bodies.Posts) -> Response:
    """The `blocks` guessed from posts in free wording, and their `text` for `/orders`. Nothing is recorded."""
    return json_response(draft_data(ctx.campaign.draft(sent.text, ctx.actor(), sent.public)))


@for_gm.post("/lock", responses=_HEAD)
def lock(ctx: Context, _: WriteSlot, sent: bodies.Lock | None = None) -> Response:
    """Closes orders, and returns the `head` to publish."""
    with ctx.writing() as campaign:
        return json_response({"head": campaign.lock(**dict(sent or {}))})


@for_gm.post("/unlock", responses=_HEAD)
def unlock(ctx: Context, sent: bodies.Reason, _: WriteSlot) -> Response:
    """Reopens orders, in public."""
    with ctx.writing() as campaign:
        campaign.unlock(sent.reason)
        return json_response({"head": campaign.head})


@for_gm.post("/resolve", responses=responses_of(Recap))
def resolve(ctx: Context, sent: bodies.Resolution, _: WriteSlot) -> Response:
    """Runs the turn, and tells what happened."""
    with ctx.writing() as campaign:
        return json_response(campaign.resolve(**dict(sent)))


@for_gm.post("/rule", responses=responses_of(Recap))
def rule(ctx: Context, sent: bodies.Ruling, _: WriteSlot) -> Response:
    """Makes rulings, together and at once, perhaps in answer to a question."""
    with ctx.writing() as campaign:
        return json_response(campaign.rule(**dict(sent)))


@for_gm.get("/rule", responses=responses_of(list[EntityForm]))
def ruling_form(ctx: Context) -> Response:
    """Each kind of entity, with the fields that a ruling may change and the values that they allow."""
    return json_response(ctx.campaign.ruling_form())


@for_gm.get("/players", responses=responses_of(JoinForm))
def join_form(ctx: Context) -> Response:
    """What a new player needs: the fields, their allowed values, and the land that is free."""
    return json_response(ctx.campaign.join_form())


@for_gm.post("/players", responses=responses_of(Recap))
def join(ctx: Context, sent: bodies.Newcomer, _: WriteSlot) -> Response:
    """Adds a player to the campaign, in public."""
    with ctx.writing() as campaign:
        return json_response(campaign.join(**dict(sent)))


@for_gm.get("/desk", responses=responses_of(Desk))
def desk(ctx: Context) -> Response:
    """Every open question, with the figures that bear on it."""
    return json_response(ctx.campaign.desk())


@for_gm.post("/desk", responses=responses_of(DeskResult))
def apply_desk(ctx: Context, sent: bodies.FilledDesk, _: WriteSlot) -> Response:
    """Records the judgements of many questions: all of them, or none."""
    judgements = msgspec.convert([each.model_dump() for each in sent.judgements], list[Judgement])
    with ctx.writing() as campaign:
        return json_response(campaign.expecting(sent.turn).apply_desk(judgements, sent.preview, sent.close))


@for_gm.post("/note", responses=responses_of(ad_hoc_struct("Noted", audience=str)))
def note(ctx: Context, sent: bodies.NewNote, _: WriteSlot) -> Response:
    """Adds a piece of story, and returns its `audience`."""
    with ctx.writing() as campaign:
        return json_response({"audience": campaign.note(**dict(sent))})


@for_gm.post("/roll", responses=responses_of(ad_hoc_struct("Rolled", **get_type_hints(ev.Roll))))
def roll(ctx: Context, sent: bodies.FreeRoll, _: WriteSlot) -> Response:
    """Makes a free roll, on the record."""
    with ctx.writing() as campaign:
        return json_response(asdict(campaign.roll(**dict(sent))))


@for_gm.get("/undo", responses=responses_of(Undoable))
def undoable(ctx: Context) -> Response:
    """`what` an undo would take back, and its `entry`."""
    return json_response(ctx.campaign.undoable())


@for_gm.post("/undo", responses=responses_of(Undoable))
def undo(ctx: Context, sent: bodies.Undo, _: WriteSlot) -> Response:
    """Takes back the GM's last command."""
    with ctx.writing() as campaign:
        return json_response(campaign.undo(**dict(sent)))


@for_gm.post("/sql", responses=_ROWS)
def sql(ctx: Context, query: Annotated[str, Body(embed=True)]) -> Response:
    """The `columns` and `rows` of one SELECT, and whether they were `truncated`."""
    answer = asked(ctx, query)
    return json_response({"columns": answer.columns, "rows": list(answer), "truncated": answer.truncated})


@for_gm.get("/branches", responses=responses_of(list[BranchInfo]))
def branches(ctx: Context) -> Response:
    """The branches, and which is canon."""
    return json_response(ctx.campaign.branches())


@for_gm.post("/whatif", responses=responses_of(Comparison))
def whatif(ctx: Context, sent: bodies.WhatIf) -> Response:
    """Changes a turn on a new branch, replays to the present, and returns what differs."""
    return json_response(ctx.run_in_subprocess(partial(Campaign.whatif, **dict(sent))))


@for_gm.get("/diff", responses=responses_of(Comparison))
def diff(ctx: Context, a: str, b: str, turn: Turn = None) -> Response:
    """How branch `b` differs from branch `a`."""
    return json_response(ctx.run_in_subprocess(partial(Campaign.diff, a=a, b=b, turn=turn, viewer=ctx.viewer())))


@for_gm.post("/promote", responses=responses_of(PromotionResult))
def promote(ctx: Context, sent: bodies.Promotion, _: WriteSlot) -> Response:
    """Makes a branch canon, in public."""
    with ctx.writing() as campaign:
        return json_response(campaign.promote(**dict(sent)))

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
from turnledger.commands.web.bodies import gives, shaped
from turnledger.commands.web.host import Denied
from turnledger.commands.web.pages.inquiry import asked
from turnledger.commands.web.pages.orders import current_block
from turnledger.commands.web.pages.story import whole_chronicle
from turnledger.commands.web.pages.world import rulebook_for
from turnledger.commands.web.visit import Anyone, Queued
from turnledger.domain import events as ev
from turnledger.domain.audience import PUBLIC
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.orders.submission import Receipt
from turnledger.projections.branches import BranchInfo
from turnledger.projections.described import Described
from turnledger.projections.dice.audit import Audit
from turnledger.projections.dice.proof import Proof
from turnledger.projections.diff import Comparison
from turnledger.projections.entities import Shown
from turnledger.projections.formats import write_parts
from turnledger.projections.promoted import Promoted
from turnledger.projections.recap import Recap
from turnledger.projections.report.model import Report
from turnledger.projections.rulebook import Rulebook
from turnledger.projections.status import Status
from turnledger.projections.why import Why

_encode = msgspec.json.Encoder(decimal_format="number").encode
Turn = Annotated[int | None, Query(ge=0, le=10**9, description="0 is the setup.")]
_RECEIPTS = gives(shaped("Submitted", receipts=list[Receipt], skipped=list[Problem], ignored=int))
_TEXT, _HEAD = gives(shaped("Text", text=str)), gives(shaped("Head", head=str))


async def _caller(
    visit: Anyone,
    _: Annotated[object, Depends(HTTPBearer(auto_error=False))],
    viewer: Annotated[str | None, Query(alias="as", description="An actor, `public` or `gm`.")] = None,
    branch: Annotated[str | None, Query(description="For the GM only.")] = None,
) -> None:
    if visit.by_cookie and visit.request.method != "GET":
        raise Denied(401, "Send the token in an `Authorization: Bearer` header.")


def _router(tag: str) -> APIRouter:
    refused: dict[int | str, dict[str, Any]] = {"4XX": {"model": bodies.Refused}}
    return APIRouter(prefix="/api", tags=[tag], dependencies=[Depends(_caller)], responses=refused)


for_anyone, for_members, for_gm = _router("Any link"), _router("Players and the GM"), _router("The GM")


def _json(data: object) -> Response:
    return Response(_encode(data), media_type="application/json")


@for_anyone.get("/openapi.json")
def description(request: Request) -> Response:
    """This description."""
    described = request.app.openapi()
    described["components"]["schemas"].update(bodies.SCHEMAS)
    return _json({**described, "servers": [{"url": request.scope["root_path"] or "/"}]})


@for_anyone.get("/me", responses=gives(shaped("Me", viewer=str, name=str, campaign=str, rules=str, open_turn=int)))
def me(visit: Anyone) -> Response:
    """Whose token this is: `viewer` and `name`, with the `campaign`, its `rules` and its `open_turn`."""
    history, viewer = visit.campaign.history(), visit.link.viewer
    about = {"campaign": history.now.campaign["name"], "rules": history.rules.name, "open_turn": history.open_turn}
    return _json({"viewer": viewer, "name": history.now.name_of(viewer), **about})


@for_anyone.get("/report", responses=gives(Report, shaped("Parts", parts=list[str])))
def report(visit: Anyone, turn: Turn = None, format: str | None = None) -> Response:
    """A report as data or, with a `format` such as `discord`, as `parts` to post. For the GM it is the public's."""
    if format is None:
        return _json(visit.campaign.report(turn, visit.viewer(PUBLIC)))
    document = visit.campaign.report_document(turn, visit.viewer(PUBLIC), pictures=format == "html")
    return _json({"parts": write_parts(document, format)})


@for_anyone.get("/chronicle", responses=_TEXT)
def chronicle(visit: Anyone, format: str = "md") -> Response:
    """The whole story, as `text`."""
    return _json({"text": whole_chronicle(visit, format)})


@for_anyone.get("/map", responses=gives(shaped("Map", svg=str)))
def world_map(visit: Anyone, turn: Turn = None) -> Response:
    """The map, as `svg`."""
    return _json({"svg": visit.campaign.map_svg(turn, visit.viewer(PUBLIC))})


@for_anyone.get("/audit", responses=gives(Audit))
def audit(visit: Anyone, roll: str) -> Response:
    """One roll in full, as `turnledger audit --json` prints it."""
    return _json(visit.campaign.audit(roll, visit.viewer()))


@for_anyone.get("/proof", responses=gives(Proof))
def proof(visit: Anyone, turn: Turn = None) -> Response:
    """A resolved turn's rolls and keys, for `turnledger verify --proof`."""
    return _json(visit.campaign.proof(turn, visit.viewer(PUBLIC)))


@for_members.get("/status", responses=gives(Status))
def status(visit: Anyone) -> Response:
    """The open turn and who is late, as `turnledger status --json` prints it."""
    found = visit.campaign.status(visit.viewer())
    return _json(found if visit.is_gm else replace(found, branch="canon"))


@for_members.get("/show", responses=gives(Shown))
def show(visit: Anyone, entity: str | None = None, turn: Turn = None) -> Response:
    """Every entity, those of one kind, or one, as `turnledger show --json` prints them."""
    found = visit.campaign.show(entity, turn, visit.viewer())
    return _json(found if visit.is_gm else replace(found, branch="canon"))


@for_members.get("/why", responses=gives(Why))
def why(visit: Anyone, entity: str, field: str, turn: Turn = None) -> Response:
    """The recent changes behind a value, as `turnledger why --json` prints them."""
    return _json(visit.campaign.why(entity, field, turn, visit.viewer()))


@for_members.get("/log", responses=gives(list[Described]))
def log(visit: Anyone, turn: Turn = None, type: str | None = None) -> Response:
    """A turn's events, as `turnledger log --json` prints them."""
    return _json(visit.campaign.log(turn, type=type, viewer=visit.viewer()))


@for_members.get("/rules", responses=gives(Rulebook))
def rules(visit: Anyone) -> Response:
    """The orders, options and tables of this campaign."""
    return _json(rulebook_for(visit))


@for_members.get("/orders", responses=_TEXT)
def orders(visit: Anyone) -> Response:
    """An actor's orders for the open turn, as `text` to edit and send back."""
    if (actor := visit.actor()) is None:
        raise Refusal("Say whose orders, with `as`.")
    return _json({"text": current_block(visit.campaign.history(), actor)})


@for_members.post("/orders/check", responses=_RECEIPTS)
def check(visit: Anyone, sent: bodies.Orders) -> Response:
    """The `receipts` that these orders would get. Nothing is recorded."""
    return _json(visit.campaign.check(sent.text, visit.actor()))


@for_members.post("/orders", responses=_RECEIPTS)
def submit(visit: Anyone, sent: bodies.Orders, _: Queued) -> Response:
    """Records orders, all or none, and returns `receipts`."""
    with visit.writing() as campaign:
        return _json(campaign.submit(sent.text, visit.actor()))


@for_gm.post("/lock", responses=_HEAD)
def lock(visit: Anyone, _: Queued, beacon_from: Annotated[str, Body(embed=True)] = "") -> Response:
    """Closes orders, and returns the `head` to publish."""
    with visit.writing() as campaign:
        return _json({"head": campaign.lock(beacon_from)})


@for_gm.post("/unlock", responses=_HEAD)
def unlock(visit: Anyone, sent: bodies.Reason, _: Queued) -> Response:
    """Reopens orders, in public."""
    with visit.writing() as campaign:
        campaign.unlock(sent.reason)
        return _json({"head": campaign.head})


@for_gm.post("/resolve", responses=gives(Recap))
def resolve(visit: Anyone, sent: bodies.Resolution, _: Queued) -> Response:
    """Runs the turn, and tells what happened."""
    with visit.writing() as campaign:
        return _json(campaign.resolve(**dict(sent)))


@for_gm.post("/rule", responses=gives(Recap))
def rule(visit: Anyone, sent: bodies.Ruling, _: Queued) -> Response:
    """Makes rulings, together and at once, perhaps in answer to a question."""
    with visit.writing() as campaign:
        return _json(campaign.rule(**dict(sent)))


@for_gm.post("/note", responses=gives(shaped("Noted", audience=str)))
def note(visit: Anyone, sent: bodies.NewNote, _: Queued) -> Response:
    """Adds a piece of story, and returns its `audience`."""
    with visit.writing() as campaign:
        return _json({"audience": campaign.note(**dict(sent))})


@for_gm.post("/roll", responses=gives(shaped("Rolled", **get_type_hints(ev.Roll))))
def roll(visit: Anyone, sent: bodies.FreeRoll, _: Queued) -> Response:
    """Makes a free roll, on the record."""
    with visit.writing() as campaign:
        return _json(asdict(campaign.roll(**dict(sent))))


@for_gm.get("/undo", responses=gives(Undoable))
def undoable(visit: Anyone) -> Response:
    """`what` an undo would take back, and its `entry`."""
    return _json(visit.campaign.undoable())


@for_gm.post("/undo", responses=gives(Undoable))
def undo(visit: Anyone, sent: bodies.Undo, _: Queued) -> Response:
    """Takes back the GM's last command."""
    with visit.writing() as campaign:
        return _json(campaign.undo(**dict(sent)))


@for_gm.post("/sql", responses=gives(shaped("Rows", columns=list[str], rows=list[dict[str, Any]], truncated=bool)))
def sql(visit: Anyone, query: Annotated[str, Body(embed=True)]) -> Response:
    """The `columns` and `rows` of one SELECT, and whether they were `truncated`."""
    answer = asked(visit, query)
    return _json({"columns": answer.columns, "rows": list(answer), "truncated": answer.truncated})


@for_gm.get("/branches", responses=gives(list[BranchInfo]))
def branches(visit: Anyone) -> Response:
    """The branches, and which is canon."""
    return _json(visit.campaign.branches())


@for_gm.post("/whatif", responses=gives(Comparison))
def whatif(visit: Anyone, sent: bodies.WhatIf) -> Response:
    """Changes a turn on a new branch, replays to the present, and returns what differs."""
    return _json(visit.apart(partial(Campaign.whatif, **dict(sent))))


@for_gm.get("/diff", responses=gives(Comparison))
def diff(visit: Anyone, a: str, b: str, turn: Turn = None) -> Response:
    """How branch `b` differs from branch `a`."""
    return _json(visit.apart(partial(Campaign.diff, a=a, b=b, turn=turn, viewer=visit.viewer())))


@for_gm.post("/promote", responses=gives(Promoted))
def promote(visit: Anyone, sent: bodies.Promotion, _: Queued) -> Response:
    """Makes a branch canon, in public."""
    with visit.writing() as campaign:
        return _json(campaign.promote(**dict(sent)))

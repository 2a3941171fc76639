"""The state of the game, and the record behind it."""

from typing import Annotated, Any

from fastapi import Body
from msgspec.structs import replace
from starlette.responses import Response

from turnledger.commands.web.api.routing import TurnQuery, for_gm, for_members, json_response
from turnledger.commands.web.api.schemas import ad_hoc_struct, responses_of
from turnledger.commands.web.context import Context
from turnledger.commands.web.long_work import run_query
from turnledger.projections.described import EventDescription
from turnledger.projections.entities import EntityListing
from turnledger.projections.letters import Letter
from turnledger.projections.rulebook import Rulebook
from turnledger.projections.status import Status
from turnledger.projections.why import Why

_ROWS = responses_of(ad_hoc_struct("Rows", columns=list[str], rows=list[dict[str, Any]], truncated=bool))


@for_members.get("/letters", responses=responses_of(list[Letter]))
def letters(ctx: Context, correspondent: str | None = None, since: TurnQuery = None) -> Response:
    """The letters that you have sent or received, oldest first."""
    return json_response(ctx.campaign.letters(ctx.viewer(), correspondent, since or 0))


@for_members.get("/status", responses=responses_of(Status))
def status(ctx: Context) -> Response:
    """The open turn and who is late, as `turnledger status --json` prints it."""
    found = ctx.campaign.status(ctx.viewer())
    return json_response(found if ctx.is_gm else replace(found, branch="canon"))


@for_members.get("/show", responses=responses_of(EntityListing))
def show(ctx: Context, entity: str | None = None, turn: TurnQuery = None) -> Response:
    """Every entity, those of one kind, or one, as `turnledger show --json` prints them."""
    found = ctx.campaign.show(entity, turn, ctx.viewer())
    return json_response(found if ctx.is_gm else replace(found, branch="canon"))


@for_members.get("/why", responses=responses_of(Why))
def why(ctx: Context, entity: str, field: str, turn: TurnQuery = None) -> Response:
    """The recent changes behind a value, as `turnledger why --json` prints them."""
    return json_response(ctx.campaign.why(entity, field, turn, ctx.viewer()))


@for_members.get("/log", responses=responses_of(list[EventDescription]))
def log(ctx: Context, turn: TurnQuery = None, type: str | None = None) -> Response:
    """A turn's events, as `turnledger log --json` prints them."""
    return json_response(ctx.campaign.log(turn, type=type, viewer=ctx.viewer()))


@for_members.get("/rules", responses=responses_of(Rulebook))
def rules(ctx: Context) -> Response:
    """The orders, options and tables of this campaign."""
    return json_response(ctx.campaign.rulebook(ctx.viewer()))


@for_gm.post("/sql", responses=_ROWS)
def sql(ctx: Context, query: Annotated[str, Body(embed=True)]) -> Response:
    """The `columns` and `rows` of one SELECT, and whether they were `truncated`."""
    answer = run_query(ctx, query)
    return json_response({"columns": answer.columns, "rows": list(answer), "truncated": answer.truncated})

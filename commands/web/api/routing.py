"""The routers of the API, one for each kind of token, and what all its routes share."""

from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Depends, Query
from fastapi.security import HTTPBearer
from starlette.responses import Response

from turnledger.commands.web.api import bodies
from turnledger.commands.web.api.schemas import ad_hoc_struct, responses_of
from turnledger.commands.web.context import Context
from turnledger.commands.web.errors import Denied

_encode = msgspec.json.Encoder(decimal_format="number").encode
TurnQuery = Annotated[int | None, Query(ge=0, le=10**9, description="0 is the setup.")]
TEXT = responses_of(ad_hoc_struct("Text", text=str))


async def _caller(
    ctx: Context,
    _: Annotated[object, Depends(HTTPBearer(auto_error=False))],
    viewer: Annotated[str | None, Query(alias="as", description="An actor, `public` or `gm`.")] = None,
    branch: Annotated[str | None, Query(description="For the GM only.")] = None,
) -> None:
    if ctx.by_cookie and ctx.request.method != "GET":
        raise Denied(401, "Send the token in an `Authorization: Bearer` header.")


def _router(tag: str) -> APIRouter:
    refused: dict[int | str, dict[str, Any]] = {"4XX": {"model": bodies.Refused}}
    return APIRouter(prefix="/api", tags=[tag], dependencies=[Depends(_caller)], responses=refused)


for_anyone, for_members, for_gm = _router("Any link"), _router("Players and the GM"), _router("The GM")


def json_response(data: object) -> Response:
    return Response(_encode(data), media_type="application/json")

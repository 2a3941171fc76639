"""The first page, which is another for each kind of link, and what every page loads."""

from fastapi import APIRouter, HTTPException
from starlette.responses import RedirectResponse, Response

from turnledger.commands.web.pages.founding import founding_page
from turnledger.commands.web.pages.story import report
from turnledger.commands.web.pages.turn import turn_page
from turnledger.commands.web.pages.world import realm_page
from turnledger.commands.web.rendering import assets
from turnledger.commands.web.visit import Anyone, Posted

router = APIRouter(include_in_schema=False)


@router.get("/")
def home(visit: Anyone) -> Response:
    if visit.canon is None:
        return founding_page(visit)
    return (turn_page if visit.is_gm else report if visit.is_public else realm_page)(visit)


@router.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in assets():
        raise HTTPException(404)
    media_type = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(assets()[name], media_type=media_type, headers={"Cache-Control": "private, max-age=31536000"})


@router.post("/sign-out")
def sign_out(visit: Posted) -> Response:
    response = RedirectResponse(visit.url("/", branch=None), 303)
    response.delete_cookie(visit.host.cookie, visit.host.settings.base or "/")
    return response

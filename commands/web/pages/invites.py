"""Making and revoking sign-in links."""

from collections.abc import Sequence

from fastapi import APIRouter
from starlette.responses import Response

from turnledger.commands.access import Access, link_url
from turnledger.commands.web.rendering import answered, page, said
from turnledger.commands.web.visit import Anyone, Posted, Queued, Visit
from turnledger.projections.document import Document

router = APIRouter(include_in_schema=False)


def _access(visit: Visit) -> Access:
    return Access(visit.campaign.on(None))


def _page(visit: Visit, made: Sequence[tuple[str, str]] = ()) -> Response:
    access = _access(visit)
    history = access.campaign.history()
    links = [(link, access.holds(link, history)) for link in access.links()]
    return page(visit, "invites", "/invites", links=links, made=made, uninvited=access.uninvited())


@router.get("/invites")
def invites(visit: Anyone) -> Response:
    return _page(visit)


@router.post("/invites")
def invite(visit: Posted, _: Queued) -> Response:
    access = _access(visit)
    made: list[tuple[str, str]] = []

    def act() -> Document:
        with visit.writing():
            viewers = [access.campaign.history().viewer(visit.text("who"))] if visit.text("who") else access.uninvited()
            tokens = access.invite(*viewers)
        made.extend((viewer, link_url(visit.address, token)) for viewer, token in zip(viewers, tokens, strict=True))
        return said("Copy each link now: it is not shown again." if made else "Every player has a link already.")

    return answered(visit, lambda visit: _page(visit, made), act)


@router.post("/invites/revoke")
def revoke(visit: Posted, _: Queued) -> Response:
    def act() -> Document:
        _access(visit).revoke_link(visit.text("link"))
        return said("That link no longer works, and whoever used it is signed out.")

    return answered(visit, _page, act)

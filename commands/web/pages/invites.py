"""Making and revoking sign-in links."""

from collections.abc import Sequence

from fastapi import APIRouter
from starlette.responses import Response

from turnledger.commands.access import Access
from turnledger.commands.web.context import Context, FormContext, RequestContext, WriteSlot
from turnledger.commands.web.rendering import handle_form, message, render_page
from turnledger.projections.document import Document

router = APIRouter(include_in_schema=False)


def _access(ctx: RequestContext) -> Access:
    return Access(ctx.campaign.on(None))


def _page(ctx: RequestContext, made: Sequence[tuple[str, str]] = ()) -> Response:
    access = _access(ctx)
    return render_page(ctx, "invites", "/invites", links=access.working(), made=made, uninvited=access.uninvited())


@router.get("/invites")
def invites(ctx: Context) -> Response:
    return _page(ctx)


@router.post("/invites")
def invite(ctx: FormContext, _: WriteSlot) -> Response:
    made: list[tuple[str, str]] = []

    def act() -> Document:
        with ctx.writing() as campaign:
            invited = campaign.invite(ctx.text("who") or None, ctx.address, ctx.text("name").strip())
        made.extend((each.viewer, each.url) for each in invited)
        return message("Copy each link now: it is not shown again." if made else "Every player has a link already.")

    return handle_form(ctx, lambda ctx: _page(ctx, made), act)


@router.post("/invites/revoke")
def revoke(ctx: FormContext, _: WriteSlot) -> Response:
    def act() -> Document:
        _access(ctx).revoke_link(ctx.text("link"))
        return message("That link no longer works, and whoever used it is signed out.")

    return handle_form(ctx, _page, act)

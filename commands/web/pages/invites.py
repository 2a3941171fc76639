"""Making and revoking sign-in links."""

from collections.abc import Sequence

from starlette.responses import Response

from turnledger.commands import Campaign
from turnledger.commands.access import Access
from turnledger.commands.web.context import Context, FormContext, RequestContext, WriteSlot
from turnledger.commands.web.pages.routing import for_gm
from turnledger.commands.web.rendering import handle_form, handle_write, message, render_page
from turnledger.projections.document import Document


def _access(ctx: RequestContext) -> Access:
    return Access(ctx.campaign.on(None))


def _page(ctx: RequestContext, made: Sequence[tuple[str, str]] = ()) -> Response:
    access = _access(ctx)
    return render_page(ctx, "invites", "/invites", links=access.working(), made=made, uninvited=access.uninvited())


@for_gm.get("/invites")
def invites(ctx: Context) -> Response:
    return _page(ctx)


@for_gm.post("/invites")
def invite(ctx: FormContext, _: WriteSlot) -> Response:
    made: list[tuple[str, str]] = []

    def write(campaign: Campaign) -> Document:
        invited = campaign.invite(ctx.text("who") or None, ctx.address, ctx.text("name").strip())
        made.extend((each.viewer, each.url) for each in invited)
        return message("Copy each link now: it is not shown again." if made else "Every player has a link already.")

    return handle_write(ctx, lambda ctx: _page(ctx, made), write)


@for_gm.post("/invites/revoke")
def revoke(ctx: FormContext, _: WriteSlot) -> Response:
    def act() -> Document:
        _access(ctx).revoke_link(ctx.text("link"))
        return message("That link no longer works, and whoever used it is signed out.")

    return handle_form(ctx, _page, act)

"""The chronicle, to read a chapter at a time or to download whole."""

from starlette.responses import Response

from turnledger.commands.web.context import Context
from turnledger.commands.web.long_work import whole_chronicle
from turnledger.commands.web.pages.routing import for_anyone
from turnledger.commands.web.rendering import download, render_page
from turnledger.domain.audience import PUBLIC
from turnledger.projections.formats import FORMATS


@for_anyone.get("/chronicle")
def chronicle(ctx: Context) -> Response:
    viewer = ctx.viewer(PUBLIC)
    page = ctx.campaign.chronicle_page(ctx.number("turn"), viewer, ctx.text("reign") or None)
    reigns = [("", "Everyone's"), *page.actors.items()]
    return render_page(
        ctx, "chronicle", viewer=viewer, document=page.document, reigns=reigns, earlier=page.earlier, later=page.later
    )


@for_anyone.get("/chronicle/download")
def chronicle_download(ctx: Context) -> Response:
    format = ctx.text("format") or "html"
    text = whole_chronicle(ctx, format, ctx.text("reign"))
    name = ctx.file_name(f"chronicle{FORMATS[format].ending}", ctx.viewer(PUBLIC))
    return download(text, name, "text/plain")

"""A turn's report. The GM gets the public one, unless they choose another audience."""

from fastapi import APIRouter
from starlette.responses import Response

from turnledger.commands.web.context import Context, RequestContext
from turnledger.commands.web.pages.dice import roll_links
from turnledger.commands.web.rendering import CellLinks, render_page
from turnledger.domain.audience import PUBLIC
from turnledger.projections.formats import FORMATS, write_parts
from turnledger.projections.report.brief import brief_document
from turnledger.projections.report.layout import report_document

router = APIRouter(include_in_schema=False)
_LABELS = {
    "text": "Plain text",
    "md": "Markdown",
    "html": "HTML",
    "bbcode": "XenForo",
    "phpbb": "phpBB",
    "smf": "SMF",
    "wiki": "MediaWiki",
}
FORMAT_NAMES = [(name, _LABELS.get(name, name.capitalize())) for name in FORMATS]


def _why_links(ctx: RequestContext, viewer: str, turn: int) -> CellLinks:
    """Leads from each figure in a table to its account. The public link has no such page."""
    subjects_of, turn = ctx.campaign.report_subjects(turn, viewer), turn if turn > ctx.history.setup_turn else 0
    return lambda table: {
        place: ctx.url("/why" if field else "/world", entity=entity, field=field, turn=turn, as_=viewer)
        for place, (entity, field) in subjects_of(table).items()
    }


@router.get("/report")
def report(ctx: Context) -> Response:
    campaign, turn, format = ctx.campaign, ctx.number("turn"), ctx.text("format")
    viewer = ctx.viewer(PUBLIC)
    context = {"turn": turn, "viewer": viewer, "formats": FORMAT_NAMES}
    brief = bool(ctx.text("brief"))
    if format:
        parts = write_parts(campaign.report_document(turn, viewer, pictures=format == "html", brief=brief), format)
        return render_page(ctx, "report", "/report", **context, parts=parts)
    found = campaign.report(turn, viewer)
    rolls = (roll.id for section in (found.told, found.since) if section for roll in section.rolls)
    cells = None if ctx.is_public else _why_links(ctx, viewer, found.turn)
    links = roll_links(ctx, rolls, viewer)
    return render_page(
        ctx,
        "report",
        "/report",
        **context,
        parts=[],
        document=(brief_document if brief else report_document)(found),
        links=links,
        cells=cells,
    )

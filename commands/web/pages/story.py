"""Reports, the map, charts and the chronicle. For the GM too they are the public's, unless asked otherwise."""

from functools import partial

from fastapi import APIRouter
from markupsafe import Markup
from starlette.responses import Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web.jobs import Crowded
from turnledger.commands.web.pages.dice import roll_links
from turnledger.commands.web.rendering import download, page
from turnledger.commands.web.visit import Anyone, Visit
from turnledger.domain.audience import PUBLIC
from turnledger.projections.formats import FORMATS, write, write_parts
from turnledger.projections.pictures import to_png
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
CHAPTER = 12
"""How many turns of the chronicle make a page."""


def map_if_any(campaign: Campaign, turn: int | None, viewer: str) -> Markup:
    return Markup(campaign.map_svg(turn, viewer) if campaign.rules.picture else "")


@router.get("/report")
def report(visit: Anyone) -> Response:
    campaign, turn, format = visit.campaign, visit.number("turn"), visit.text("format")
    viewer = visit.viewer(PUBLIC)
    context = {"turn": turn, "viewer": viewer, "formats": FORMAT_NAMES}
    if format:
        parts = write_parts(campaign.report_document(turn, viewer, pictures=format == "html"), format)
        return page(visit, "report", "/report", **context, parts=parts)
    found = campaign.report(turn, viewer)
    rolls = (roll.id for stretch in (found.told, found.since) if stretch for roll in stretch.rolls)
    links = roll_links(visit, rolls, viewer)
    return page(visit, "report", "/report", **context, parts=[], document=report_document(found), links=links)


@router.get("/map")
def map_page(visit: Anyone) -> Response:
    turn, viewer = visit.number("turn"), visit.viewer(PUBLIC)
    return page(visit, "map", turn=turn, viewer=viewer, map=map_if_any(visit.campaign, turn, viewer))


def _png(campaign: Campaign, turn: int | None, viewer: str) -> bytes:
    return to_png(campaign.map_svg(turn, viewer))


@router.get("/map.png")
def map_png(visit: Anyone) -> Response:
    picture = visit.apart(partial(_png, turn=visit.number("turn"), viewer=visit.viewer(PUBLIC)))
    return download(picture, "map.png", "image/png")


@router.get("/chart")
def chart(visit: Anyone) -> Response:
    viewer, svg = visit.viewer(PUBLIC), ""
    fields = [field.strip() for field in visit.text("fields").split(",") if field.strip()]
    try:
        svg = visit.apart(partial(Campaign.chart_svg, fields=fields, viewer=viewer))
    except Crowded:
        raise
    except Refusal as refusal:
        visit.refusal = refusal
    return page(visit, "chart", "/map", viewer=viewer, chart=Markup(svg))


@router.get("/chronicle")
def chronicle(visit: Anyone) -> Response:
    viewer, history = visit.viewer(PUBLIC), visit.campaign.history()
    last = history.turn(visit.number("turn"))
    first = max(last - CHAPTER + 1, history.setup_turn + 1)
    whole = first == history.setup_turn + 1
    document = visit.campaign.chronicle_document(
        None if whole else first, None if last == history.resolved else last, viewer, pictures=True, routine=False
    )
    return page(
        visit,
        "chronicle",
        viewer=viewer,
        document=document,
        earlier=None if whole else first - 1,
        later=min(last + CHAPTER, history.resolved) if last < history.resolved else None,
    )


def _written(campaign: Campaign, viewer: str, format: str) -> str:
    return write(campaign.chronicle_document(viewer=viewer, pictures=format == "html"), format)


def whole_chronicle(visit: Visit, format: str) -> str:
    if format not in FORMATS:
        raise Refusal("There is no such format.", f"The formats are {', '.join(FORMATS)}.")
    return visit.apart(partial(_written, viewer=visit.viewer(PUBLIC), format=format))


@router.get("/chronicle/download")
def chronicle_download(visit: Anyone) -> Response:
    format = visit.text("format") or "html"
    return download(whole_chronicle(visit, format), f"chronicle{FORMATS[format].ending}", "text/plain")

"""A turn's report. The GM gets the public one, unless they choose another audience."""

from typing import Any

from starlette.responses import Response

from turnledger.commands.web.context import Context, RequestContext
from turnledger.commands.web.links import Links, roll_links, sentence_links
from turnledger.commands.web.pages.routing import for_anyone
from turnledger.commands.web.rendering import render_page
from turnledger.domain.audience import PUBLIC
from turnledger.domain.ids import field_name
from turnledger.projections.document import Table
from turnledger.projections.formats import FORMATS, write_parts
from turnledger.projections.report.brief import brief_document
from turnledger.projections.report.layout import report_document
from turnledger.projections.report.model import Report
from turnledger.projections.report.wording import heading
from turnledger.projections.why.sentence import sentence_document, sentences_in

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


def _links(ctx: RequestContext, found: Report, brief: bool) -> Links:
    """Leads from each number of a report to its cause."""
    viewer, turn = found.viewer, 0 if found.stage == "opening" and not found.since else (found.since or found.told).turn

    def value_url(entity: str, field: str = "") -> str:
        return ctx.url("/why" if field else "/world", entity=entity, field=field, turn=turn, as_=viewer)

    sentences = sentence_links(ctx, sentences_in(found), viewer)
    # Warnings are worked out from an actor's figures as they stand.
    for warning, actor in zip(found.warnings, found.warned, strict=True):
        sentences[warning] = ctx.url("/world", entity=actor, as_=viewer)
    sentences |= dict.fromkeys(found.due, ctx.url("/diplomacy", as_=viewer))
    for each in found.figures:
        if isinstance(each.after, str):  # A long one is a line of its own, and not in the table.
            sentences[f"{heading(each.field)}: {each.after}"] = value_url(viewer, field_name(each.field))
    rolls = (roll.id for section in (found.told, found.since) if section for roll in section.rolls)
    subjects_of = ctx.campaign.report_subjects(turn, viewer)
    return Links(
        rolls=roll_links(ctx, rolls, viewer),
        cells=lambda table, title: {place: value_url(*each) for place, each in subjects_of(table, title).items()},
        sentences=sentences,
        is_brief=brief,
    )


@for_anyone.get("/report")
def report(ctx: Context) -> Response:
    campaign, turn, format = ctx.campaign, ctx.number("turn"), ctx.text("format")
    viewer, brief = ctx.viewer(PUBLIC), bool(ctx.text("brief"))
    shown: dict[str, Any] = {"turn": turn, "viewer": viewer, "formats": FORMAT_NAMES, "parts": []}
    if format:
        document = campaign.report_document(turn, viewer, pictures=format == "html", brief=brief)
        shown["parts"] = write_parts(document, format)
    else:
        found = campaign.report(turn, viewer)
        shown |= {"document": (brief_document if brief else report_document)(found), "links": _links(ctx, found, brief)}
    return render_page(ctx, "report", "/report", **shown)


@for_anyone.get("/cause")
def cause(ctx: Context) -> Response:
    viewer, turn = ctx.viewer(PUBLIC), ctx.number("turn") or 0
    outcomes = ctx.campaign.explain_sentence(turn, ctx.texts("of"), viewer)
    rolls = (cause.id for each in outcomes for cause in each.causes if cause.type == "roll" and cause.id)
    tables = iter(each for each in outcomes if each.effects)

    def cells(table: Table, title: str) -> dict[tuple[int, int], str]:
        """The tables come in the order of their outcomes, and the last column has the new values."""
        outcome = next(tables)
        return {
            (row, 3): ctx.url("/why", entity=effect.entity, field=effect.field, turn=outcome.turn, as_=viewer)
            for row, effect in enumerate(outcome.effects)
            if effect.field
        }

    links = Links(rolls=roll_links(ctx, rolls, viewer), cells=cells)
    document = sentence_document(outcomes)
    actors = dict.fromkeys(each.actor for each in outcomes if each.actor)
    return render_page(ctx, "cause", "/report", document=document, links=links, viewer=viewer, turn=turn, actors=actors)

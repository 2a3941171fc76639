"""`report`: one turn as an audience knows it."""

from collections.abc import Iterator, Mapping

from turnledger import commands
from turnledger.commands.session import ProgressCallback, Session
from turnledger.domain.audience import PUBLIC, RESERVED
from turnledger.domain.engine.view import View
from turnledger.projections.document import Document
from turnledger.projections.report.brief import brief_document
from turnledger.projections.report.builder import ReportBuilder
from turnledger.projections.report.layout import report_document as lay_out_report
from turnledger.projections.report.model import Report
from turnledger.projections.templates import checked_templates

Templates = Mapping[str, str] | None
"""The GM's own sentences, by kind of outcome."""


def report(campaign: Session, turn: int | None = None, viewer: str = PUBLIC, templates: Templates = None) -> Report:
    """One turn as an audience knows it. By default the last one resolved, with all that has happened since."""
    builder = _builder(campaign, turn, templates)
    return builder.report(builder.history.viewer(viewer))


def report_document(
    campaign: Session,
    turn: int | None = None,
    viewer: str = PUBLIC,
    templates: Templates = None,
    pictures: bool = False,
    brief: bool = False,
) -> Document:
    """The report as a document. `pictures` adds the map, which only HTML shows. `brief` fits one chat message."""
    builder = _builder(campaign, turn, templates)
    return _document(builder, builder.report(builder.history.viewer(viewer)), pictures, brief)


def reports(
    campaign: Session,
    turn: int | None = None,
    templates: Templates = None,
    pictures: bool = False,
    progress: ProgressCallback | None = None,
    brief: bool = False,
) -> Iterator[tuple[Report, Document]]:
    """The public report and then each actor's, all from one reading of the ledger."""
    builder = _builder(campaign, turn, templates)
    readers = builder.readers()
    for done, viewer in enumerate(readers, start=1):
        report = builder.report(viewer)
        yield report, _document(builder, report, pictures, brief)
        if progress:
            progress(done, len(readers))


def _builder(campaign: Session, turn: int | None, templates: Templates) -> ReportBuilder:
    return ReportBuilder(campaign.history(), turn, templates and checked_templates(templates, campaign.rules))


def _document(builder: ReportBuilder, report: Report, pictures: bool, brief: bool) -> Document:
    if brief:
        return brief_document(report)
    if pictures and builder.history.rules.picture and (report.viewer in RESERVED or not builder.large):
        view = View(builder.world, report.viewer)
        return lay_out_report(report, commands.map.draw_map(builder.history, view, report.turn))
    return lay_out_report(report)

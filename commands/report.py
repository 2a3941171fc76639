"""`report`: one turn as an audience knows it."""

from collections.abc import Iterator, Mapping

from turnledger import commands
from turnledger.commands.session import Progress, Session
from turnledger.domain.audience import PUBLIC, RESERVED
from turnledger.domain.engine.view import View
from turnledger.projections.document import Document
from turnledger.projections.report.layout import report_document as lay_out_report
from turnledger.projections.report.model import Report
from turnledger.projections.report.press import Press
from turnledger.projections.templates import checked_templates

Templates = Mapping[str, str] | None
"""The GM's own sentences, by kind of outcome."""


def report(campaign: Session, turn: int | None = None, viewer: str = PUBLIC, templates: Templates = None) -> Report:
    """One turn as an audience knows it. By default the last one resolved, with all that has happened since."""
    press = _press(campaign, turn, templates)
    return press.report(press.history.viewer(viewer))


def report_document(
    campaign: Session,
    turn: int | None = None,
    viewer: str = PUBLIC,
    templates: Templates = None,
    pictures: bool = False,
) -> Document:
    """`pictures` adds the map, which only HTML shows."""
    press = _press(campaign, turn, templates)
    return _document(press, press.report(press.history.viewer(viewer)), pictures)


def reports(
    campaign: Session,
    turn: int | None = None,
    templates: Templates = None,
    pictures: bool = False,
    progress: Progress | None = None,
) -> Iterator[tuple[Report, Document]]:
    """The public report and then each actor's, all from one reading of the ledger."""
    press = _press(campaign, turn, templates)
    readers = press.readers()
    for done, viewer in enumerate(readers, start=1):
        report = press.report(viewer)
        yield report, _document(press, report, pictures)
        if progress:
            progress(done, len(readers))


def _press(campaign: Session, turn: int | None, templates: Templates) -> Press:
    return Press(campaign.history(), turn, templates and checked_templates(templates, campaign.rules))


def _document(press: Press, report: Report, pictures: bool) -> Document:
    if pictures and press.history.rules.picture and (report.viewer in RESERVED or not press.large):
        view = View(press.world, report.viewer)
        return lay_out_report(report, commands.map.draw_map(press.history, view, report.turn))
    return lay_out_report(report)

"""Reports, the chronicle and pictures. Each is public unless asked for in another's eyes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from turnledger.commands.session import Location, Progress, Session
from turnledger.domain.audience import PUBLIC, RESERVED

if TYPE_CHECKING:
    from turnledger.projections.chronicle.reading import Chronicle
    from turnledger.projections.document import Document
    from turnledger.projections.report.model import Report
    from turnledger.projections.report.press import Press
    from turnledger.projections.series import Chart

Templates = Mapping[str, str] | None
"""The GM's own sentences, by kind of outcome."""


class Publishing(Session):
    def report(self, turn: int | None = None, viewer: str = PUBLIC, templates: Templates = None) -> "Report":
        """One turn as an audience knows it. By default the last one resolved, with all that has happened since."""
        press = self._press(turn, templates)
        return press.report(press.history.viewer(viewer))

    def report_document(
        self, turn: int | None = None, viewer: str = PUBLIC, templates: Templates = None, pictures: bool = False
    ) -> "Document":
        """`pictures` adds the map, which only HTML shows."""
        press = self._press(turn, templates)
        return _document(press, press.report(press.history.viewer(viewer)), pictures)

    def reports(
        self,
        turn: int | None = None,
        templates: Templates = None,
        pictures: bool = False,
        progress: Progress | None = None,
    ) -> "Iterator[tuple[Report, Document]]":
        """The public report and then each actor's, all from one reading of the ledger."""
        press = self._press(turn, templates)
        readers = press.readers()
        for done, viewer in enumerate(readers, start=1):
            report = press.report(viewer)
            yield report, _document(press, report, pictures)
            if progress:
                progress(done, len(readers))

    def _press(self, turn: int | None, templates: Templates) -> "Press":
        from turnledger.projections.report.press import Press

        return Press(self.history(), turn, self._checked(templates))

    def chronicle(
        self,
        first: int | None = None,
        last: int | None = None,
        viewer: str = PUBLIC,
        templates: Templates = None,
        pictures: bool = False,
        progress: Progress | None = None,
    ) -> "Chronicle":
        """The story of some turns, as a scene for each; by default, of all. `pictures` adds maps and rolls."""
        from turnledger.projections.chronicle.reading import Reading, turns_of

        history = self.history()
        turns = turns_of(history, first, last)
        return Reading(history, turns, history.viewer(viewer), self._checked(templates), pictures).chronicle(progress)

    def chronicle_document(
        self,
        first: int | None = None,
        last: int | None = None,
        viewer: str = PUBLIC,
        templates: Templates = None,
        pictures: bool = False,
        routine: bool = True,
        progress: Progress | None = None,
    ) -> "Document":
        """`pictures` is for HTML: charts, maps and links to rolls."""
        from turnledger.projections.chronicle.layout import chronicle_document

        return chronicle_document(self.chronicle(first, last, viewer, templates, pictures, progress), pictures, routine)

    def default_templates(self) -> str:
        """Every sentence that reports and the chronicle use, as a TOML file to edit."""
        from turnledger.projections.templates import default_templates

        return default_templates(self.rules)

    def read_templates(self, path: Location) -> dict[str, str]:
        """The sentences in a TOML file of `kind = "sentence"` lines, checked."""
        from turnledger.commands.intake.files import name_of, read_text
        from turnledger.commands.intake.toml import read_toml
        from turnledger.projections.templates import checked_templates

        given, lines = read_toml(name_of(path), read_text(path))
        return checked_templates(given, self.rules, lambda kind: f"{name_of(path)}:{lines.get((kind,), 1)}")

    def _checked(self, templates: Templates) -> Templates:
        from turnledger.projections.templates import checked_templates

        return templates and checked_templates(templates, self.rules)

    def map_svg(self, turn: int | None = None, viewer: str = PUBLIC) -> str:
        """The rule set's picture of the world: now, or as a turn left it."""
        from turnledger.projections.atlas import Atlas

        history = self.history()
        return Atlas().draw(history.view_as(viewer, turn), history.turn(turn))

    def chart(self, fields: str | Sequence[str] = (), viewer: str = PUBLIC) -> "Chart":
        """Each `ENTITY.FIELD`, `KIND.FIELD` or `*.FIELD` by turn. With none, the first standing."""
        from turnledger.projections.series import series

        history = self.history()
        return series(history, [fields] if isinstance(fields, str) else fields, history.viewer(viewer))

    def chart_svg(self, fields: str | Sequence[str] = (), viewer: str = PUBLIC) -> str:
        from turnledger.projections.pictures import draw_chart

        chart = self.chart(fields, viewer)
        return draw_chart(chart.title, chart.lines)


def _document(press: "Press", report: "Report", pictures: bool) -> "Document":
    from turnledger.projections.report.layout import report_document

    if pictures and press.history.rules.picture and (report.viewer in RESERVED or not press.large):
        from turnledger.domain.engine.view import View
        from turnledger.projections.atlas import Atlas

        return report_document(report, Atlas().draw(View(press.world, report.viewer), report.turn))
    return report_document(report)

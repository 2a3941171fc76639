"""`chart`: numbers through the turns."""

from collections.abc import Sequence

from turnledger.commands.session import Session
from turnledger.domain.audience import PUBLIC
from turnledger.projections.figures import FigureGroup, figure_groups
from turnledger.projections.pictures import draw_chart
from turnledger.projections.series import Chart, series


def chart(campaign: Session, fields: str | Sequence[str] = (), viewer: str = PUBLIC) -> Chart:
    """Each `ENTITY.FIELD`, `KIND.FIELD` or `*.FIELD` by turn. With none, the first standing."""
    history = campaign.history()
    return series(history, [fields] if isinstance(fields, str) else fields, history.viewer(viewer))


def figures(campaign: Session, viewer: str = PUBLIC) -> list[FigureGroup]:
    """The numbers that a viewer can chart, by kind."""
    return figure_groups(campaign.history().view_as(viewer))


def chart_svg(campaign: Session, fields: str | Sequence[str] = (), viewer: str = PUBLIC) -> str:
    """The same chart, drawn."""
    data = chart(campaign, fields, viewer)
    return draw_chart(data.title, data.lines)

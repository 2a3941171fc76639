"""Maps, graphs and charts as SVG, and SVG as PNG.

The SVG has no ids, styles or scripts, so any number of pictures can share a page under a strict policy.
No text in it is smaller than 11 pixels.
"""

from collections.abc import Sequence

from turnledger.domain.display import HexMap, Picture
from turnledger.projections.pictures.chart import chart_figure, draw_chart
from turnledger.projections.pictures.graph import draw_graph
from turnledger.projections.pictures.hexmap import draw_hexes
from turnledger.projections.pictures.overlay import Overlay
from turnledger.projections.pictures.png import to_png

__all__ = ["chart_figure", "draw", "draw_chart", "to_png"]


def draw(picture: Picture, title: str, groups: Sequence[str] = (), overlay: Overlay | None = None) -> str:
    """The picture as SVG. Owners get their looks in the order of `groups`, so that several frames agree."""
    if isinstance(picture, HexMap):
        return draw_hexes(picture, title, groups, overlay)
    return draw_graph(picture, title, groups, overlay)

"""What a page adds to a map: a link on each place, the chosen place, and numbered pins for orders."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from itertools import pairwise

from msgspec import Struct

from turnledger.projections.pictures import svg

_PIN = "#8c2f21"
_PINS_IN_A_ROW = 3


class Overlay(Struct):
    """Places are entity ids. `routes` has, by each order's number, the places that it names from first to last."""

    link_to: Callable[[str], str]
    name_of: Callable[[str], str]
    routes: Mapping[int, Sequence[str]] = {}
    chosen: str = ""
    centre: str = ""
    """The place that a viewer should open on."""

    def draw(self, centres: Mapping[str, svg.Point], outline: str, corner: svg.Point) -> str:
        """`outline` is the shape of a place, and `corner` its top right from its centre, where its pins go."""
        links = (
            f'<a href="{escape(self.link_to(place))}" data-place="{escape(place)}" tabindex="-1"'
            f"{' data-centre' * (place == self.centre)}>{svg.tooltip(self.name_of(place))}"
            f'<path d="M{svg.pair(*centre)}{outline}"/></a>'
            for place, centre in centres.items()
        )
        chosen = [centres[self.chosen]] if self.chosen in centres else []
        marks = svg.stamp(outline, chosen, f'fill="none" stroke="{svg.INK}" stroke-width="4"')
        marks += self._arrows(centres, corner) + self._pins(centres, corner)
        return svg.group(links, 'fill="transparent"') + f'<g class="marks" pointer-events="none">{marks}</g>'

    def _arrows(self, centres: Mapping[str, svg.Point], corner: svg.Point) -> str:
        arrows = []
        for route in self.routes.values():
            for start, end in pairwise(complex(*centres[place]) for place in route):
                way = (end - start) / abs(end - start)
                inset = way / max(abs(way.real / corner[0]), abs(way.imag / corner[1]))
                tip = end - inset
                points = (start + inset, tip, tip - way * (10 + 6j), tip, tip - way * (10 - 6j))
                arrows.append("M" + " ".join(svg.pair(point.real, point.imag) for point in points))
        return "".join(
            svg.path(arrows, f'fill="none" stroke="{colour}" stroke-width="{width}"')
            for colour, width in ((svg.PAPER, 7), (_PIN, 3.5))
        )

    def _pins(self, centres: Mapping[str, svg.Point], offset: svg.Point) -> str:
        numbers: dict[str, list[str]] = {}
        for number, route in self.routes.items():
            for place in route:
                numbers.setdefault(place, []).append(str(number))
        pins = [
            ((centres[place][0] + offset[0] - 20 * at, centres[place][1] + offset[1]), label)
            for place, own in numbers.items()
            for at, label in enumerate(reversed([*own[: _PINS_IN_A_ROW - 1], "+"] if own[_PINS_IN_A_ROW:] else own))
        ]
        discs = svg.stamp(
            "m-11 0a11 11 0 1 0 22 0a11 11 0 1 0-22 0",
            (spot for spot, _ in pins),
            f'fill="{_PIN}" stroke="#fff" stroke-width="2"',
        )
        labels = (svg.text(x, y + 4.5, label) for (x, y), label in pins)
        return discs + svg.group(labels, 'fill="#fff" font-weight="700" text-anchor="middle"')

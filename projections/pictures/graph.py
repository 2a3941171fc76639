"""Boxes and the lines between them. Boxes have one size, so that no name or owner moves them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from turnledger.domain.display import Graph, Node
from turnledger.domain.errors import Refusal
from turnledger.projections.pictures import layout, svg
from turnledger.projections.pictures.looks import OwnerStyle, keys, looks
from turnledger.projections.pictures.overlay import Overlay

_WIDE, _HIGH = 128, 52
_FLAT, _TALL = _WIDE - 12, _HIGH - 12
_BOX = f"m{-_FLAT // 2} {-_HIGH // 2}h{_FLAT}q6 0 6 6v{_TALL}q0 6-6 6h-{_FLAT}q-6 0-6-6v-{_TALL}q0-6 6-6z"
_LINE = "#857b6c"
_BENDS = (0, 36, -36, 72, -72, 120, -120, 180, -180, 260, -260, 360, -360)
_SAMPLES = 16
_SPOTS = (0.5, 0.42, 0.58, 0.34, 0.66)
_BOWED_SPOTS = (0.3, 0.36, 0.24, 0.42, 0.18, 0.48, 0.54, 0.6, 0.66, 0.72, 0.78)
"""Where a label may go along its line, best first. One that has no room goes under the picture."""
_MOST_FOOTNOTES = 40
_PHONE_WIDTH = 320


class _LayoutSettings(NamedTuple):
    arrange: Callable[[int, layout.EdgeList], layout.Positions]
    across: int
    down: int


_STYLES = {
    "map": _LayoutSettings(layout.as_map, 144, 74),
    "tree": _LayoutSettings(layout.as_tree, 142, 94),
    "ring": _LayoutSettings(layout.as_ring, 164, 130),
}


class _Curve(NamedTuple):
    """A quadratic Bézier curve, with points as complex numbers."""

    start: complex
    control: complex
    end: complex

    def at(self, share: float) -> complex:
        return (1 - share) ** 2 * self.start + 2 * share * (1 - share) * self.control + share**2 * self.end

    def outside(self) -> "_Curve":
        """The curve from the edge of its first box to the edge of its last."""
        return _Curve(_rim(self.start, self.control, 0), self.control, _rim(self.end, self.control, 3))


def draw_graph(graph: Graph, title: str, groups: Sequence[str], overlay: Overlay | None) -> str:
    """The graph as SVG. An edge to a node that is not there is left out: the reader may not see that node."""
    if graph.layout not in _STYLES:
        raise Refusal(f'There is no layout "{graph.layout}".', f"The layouts are {', '.join(_STYLES)}.")
    if not graph.nodes:
        return svg.empty(title)
    style = _STYLES[graph.layout]
    nodes = sorted({node.id: node for node in graph.nodes}.values(), key=lambda node: node.id)
    labels = _merged(graph, {node.id: place for place, node in enumerate(nodes)})
    places = style.arrange(len(nodes), tuple(link for link in labels if link[0] != link[1]))
    centres = [
        complex(round(x * style.across), round(y * style.down)) for x, y in map(places.__getitem__, range(len(nodes)))
    ]
    owners = looks(groups, (node.group for node in nodes))
    boxes = _EdgeRouter(centres)
    extent = [centre + way * complex(_WIDE / 2 + 4, _HIGH / 2 + 10) for centre in centres for way in (1, -1)]
    lines: dict[str, list[_Curve]] = defaultdict(list)
    words: list[str] = []
    footnotes: list[svg.LegendEntry] = []
    space = _LabelSpace(centres if any(labels.values()) else [])
    for (start, end), label in labels.items():
        # Arrows in a ring all bow to their right, which parts an attack from its answer.
        bowed = graph.layout == "ring" or (end, start) in labels
        curve = boxes.route(centres[start], centres[end], bowed)
        look = owners.get(nodes[start].group or "") if graph.layout == "ring" else None
        lines[look.colour if look else _LINE].append(curve)
        extent += [curve.at(share) + way * (8 + 8j) for share in (0.3, 0.5, 0.7) for way in (1, -1)]
        label = svg.shorten(label, 200, 11)
        half = complex(svg.measure(label, 11) / 2 + 3, 7)
        spots = [curve.at(0.5) - 12j] if start == end else map(curve.at, _BOWED_SPOTS if bowed else _SPOTS)
        if label and (spot := space.take(spots, half)) is not None:
            extent += [spot + half, spot - half]
            words.append(svg.text(round(spot.real), round(spot.imag) + 4, label))
        elif label and len(footnotes) < _MOST_FOOTNOTES:
            footnotes.append(svg.LegendEntry("", f"{nodes[start].label} to {nodes[end].label}: {label}"))
    points = {node.id: (centre.real, centre.imag) for node, centre in zip(nodes, centres, strict=True)}
    body = [
        *(_shafts(curves, colour) for colour, curves in lines.items()),
        # In a tree the arrows arrive on top, so the badges keep to the bottom.
        _nodes(nodes, centres, owners, _HIGH / 2 + 2 if graph.layout == "tree" else -_HIGH / 2 - 1),
        *(_heads(curves, colour) for colour, curves in lines.items() if graph.layout != "map"),
        svg.group(words, f'font-size="11" text-anchor="middle" {svg.halo()}'),
        overlay.draw(points, _BOX, (_WIDE / 2 - 6, -_HIGH / 2 + 2)) if overlay else "",
    ]
    xs, ys = [point.real for point in extent], [point.imag for point in extent]
    size = max(xs) - min(xs), max(ys) - min(ys)
    return svg.frame(title, svg.moved(-min(xs), -min(ys), "".join(body)), size, [keys(owners), footnotes], _PHONE_WIDTH)


class _LabelSpace:
    """Keeps labels off the boxes and off each other, by marking the cells of a fine grid that each covers."""

    def __init__(self, boxes: list[complex]) -> None:
        self.taken = {cell for box in boxes for cell in self._cells(box, complex(_WIDE / 2, _HIGH / 2))}

    def take(self, spots: Iterable[complex], half_size: complex) -> complex | None:
        """The first spot where a label has room, if there is one."""
        for spot in spots:
            if self.taken.isdisjoint(cells := self._cells(spot, half_size)):
                self.taken.update(cells)
                return spot
        return None

    @staticmethod
    def _cells(centre: complex, half_size: complex) -> list[tuple[int, int]]:
        low, high = centre - half_size, centre + half_size
        columns, rows = (
            range(int(low.real // 8), int(high.real // 8) + 1),
            range(int(low.imag // 4), int(high.imag // 4) + 1),
        )
        return [*product(columns, rows)]


def _merged(graph: Graph, numbers: dict[str, int]) -> dict[tuple[int, int], str]:
    """One link for each pair of nodes, in a fixed order, with the labels of all the edges between them."""
    labels: dict[tuple[int, int], list[str]] = defaultdict(list)
    for edge in graph.edges:
        if edge.start in numbers and edge.end in numbers:
            start, end = numbers[edge.start], numbers[edge.end]
            link = (end, start) if graph.layout == "map" and end < start else (start, end)
            labels[link].append(edge.label)
    return {link: ", ".join(filter(None, dict.fromkeys(labels[link]))) for link in sorted(labels)}


class _EdgeRouter:
    """Routes each line around the boxes, since one that passed under a box would seem to end there."""

    def __init__(self, centres: list[complex]) -> None:
        self.near: dict[tuple[float, float], list[complex]] = defaultdict(list)
        for centre in centres:
            column, row = _square(centre)
            for dx in (-1, 0, 1):
                for dy in (-1, 0, 1):
                    self.near[column + dx, row + dy].append(centre)
        # Among thousands of boxes a long line finds no clear way, and the search would be most of the work.
        self.bends = _BENDS if len(centres) <= 300 else _BENDS[:1]

    def route(self, start: complex, end: complex, bowed: bool) -> _Curve:
        if start == end:
            corner = start + complex(_WIDE / 2, -_HIGH / 2)
            return _Curve(corner - 40, corner - complex(24, 52), corner - 8 - 2j)
        right = (end - start) / abs(end - start) * 1j
        hits = {}
        for bend in self.bends:
            curve = _Curve(start, (start + end) / 2 + right * (bend + 26 * bowed), end)
            hits[curve] = self._hits(curve) if len(self.bends) > 1 else 0
            if not hits[curve]:
                break
        return min(hits, key=hits.__getitem__).outside()

    def _hits(self, curve: _Curve) -> int:
        drawn = curve.outside()
        points = (drawn.at(step / _SAMPLES) for step in range(1, _SAMPLES))
        return sum(
            abs(point.real - centre.real) < _WIDE / 2 + 5 and abs(point.imag - centre.imag) < _HIGH / 2 + 5
            for point in points
            for centre in self.near.get(_square(point), ())
            if centre not in (curve.start, curve.end)
        )


def _square(point: complex) -> tuple[float, float]:
    return point.real // _WIDE, point.imag // _HIGH


def _rim(centre: complex, towards: complex, gap: float) -> complex:
    way = towards - centre
    return centre + way / max(abs(way.real) / (_WIDE / 2 + gap), abs(way.imag) / (_HIGH / 2 + gap), 1.05)


def _pair(point: complex) -> str:
    return svg.pair(round(point.real), round(point.imag))


def _shafts(curves: list[_Curve], colour: str) -> str:
    shafts = (f"M{_pair(start)}Q{_pair(control)} {_pair(end)}" for start, control, end in curves)
    return svg.path(shafts, f'fill="none" stroke="{colour}" stroke-width="1.6"')


def _heads(curves: list[_Curve], colour: str) -> str:
    def head(curve: _Curve) -> str:
        back = (curve.control - curve.end) / (abs(curve.control - curve.end) or 1)
        return f"M{' '.join(_pair(curve.end + back * corner) for corner in (0, 10 + 4j, 10 - 4j))}z"

    return svg.path(map(head, curves), f'fill="{colour}" stroke="{colour}" stroke-width="1.6"')


def _nodes(nodes: list[Node], centres: list[complex], owners: dict[str, OwnerStyle], badge_drop: float) -> str:
    places: dict[str, list[svg.Point]] = defaultdict(list)
    names, details = [], []
    for node, centre in zip(nodes, centres, strict=True):
        x, y = centre.real, centre.imag
        places[node.group or ""].append((x, y))
        name = svg.wrap(node.label, _WIDE - 8, 13, 2 if node.detail else 3)
        detail = svg.wrap(node.detail, _WIDE - 8, 11, 3 - len(name))
        top = y + 12 - 6.5 * len(name + detail)
        names += [svg.text(x, top + 13 * row, line) for row, line in enumerate(name)]
        details += [svg.text(x, top + 13 * row, line) for row, line in enumerate(detail, len(name))]
    drawn = [
        svg.stamp(_BOX, places[""], f'fill="#fff" stroke="{_LINE}" stroke-dasharray="{"3 3" if owners else "none"}"')
    ]
    for owner, look in owners.items():
        drawn.append(svg.stamp(_BOX, places[owner], f'fill="{look.tint()}" stroke="{look.colour}" stroke-width="2"'))
        drawn.append(look.badges([(x - _WIDE / 2 + 12, y + badge_drop) for x, y in places[owner]]))
    return (
        "".join(drawn)
        + svg.group(names, 'font-size="12" font-weight="700" text-anchor="middle"')
        + svg.group(details, 'font-size="11" text-anchor="middle" fill="#4a4339"')
    )

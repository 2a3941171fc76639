"""Where the boxes of a graph go. Nodes are numbers, and any two end up at least 1 apart in x or in y."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import chain, combinations, product
from math import ceil, cos, pi, sin, sqrt
from random import Random

from turnledger.projections.pictures.svg import Point

EdgeList = tuple[tuple[int, int], ...]
Positions = dict[int, Point]
Neighbours = list[list[int]]

# Up to this many nodes, every pair is weighed. Above it, each node is weighed against a few landmarks.
_SMALL = 120
_LANDMARKS = 16
_ROUNDS = 30
_CROWD = 12
_EDGE = 1.3
_LARGEST_RING = 30


# The frames of a slider share one layout.
@lru_cache(maxsize=4)
def as_map(count: int, links: EdgeList) -> Positions:
    """Positions the nodes so that neighbours lie close together."""
    neighbours = _neighbours(count, links)
    return _each_component(neighbours, lambda nodes: _spread(nodes, neighbours))


def as_ring(count: int, links: EdgeList) -> Positions:
    """Positions the nodes in a circle, clockwise from the top. Too many for a circle are placed as a map."""
    if count > _LARGEST_RING:
        return as_map(count, links)
    radius = max(0.71 / sin(pi / max(count, 2)), 1.25)
    turns = (2 * pi * node / count for node in range(count))
    return {node: (radius * sin(turn), -radius * cos(turn)) for node, turn in enumerate(turns)}


def as_tree(count: int, links: EdgeList) -> Positions:
    """Positions each node below all that lead to it, and near them."""
    neighbours = _neighbours(count, links)
    depths = _depths(count, links)
    return _each_component(neighbours, lambda nodes: _layered(nodes, depths, neighbours))


def _neighbours(count: int, links: EdgeList) -> Neighbours:
    neighbours: Neighbours = [[] for _ in range(count)]
    for start, end in sorted({(min(link), max(link)) for link in links}):
        neighbours[start].append(end)
        neighbours[end].append(start)
    return neighbours


def _distances(start: int, neighbours: Neighbours) -> dict[int, int]:
    found = {start: 0}
    queue = [start]
    for node in queue:
        for other in neighbours[node]:
            if other not in found:
                found[other] = found[node] + 1
                queue.append(other)
    return found


def _each_component(neighbours: Neighbours, arrange: Callable[[list[int]], Positions]) -> Positions:
    """Arranges each connected part by itself, and sets the parts on shelves, tallest first."""
    parts = []
    seen: set[int] = set()
    for node in range(len(neighbours)):
        if node not in seen:
            members = [*_distances(node, neighbours)]
            seen.update(members)
            part = arrange(members)
            xs, ys = zip(*part.values(), strict=True)
            parts.append((part, min(xs), min(ys), max(xs) - min(xs) + 1.1, max(ys) - min(ys) + 1.1))
    shelf = max(5.6, sqrt(sum(wide * high for *_, wide, high in parts)), *(part[3] for part in parts))
    places = {}
    x = y = bottom = 0.0
    for part, left, top, wide, high in sorted(parts, key=lambda part: -part[4]):
        if x + wide > shelf:
            x, y = 0, bottom
        places.update({node: (x + px - left, y + py - top) for node, (px, py) in part.items()})
        x, bottom = x + wide, max(bottom, y + high)
    return places


def _spread(nodes: list[int], neighbours: Neighbours) -> Positions:
    if len(nodes) <= 2:
        return {node: (place * 1.1, 0) for place, node in enumerate(nodes)}
    places = _relaxed(nodes, neighbours)
    return _without_overlaps(places) or _on_grid(places)


def _relaxed(nodes: list[int], neighbours: Neighbours) -> Positions:
    """Stress descent: pairs are nudged, ever more gently, towards their distance in the graph."""
    small = len(nodes) <= _SMALL
    marks: dict[int, dict[int, int]] = {}
    nearest = _distances(nodes[0], neighbours)
    for _ in range(len(nodes) if small else _LANDMARKS):
        mark = max((node for node in nodes if node not in marks), key=nearest.__getitem__)
        marks[mark] = _distances(mark, neighbours)
        nearest = {node: min(nearest[node], marks[mark][node]) for node in nodes}
    if small:
        terms = [(a, b, marks[a][b]) for a, b in combinations(nodes, 2)]
    else:
        terms = [(node, mark, far) for mark in marks for node, far in marks[mark].items() if far]
        terms += [(a, b, 1) for a in nodes for b in neighbours[a] if a < b]
    # Only `random()` is promised to give the same numbers in every version of Python.
    chance = Random(0).random
    terms.sort(key=lambda _: chance())
    first, second, third = [*marks.values()][:3]
    at = {
        node: complex(
            (first[node] - second[node]) / 2 + chance(), third[node] - (first[node] + second[node]) / 2 + chance()
        )
        for node in nodes
    }
    pace = float(max(first.values()) ** 2)
    rounds = _ROUNDS if small else _ROUNDS // 2
    cooling = round((0.05 / pace) ** (1 / rounds), 3)
    for _ in range(rounds):
        for a, b, far in terms:
            apart = at[a] - at[b]
            if length := abs(apart):
                nudge = apart * (min(pace / (far * far), 1) * (length - far * _EDGE) / (2 * length))
                at[a] -= nudge
                at[b] += nudge
        pace *= cooling
    # Boxes are wide, so the long way of the map is turned to run down the page.
    centre = sum(at.values()) / len(at)
    axis = sum((point - centre) ** 2 for point in at.values()) ** 0.5 or 1
    turned = {node: (point - centre) * abs(axis) / axis for node, point in at.items()}
    return {node: (point.imag, point.real) for node, point in turned.items()}


def _without_overlaps(places: Positions) -> Positions | None:
    """The places with overlaps pushed apart, on a map that grows until they settle. None if too crowded."""
    at = {node: [x, y] for node, (x, y) in places.items()}
    patience = _ROUNDS if len(at) <= _SMALL else 0
    for attempt in range(patience + _ROUNDS):
        cells: dict[tuple[float, float], list[list[float]]] = defaultdict(list)
        settled = True
        for a in at.values():
            if attempt >= patience:
                a[:] = a[0] * 1.03, a[1] * 1.03
            cells[a[0] // 1, a[1] // 1].append(a)
        if max(map(len, cells.values())) > _CROWD:
            return None
        for (column, row), cell in cells.items():
            beside = (cells.get((column + dx, row + dy), ()) for dx, dy in ((1, -1), (1, 0), (1, 1), (0, 1)))
            for a, b in chain(combinations(cell, 2), product(cell, chain(*beside))):
                if abs(a[0] - b[0]) < 1 and abs(a[1] - b[1]) < 1:
                    settled = False
                    way = abs(a[1] - b[1]) > abs(a[0] - b[0])
                    push = (1.06 - abs(a[way] - b[way])) * (0.6 if a[way] > b[way] else -0.6)
                    a[way] += push
                    b[way] -= push
        if settled:
            return {node: (x, y) for node, (x, y) in at.items()}
    return None


def _on_grid(places: Positions) -> Positions:
    """The nodes in rows laid like bricks, in the same order down and across."""
    xs, ys = zip(*places.values(), strict=True)
    shape = (max(xs) - min(xs) + 1) / (max(ys) - min(ys) + 1)
    across = ceil(sqrt(len(places) * min(max(shape, 0.25), 1)))
    down = sorted(places, key=lambda node: places[node][1])
    return {
        node: ((column + row % 2 / 2) * 1.15, row * 1.15)
        for row in range(ceil(len(down) / across))
        for column, node in enumerate(sorted(down[row * across : (row + 1) * across], key=places.__getitem__))
    }


def _depths(count: int, links: EdgeList) -> list[int]:
    """The longest way to each node. A circle of links is broken at its first node."""
    after: Neighbours = [[] for _ in range(count)]
    waiting = [0] * count
    for start, end in links:
        after[start].append(end)
        waiting[end] += 1
    depths = [0] * count
    done: set[int] = set()
    for root in sorted(range(count), key=lambda node: waiting[node] > 0):
        ready = [] if root in done else [root]
        for node in ready:
            done.add(node)
            for other in after[node]:
                if other not in done:
                    depths[other] = max(depths[other], depths[node] + 1)
                    waiting[other] -= 1
                    if not waiting[other]:
                        ready.append(other)
    return depths


def _layered(nodes: list[int], depths: list[int], neighbours: Neighbours) -> Positions:
    layers = defaultdict(list)
    for node in nodes:
        layers[depths[node]].append(node)
    widest = max(8, round(2 * sqrt(len(nodes))))
    rows = [
        layers[depth][start : start + widest]
        for depth in sorted(layers)
        for start in range(0, len(layers[depth]), widest)
    ]
    xs = {node: place - len(row) / 2 for row in rows for place, node in enumerate(row)}
    for way in (1, -1, 1, -1, 1):
        for row in rows[::way]:
            wanted = {}
            for node in row:
                pulls = [xs[other] for other in neighbours[node] if (depths[node] - depths[other]) * way > 0]
                wanted[node] = sum(pulls) / len(pulls) if pulls else xs[node]
            row.sort(key=wanted.__getitem__)
            xs.update(zip(row, spaced([wanted[node] for node in row]), strict=True))
    return {node: (xs[node], y) for y, row in enumerate(rows) for node in row}


def spaced(wanted: list[float]) -> list[float]:
    """Ascending places moved at least 1 apart: the mean of pushing them right and pushing them left."""
    right, left = [*wanted], [*wanted]
    for place in range(1, len(wanted)):
        right[place] = max(right[place], right[place - 1] + 1)
        left[-place - 1] = min(left[-place - 1], left[-place] - 1)
    return [(a + b) / 2 for a, b in zip(right, left, strict=True)]

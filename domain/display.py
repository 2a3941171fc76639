"""What a rule set offers to reports and pictures: plain data, with no format in sight."""

from collections.abc import Iterable, Mapping
from decimal import Decimal

from msgspec import Struct

from turnledger.domain.ids import slug


class Progress(Struct, frozen=True):
    """A table cell that is drawn as a bar."""

    done: int
    needed: int


Cell = str | int | Decimal | Progress | None


class Sheet(Struct, frozen=True):
    """A titled table for a report. One with no rows is left out."""

    title: str
    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]


class Tile(Struct, frozen=True):
    """A flat-topped hex. Even columns sit half a hex lower. `owner` is a name; `marks` are short words."""

    column: int
    row: int
    label: str
    terrain: str
    owner: str | None = None
    river: bool = False
    road: bool = False
    towns: int = 0
    capital: bool = False
    marks: tuple[str, ...] = ()
    id: str = ""
    """The entity that it stands for, unless that is the one whose id is the label."""

    @property
    def key(self) -> str:
        return self.id or slug(self.label)


class HexMap(Struct, frozen=True):
    """A map of hexes."""

    tiles: list[Tile]


class Node(Struct, frozen=True):
    """A box in a graph. Those of one `group` (an owner, a status) share a look and a legend entry."""

    id: str
    label: str
    group: str | None = None
    detail: str = ""


class Edge(Struct, frozen=True):
    """A line between two nodes, by id."""

    start: str
    end: str
    label: str = ""


class Graph(Struct, frozen=True):
    """Nodes and edges. `layout` is `map` (neighbours lie close), `tree` (arrows run down) or `ring` (arrows)."""

    layout: str
    nodes: list[Node]
    edges: list[Edge]
    groups: tuple[str, ...] = ()
    """Every group that a node can ever have, unless they are actors. Each keeps its colour by its place here."""


def border_map(nodes: list[Node], neighbours: Mapping[str, Iterable[str]]) -> Graph:
    """A map with one edge for each border, whether one side names it or both."""
    pairs = {(min(own, other), max(own, other)) for own, near in neighbours.items() for other in near if other != own}
    return Graph("map", nodes, [Edge(*pair) for pair in sorted(pairs)])


Picture = HexMap | Graph

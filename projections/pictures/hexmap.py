"""The hex map. A hex has its label on top, its owner at the left, its towns in the middle and marks below."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from turnledger.domain.display import HexMap, Tile
from turnledger.projections.pictures import svg, terrain
from turnledger.projections.pictures.looks import OwnerStyle, keys, looks
from turnledger.projections.pictures.overlay import Overlay

# Side i runs from corner i to corner i + 1, clockwise, and has neighbour i beyond it.
_CORNERS = ((44, 0), (22, 38), (-22, 38), (-44, 0), (-22, -38), (22, -38))
_STEPS = ((66, 38), (0, 76), (-66, 38), (-66, -38), (0, -76), (66, -38))

Tiles = dict[svg.Point, Tile]


def draw_hexes(hexes: HexMap, title: str, groups: Sequence[str], overlay: Overlay | None) -> str:
    """The map as SVG."""
    if not hexes.tiles:
        return svg.empty(title)
    centres = [(66 * tile.column, 76 * tile.row + 38 * (tile.column % 2 == 0)) for tile in hexes.tiles]
    left, top = min(x for x, _ in centres) - 44, min(y for _, y in centres) - 38
    placed: Tiles = {(x - left, y - top): tile for (x, y), tile in zip(centres, hexes.tiles, strict=True)}
    tiles = {place: placed[place] for place in sorted(placed)}
    owners = looks(groups, (tile.owner for tile in tiles.values()))
    grounds: dict[str, list[svg.Point]] = defaultdict(list)
    lands: dict[str | None, list[svg.Point]] = defaultdict(list)
    for place, tile in tiles.items():
        grounds[tile.terrain.casefold()].append(place)
        lands[tile.owner].append(place)
    body = [
        *(
            svg.stamp(terrain.HEX, places, f'fill="{_terrain(word).ground}" stroke="{svg.PAPER}"')
            for word, places in grounds.items()
        ),
        *(_border(lands[name], look) for name, look in owners.items()),
        svg.path(_rivers(tiles), terrain.RIVER_PEN),
        svg.path(_roads(tiles), terrain.ROAD_PEN),
        *(_symbols(word, places, tiles) for word, places in grounds.items()),
        _settlements(tiles),
        *(look.badges([(x - 25, y) for x, y in lands[name]]) for name, look in owners.items()),
        _labels(tiles),
        overlay.draw({tile.key: place for place, tile in tiles.items()}, terrain.HEX, (27, -19)) if overlay else "",
    ]
    size = max(x for x, _ in tiles) + 44, max(y for _, y in tiles) + 38
    return svg.frame(title, "".join(body), size, [keys(owners), [*_keys(sorted(grounds), tiles)]])


def _terrain(word: str) -> terrain.Terrain:
    return terrain.TERRAINS.get(word, terrain.UNKNOWN)


def _around(place: svg.Point) -> list[svg.Point]:
    return [(place[0] + dx, place[1] + dy) for dx, dy in _STEPS]


def _border(places: list[svg.Point], look: OwnerStyle) -> str:
    """A line with a pale band inside it. Both lie within the land, so that two neighbours both show."""
    pen = f'stroke="{look.colour}" stroke-width='
    return svg.path(_outline(places, 7), f'{pen}"7" stroke-opacity=".24"') + svg.path(
        _outline(places, 2), f'{pen}"3.5"'
    )


def _outline(places: list[svg.Point], inset: int) -> Iterator[str]:
    land = set(places)
    share = inset / 38
    for x, y in places:
        outer = [neighbour not in land for neighbour in _around((x, y))]
        for side in filter(outer.__getitem__, range(6)):
            ends = []
            for corner, way in ((side, -1), ((side + 1) % 6, 1)):
                # Where the border turns, it moves in towards the centre; where it leaves, along the side.
                cx, cy = _CORNERS[corner]
                tx, ty = (0, 0) if outer[(side + way) % 6] else _CORNERS[(corner + way) % 6]
                ends.append(svg.pair(round(x + cx + (tx - cx) * share), round(y + cy + (ty - cy) * share)))
            yield f"M{ends[0]} {ends[1]}"


def _roads(tiles: Tiles) -> Iterator[str]:
    roads = {place for place, tile in tiles.items() if tile.road}
    for place in sorted(roads):
        joined = [neighbour for neighbour in _around(place) if neighbour in roads]
        if not joined:
            yield f"M{svg.pair(*place)}m-12 14l28-4"
        yield from (f"M{svg.pair(*place)} {svg.pair(*other)}" for other in joined if other > place)


def _rivers(tiles: Tiles) -> Iterator[str]:
    """Each stretch of river hexes as a tree, since rivers do not run in circles, with a mouth if it can."""
    seen: set[svg.Point] = set()
    for source, tile in tiles.items():
        if not tile.river or source in seen:
            continue
        seen.add(source)
        reach = [source]
        for place in reach:
            for other in _around(place):
                if other in tiles and tiles[other].river and other not in seen:
                    seen.add(other)
                    reach.append(other)
                    yield _meander(place, other, 1)
        mouths = (
            (place, other)
            for place in reversed(reach)
            for other in _around(place)
            if other in tiles and tiles[other].terrain.casefold() == "sea" and not tiles[other].river
        )
        if mouth := next(mouths, None):
            yield _meander(*mouth, 0.62)
        elif len(reach) == 1:
            yield f"M{svg.pair(*source)}m-28 16q10-10 20-4t20 0 18-2"


def _meander(start: svg.Point, end: svg.Point, share: float) -> str:
    dx, dy = (end[0] - start[0]) * share / 2, (end[1] - start[1]) * share / 2
    bend = svg.pair(round(dx / 2 - dy / 3), round(dy / 2 + dx / 3))
    half = svg.pair(round(dx), round(dy))
    # Off centre, so that a road between the same hexes runs beside it.
    return f"M{svg.pair(start[0] + 9, start[1] + 11)}q{bend} {half}t{half}"


def _symbols(word: str, places: list[svg.Point], tiles: Tiles) -> str:
    look = _terrain(word)

    def busy(tile: Tile) -> bool:
        return tile.towns > 0 or tile.capital or tile.road

    spots = [(x + 25, y - 2) if busy(tiles[x, y]) else (x + 4 * bool(tiles[x, y].owner), y - 2) for x, y in places]
    if look.shape:
        return svg.stamp(look.shape, spots, look.pen())
    names = (
        svg.text(x, y + 4, svg.shorten(word, 30 if busy(tiles[place]) or tiles[place].owner else 70, 11))
        for (x, y), place in zip(spots, places, strict=True)
        if word
    )
    return svg.group(names, f'font-size="11" font-style="italic" text-anchor="middle" fill="{svg.FAINT}"')


def _settlements(tiles: Tiles) -> str:
    towns = [place for place, tile in tiles.items() if tile.towns > 0 and not tile.capital]
    capitals = [place for place, tile in tiles.items() if tile.capital]
    counts = (svg.text(x + 7, y - 6, str(tile.towns)) for (x, y), tile in tiles.items() if tile.towns > 1)
    return (
        svg.stamp(terrain.TOWN, towns, terrain.TOWN_PEN)
        + svg.stamp(terrain.CAPITAL, capitals, terrain.CAPITAL_PEN)
        + svg.group(counts, f'font-size="11" font-weight="700" {svg.halo()}')
    )


def _labels(tiles: Tiles) -> str:
    labels, marks = [], []
    for (x, y), tile in tiles.items():
        if tile.label:
            crossed = svg.halo(_terrain(tile.terrain.casefold()).ground) if tile.road or tile.river else ""
            label = svg.text(x, y - 20, svg.shorten(tile.label, 56, 11))
            labels.append(svg.group([label], crossed) if crossed else label)
        first, rest = tile.marks[:1], tile.marks[1:]
        if first:
            marks.append(svg.text(x, y + 21, svg.shorten(first[0], 66, 11)))
        if rest:
            more = f" +{len(rest) - 1}" if len(rest) > 1 else ""
            marks.append(svg.text(x, y + 33, svg.shorten(rest[0], 54 - svg.measure(more, 11), 11) + more))
    middle = 'font-size="11" text-anchor="middle"'
    return svg.group(labels, f'{middle} fill="#4a4339"') + svg.group(marks, f"{middle} {svg.halo()}")


def _keys(words: list[str], tiles: Tiles) -> Iterator[svg.LegendEntry]:
    origin = [(0, 0)]
    for word in filter(None, words):
        look = _terrain(word)
        symbol = look.shape and svg.stamp(look.shape, origin, f'{look.pen()} transform="scale(.7)"')
        yield svg.LegendEntry(svg.stamp(terrain.SWATCH, origin, f'fill="{look.ground}"') + symbol, word)
    features = [
        ("river", "m-10 0q5-7 10 0t10 0", terrain.RIVER_PEN, any(tile.river for tile in tiles.values())),
        ("road", "m-11 0h23", terrain.ROAD_PEN, any(tile.road for tile in tiles.values())),
        ("town", terrain.TOWN, terrain.TOWN_PEN, any(tile.towns > 0 for tile in tiles.values())),
        ("capital", terrain.CAPITAL, terrain.CAPITAL_PEN, any(tile.capital for tile in tiles.values())),
    ]
    yield from (svg.LegendEntry(svg.stamp(shape, origin, pen), name) for name, shape, pen, used in features if used)

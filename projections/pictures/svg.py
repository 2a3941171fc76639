"""What all pictures share: escaped and measured text, paths, and a frame with a title and a legend."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from turnledger.projections.formats.characters import one_line, width

Point = tuple[float, float]

PAPER = "#fdfbf6"
INK = "#29241e"
FAINT = "#6a6155"
RULE = "#e2dbcb"

_MARGIN = 16
_USUAL_WIDTH = 448
_LEGEND_ROW = 24

# Near enough to Arial's widths, in ems. Arimo and Helvetica have the same.
_EMS = {
    character: ems
    for characters, ems in [
        ("abdeghnopqu0123456789L?#$_", 0.56),
        ("cksvxyzJ", 0.5),
        ("ijl'|", 0.23),
        (" ftI.,:;!/[]", 0.28),
        ("r-()", 0.34),
        ("mMW%@…—", 0.92),
    ]
    for character in characters
}


class LegendEntry(NamedTuple):
    """A legend entry: a drawing around the origin, about 24 wide, and what it means."""

    sample: str
    meaning: str


@lru_cache(maxsize=4096)
def number(value: float) -> str:
    """A coordinate, to a tenth of a pixel."""
    return f"{value:.1f}".removesuffix(".0")


def pair(x: float, y: float) -> str:
    """Two coordinates, as a path wants them."""
    return f"{number(x)} {number(y)}"


@lru_cache(maxsize=4096)
def measure(words: str, size: float) -> float:
    """Roughly how wide the text is drawn."""
    return size * sum(_EMS.get(each) or (0, 0.7, 1)[width(each)] for each in words)


def shorten(words: str, room: float, size: float) -> str:
    """The text on one line, cut with an ellipsis if it is wider than `room`."""
    words = one_line(words).strip()
    if measure(words, size) <= room:
        return words
    room -= measure("…", size)
    for place, character in enumerate(words):
        room -= measure(character, size)
        if room < 0:
            return words[:place].rstrip() + "…"
    return words


def wrap(words: str, room: float, size: float, most: int) -> list[str]:
    """The text on at most `most` lines, the last of which is shortened."""
    rest = one_line(words).strip()
    lines: list[str] = []
    while len(lines) < most - 1 and (short := shorten(rest, room, size)) != rest:
        space = rest.rfind(" ", 0, len(short) + 1)
        cut = space if space > 0 else len(short) - 1
        lines.append(rest[:cut])
        rest = rest[cut:].lstrip()
    return [*lines, shorten(rest, room, size)] if rest else lines


def text(x: float, y: float, words: str, more: str = "") -> str:
    """A line of untrusted text on the baseline `y`. `more` holds further attributes."""
    return f'<text x="{number(x)}" y="{number(y)}"{more and " " + more}>{escape(one_line(words))}</text>'


def tooltip(words: str) -> str:
    """The name of the element that this goes in."""
    return f"<title>{escape(one_line(words))}</title>"


def path(pieces: Iterable[str], attributes: str) -> str:
    """Many shapes of one look as a single element, which is what keeps pictures small."""
    data = "".join(pieces)
    return data and f'<path d="{data}" {attributes}/>'


def stamp(shape: str, places: Iterable[Point], attributes: str) -> str:
    """A shape in relative path commands, repeated at each place."""
    return path((f"M{pair(*place)}{shape}" for place in places), attributes)


def group(pieces: Iterable[str], attributes: str) -> str:
    """Elements that share attributes."""
    inner = "".join(pieces)
    return inner and f"<g {attributes}>{inner}</g>"


def moved(x: float, y: float, inner: str) -> str:
    """A drawing with its origin at a place."""
    return group([inner], f'transform="translate({pair(x, y)})"')


def halo(colour: str = PAPER) -> str:
    """Attributes that keep text readable over lines."""
    return f'stroke="{colour}" stroke-width="3" paint-order="stroke"'


def frame(
    title: str, body: str, size: Point, legends: Sequence[Sequence[LegendEntry]] = (), least_width: int = _USUAL_WIDTH
) -> str:
    """The finished SVG, on its own paper. Each legend starts a new row under the body."""
    inner = max(round(size[0]), least_width)
    # A large picture is seen scaled down, so its title and legend are drawn larger.
    scale = round(min(max(inner / 720, 1), 4), 1)
    room = inner / scale
    titles = wrap(title, room, 19, 2)
    heading = (text(0, 16 + 22 * row, line) for row, line in enumerate(titles))
    top = _MARGIN + scale * (22 * len(titles) + 10 * bool(titles))
    keys, keys_height = _legend(legends, room)
    wide, high = inner + 2 * _MARGIN, round(top + size[1] + scale * keys_height + _MARGIN)

    role = "group" if "<a " in body else "img"

    def scaled(y: float) -> str:
        return f'transform="translate({pair(_MARGIN, y)}) scale({scale})"'

    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{wide}" height="{high}" viewBox="0 0 {wide} {high}" '
        f'role="{role}" font-family="Arimo,Arial,Helvetica,sans-serif" font-size="13" fill="{INK}" '
        f'stroke-linecap="round" stroke-linejoin="round">{tooltip(title)}'
        f'<rect width="{wide}" height="{high}" fill="{PAPER}"/>'
        + group(heading, f'{scaled(_MARGIN)} font-size="17" font-weight="700"')
        + moved(round((wide - size[0]) / 2), round(top), body)
        + group(keys, scaled(top + size[1]))
        + "</svg>"
    )


def empty(title: str) -> str:
    """A picture of nothing, which says so."""
    return frame(title, text(0, 16, "Nothing to show.", f'fill="{FAINT}"'), (_USUAL_WIDTH, 24))


def _legend(legends: Sequence[Sequence[LegendEntry]], room: float) -> tuple[list[str], float]:
    drawn = []
    y = 0.0
    for legend in legends:
        x = room
        for sample, meaning in legend:
            words = shorten(meaning, room - 40, 13)
            needed = 29 + measure(words, 13)
            if x + needed > room:
                x, y = 0, y + _LEGEND_ROW
            drawn.append(moved(round(x + 12), y, sample + text(17, 4.5, words)))
            x += needed + 14
    return drawn, y and y + 8

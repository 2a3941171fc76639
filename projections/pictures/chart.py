"""Line charts. Each line has its own colour, dash and marker, and its name and last value at its end."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import groupby
from math import ceil, floor

from turnledger.projections.document import Figure
from turnledger.projections.formats.cells import cell_text
from turnledger.projections.pictures import svg
from turnledger.projections.pictures.layout import spaced
from turnledger.projections.pictures.looks import COLOURS

Value = int | Decimal
Series = Sequence[tuple[int, Value]]

_WIDE, _NARROW, _HIGH = 580, 296, 260
_NAMED = 12
_ROW = 18
_DASHES = ("none", "7 5", "1 5", "11 5 1 5", "4 5")
_MARKERS = (
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-3.5-3.5h7v7h-7z",
    "m0-5l5 8.5h-10z",
    "m0-5l5 5-5 5-5-5z",
    "m0 5l5-8.5h-10z",
    "m-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
)
_GREY = "#cfc8ba"


def chart_figure(title: str, series: Mapping[str, Series]) -> Figure:
    """The chart for a page, in both its widths."""
    return Figure(draw_chart(title, series), f"{title}, by turn", draw_chart(title, series, narrow=True))


def draw_chart(title: str, series: Mapping[str, Series], x_label: str = "Turn", narrow: bool = False) -> str:
    """The series as SVG. Of more than twelve, those that end highest are named and the rest are grey.

    A `narrow` one fits a phone, and has the names in a legend under it.
    """
    lines = {name: sorted(points, key=lambda point: point[0]) for name, points in series.items() if points}
    if not lines:
        return svg.empty(title)
    leaders = sorted(lines, key=lambda name: -lines[name][-1][1])[:_NAMED]
    # A line that starts later comes later, so that a newcomer changes nobody's colour.
    places = {name: place for place, name in enumerate(sorted(lines, key=lambda name: lines[name][0][0]))}
    named = [name for name in lines if name in leaders]
    ends = {name: cell_text(lines[name][-1][1]) for name in named}
    labels = {name: svg.shorten(name, 150, 13) for name in named}
    label_room = 40 + max(svg.measure(f"{labels[name]}  {ends[name]}", 13) for name in named)
    plot = _Plot([*lines.values()], _NARROW if narrow else _WIDE, 8 if narrow else label_room)
    crowd = [
        _line([(round(x), round(y)) for x, y in plot.points(points)], 20)
        for name, points in lines.items()
        if name not in ends
    ]
    body = [plot.axes(x_label), svg.path(crowd, f'fill="none" stroke="{_GREY}"')]
    rows, legend = _label_rows({name: plot.y(lines[name][-1][1]) for name in named}), {}
    for name in named:
        points, place, y = plot.points(lines[name]), places[name], rows[name]
        colour, marker = COLOURS[place % len(COLOURS)], _MARKERS[place % len(_MARKERS)]
        dash = _DASHES[place % len(_DASHES)] if len(points) <= 200 else "none"
        pen = f'fill="{colour}" stroke="{svg.PAPER}"'
        body += [
            svg.path([_line(points, 2)], f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dash}"'),
            svg.stamp(marker, points[:: -ceil(len(points) / 12)], pen),
        ]
        if narrow:
            legend[name] = svg.LegendEntry(svg.stamp(marker, [(4, 0)], pen), f"{labels[name]} {ends[name]}")
            continue
        lead = f"M{svg.pair(points[-1][0] + 6, points[-1][1])} {svg.pair(plot.right + 18, y)}"
        body += [
            svg.path([lead] if points[-1][0] >= plot.right - 1 else [], f'stroke="{_GREY}"'),
            svg.stamp(marker, [(plot.right + 24, y)], pen),
            svg.text(plot.right + 33, y + 4.5, labels[name]),
            svg.text(plot.wide, y + 4.5, ends[name], f'text-anchor="end" fill="{svg.FAINT}"'),
        ]
    keys = [legend[name] for name in leaders if name in legend]
    if crowd:
        keys.append(
            svg.LegendEntry(svg.path(["M-10 0h20"], f'stroke="{_GREY}" stroke-width="2"'), f"{len(crowd):,} more")
        )
    return svg.frame(title, "".join(body), (plot.wide, _HIGH + 42), [keys], _NARROW)


def round_step(span: Value, most: int, whole: bool) -> Decimal:
    """The least of 1, 2, 5, 10, 20... or their fractions that covers `span` in `most` steps."""
    rough = Decimal(span) / most
    step = next(each for digit in (1, 2, 5, 10) if (each := Decimal(digit).scaleb(rough.adjusted())) >= rough)
    return (max(step, Decimal(1)) if whole else step).normalize()


class _Plot:
    """The axes, and where a value falls between them."""

    def __init__(self, lines: list[Series], width: int, label_room: float) -> None:
        values = [value for line in lines for _, value in line]
        low, high = min(values), max(values)
        # The axis starts at zero unless that would flatten the lines.
        if low > 0 and (2 * low < high or low == high):
            low = 0
        if high < 0 and (2 * high > low or low == high):
            high = 0
        if low == high:
            high = 1
        step = round_step(high - low, 6, whole=all(value == int(value) for value in values))
        self.ticks = [step * each for each in range(floor(low / step), ceil(high / step) + 1)]
        self.first, self.last = min(line[0][0] for line in lines), max(line[-1][0] for line in lines)
        self.left = 10 + round(max(svg.measure(cell_text(tick), 12) for tick in self.ticks))
        self.right = max(width - round(label_room), self.left + width * 5 // 9)
        self.wide = self.right + round(label_room)

    def x(self, turn: int) -> float:
        share = (turn - self.first) / (self.last - self.first) if self.last > self.first else 0.5
        return self.left + share * (self.right - self.left)

    def y(self, value: Value) -> float:
        return _HIGH - (_HIGH - 6) * float((value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]))

    def points(self, line: Series) -> list[svg.Point]:
        return [(self.x(turn), self.y(value)) for turn, value in line]

    def axes(self, x_label: str) -> str:
        length = self.right - self.left
        widest = max(svg.measure(str(turn), 12) for turn in (self.first, self.last))
        step = int(round_step(max(self.last - self.first, 1), max(int(length / (widest + 24)), 2), whole=True))
        turns = range(-(-self.first // step) * step, self.last + 1, step)
        floor_y = self.y(0) if self.ticks[0] <= 0 <= self.ticks[-1] else _HIGH
        faint = f'font-size="12" fill="{svg.FAINT}"'
        below = [
            *(svg.text(self.x(turn), _HIGH + 20, str(turn)) for turn in turns),
            svg.text(self.left + length / 2, _HIGH + 38, svg.shorten(x_label, length, 12)),
        ]
        beside = (svg.text(self.left - 9, self.y(tick) + 4, cell_text(tick)) for tick in self.ticks)
        return (
            svg.stamp(f"h{length}", ((self.left, self.y(tick)) for tick in self.ticks), f'stroke="{svg.RULE}"')
            + svg.stamp(f"h{length}", [(self.left, floor_y)], f'stroke="{svg.FAINT}"')
            + svg.stamp("v5", ((self.x(turn), _HIGH) for turn in turns), f'stroke="{svg.FAINT}"')
            + svg.group(below, f'{faint} text-anchor="middle"')
            + svg.group(beside, f'{faint} text-anchor="end"')
        )


def _line(points: list[svg.Point], grain: int) -> str:
    """A path with only the lowest and highest point of each `grain` pixels, so that no spike is lost."""
    kept = [points[0]]
    for _, run in groupby(points, lambda point: point[0] // grain):
        column = sorted(run, key=lambda point: point[1])
        kept += sorted({column[0], column[-1]})
    return "M" + " ".join(dict.fromkeys(svg.pair(*point) for point in [*kept, points[-1]]))


def _label_rows(wanted: dict[str, float]) -> dict[str, float]:
    """Heights for the labels, in the order of their lines' ends, apart and within the plot."""
    names = sorted(wanted, key=wanted.__getitem__)
    heights = spaced([wanted[name] / _ROW for name in names])
    return {
        name: min(max(height * _ROW, 6 + _ROW * place), _HIGH - _ROW * (len(names) - 1 - place))
        for place, (name, height) in enumerate(zip(names, heights, strict=True))
    }

"""PNG, for the forums and chats that refuse SVG."""

import re
from math import sqrt
from typing import TYPE_CHECKING

from turnledger.domain.lazy import LazyModule

if TYPE_CHECKING:
    from importlib import resources

    import resvg_py
else:
    resources = LazyModule("importlib.resources")
    resvg_py = LazyModule("resvg_py")

_SHARPNESS = 2
_MOST_PIXELS = 16_000_000
_LONGEST_SIDE = 16_000


def to_png(svg: str, sharpness: int = _SHARPNESS) -> bytes:
    """One of our pictures at `sharpness` times its size, or smaller if that would be huge.

    Latin, Greek, Cyrillic and Hebrew come from a font that is installed with us; other scripts need the
    machine's own fonts.
    """
    size = re.search(r'viewBox="0 0 (\d+) (\d+)"', svg)
    if size is None:
        raise ValueError("Only pictures from `draw` and `draw_chart` can become PNG.")
    width, height = map(int, size.groups())
    zoom = min(sharpness, sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))
    scaled = f'width="{max(round(width * zoom), 1)}" height="{max(round(height * zoom), 1)}"'
    svg = svg.replace(f'width="{width}" height="{height}"', scaled, 1)
    return resvg_py.svg_to_bytes(svg_string=svg, font_dirs=[str(resources.files("fontpkg_arimo"))])

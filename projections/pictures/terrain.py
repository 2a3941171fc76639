"""The colours and symbols of the hex map. Shapes are relative paths around the origin."""

from typing import NamedTuple


class Terrain(NamedTuple):
    """The colour of the ground, and a symbol with its outline and fill."""

    ground: str
    shape: str = ""
    ink: str = "none"
    fill: str = "none"

    def pen(self) -> str:
        """The attributes that the symbol is drawn with."""
        return f'stroke="{self.ink}" fill="{self.fill}" stroke-width="1.2"'


TERRAINS = {
    "plains": Terrain("#e9edc9", "m-8 5l-2-4m4 4v-6m2 6l2-4m5-2l-2-4m4 4v-6m2 6l2-4", "#8a9a54"),
    "forest": Terrain("#c5dab2", "m-5 8v-3h-5l5-12 5 12h-5m10 1v-3h-5l5-12 5 12h-5", "#436b3d", "#8fb57f"),
    "hill": Terrain("#e6d9b4", "m-2 1q6-13 13 0m-23 5q8-17 16 0", "#8d7440", "#d6c28f"),
    "mountain": Terrain("#d5cfc7", "m-12 7l9-16 5 9 3-5 7 12zm9-16l1 7-2 3", "#5f574e", "#f1eee9"),
    "swamp": Terrain("#c6d3c4", "m-10 4h20m-15 4h10m-5-4v-11m-3 11l-3-8m9 8l3-8", "#4f7068"),
    "jungle": Terrain("#a9d0ab", "m-1 9q2-6 1-12q-6-3-10 3m10-3q6-3 10 3m-10-3q-2-6-8-5m8 5q2-6 8-5", "#26623a"),
    "desert": Terrain("#f6e7bb", "m0 8v-16m0 11h-5v-7m5 4h5v-6m-15 13h4m12 0h4", "#ab8538"),
    "sea": Terrain("#c4def0", "m-10-3q3-4 6 0t6 0 6 0m-16 7q3-4 6 0t6 0 6 0", "#5590b9"),
}
UNKNOWN = Terrain("#ece8df")

HEX = "m44 0l-22 38h-44l-22-38 22-38h44z"
SWATCH = "m12 0l-6 10h-12l-6-10 6-10h12z"
TOWN = "m-6 6v-7l6-6 6 6v7z"
CAPITAL = "m0-11l3 7 8 1-6 5 2 8-7-4-7 4 2-8-6-5 8-1z"

TOWN_PEN = 'fill="#3a332b" stroke="#fff" stroke-width="2.4" paint-order="stroke"'
CAPITAL_PEN = 'fill="#ffd34d" stroke="#29241e" stroke-width="1.4"'
RIVER_PEN = 'fill="none" stroke="#5aa2d6" stroke-width="3.5"'
ROAD_PEN = 'fill="none" stroke="#7a5230" stroke-width="2" stroke-dasharray="5 4"'

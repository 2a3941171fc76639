"""A made-up continent for any number of realms: coasts, ranges, rivers, and unclaimed land between the realms."""

from collections.abc import Callable
from functools import cache
from math import ceil, hypot, sqrt
from random import Random
from typing import Any

from turnledger.domain import kit

from .model.grid import hex_id, neighbours_of, place
from .tables import SEA

_PLOT = 4.1
"""The hexes from one realm's seat to the next."""
_SHORE = 3.6
"""The hexes from an outer seat to the edge of the map."""
_LANDMARKS = ("temple", "temple", "palace", "foodstores", "monument")
_ALIGNMENTS = ("LG", "NG", "LN", "NE", "CG", "N", "LE", "CN", "NG", "LN", "CE")


def sample(actors: int, random: Random) -> dict[str, Any]:
    land = _Continent(actors, random)
    land.raise_ranges()
    land.run_rivers()
    land.grow_plants()
    names = kit.invented_names(random)
    realms = [land.found(next(names), seat, _ALIGNMENTS[n % len(_ALIGNMENTS)]) for n, seat in enumerate(land.seats)]
    return {"name": f"The Crowns of {next(names)}", "realm": realms, "hex": list(land.hexes.values())}


def _centre(each: str) -> tuple[float, float]:
    column, row = place(each)
    return column * 0.87, row if column % 2 else row + 0.5


def _noise(random: Random, scale: float) -> Callable[[str], float]:
    """A field between 0 and 1 that changes smoothly over about `scale` hexes."""
    corner = cache(lambda x, y: random.random())

    def at(each: str) -> float:
        x, y = _centre(each)
        (left, across), (top, down) = divmod(x / scale, 1), divmod(y / scale, 1)
        upper = corner(left, top) * (1 - across) + corner(left + 1, top) * across
        lower = corner(left, top + 1) * (1 - across) + corner(left + 1, top + 1) * across
        return upper * (1 - down) + lower * down

    return at


class _Continent:
    def __init__(self, actors: int, random: Random) -> None:
        self.random = random
        across = ceil(sqrt(actors))
        down = ceil(actors / across)
        columns = round(((across - 0.6) * _PLOT + 2 * _SHORE) / 0.87)
        self.rows = round((down - 1) * _PLOT + 2 * _SHORE) + 1
        digits = 2 if max(columns, self.rows) <= 99 else 3
        ids = [hex_id(column, row, digits) for column in range(1, columns + 1) for row in range(1, self.rows + 1)]
        self.hexes: dict[str, dict[str, Any]] = {each: {"id": each, "terrain": SEA} for each in ids}
        self.seats = []
        for number in range(actors):
            line, plot = divmod(number, across)
            x = _SHORE + 0.4 + (plot + 0.4 * (line % 2)) * _PLOT + random.uniform(-0.6, 0.6)
            y = _SHORE + 0.8 + line * _PLOT + random.uniform(-0.9, 0.9)
            self.seats.append(hex_id(round(x / 0.87), round(y), digits))
        self.reserved = set(self.seats)
        self.raise_land({each for each in ids if all(other in self.hexes for other in neighbours_of(each))})

    def raise_land(self, inner: set[str]) -> None:
        """Spreads land from every seat to a ragged coast, and sets `height` to the steps from the sea."""
        ragged = _noise(self.random, 2.2)
        for seat in self.seats:
            (x, y), reached = _centre(seat), [seat]
            for here in reached:
                self.hexes[here]["terrain"] = "plains"
                for there in neighbours_of(here):
                    if there in inner and there not in reached:
                        other_x, other_y = _centre(there)
                        if hypot(other_x - x, other_y - y) < 2.0 + 1.9 * ragged(there):
                            reached.append(there)
        self.height = {each: 0 for each, row in self.hexes.items() if row["terrain"] == SEA}
        wave = list(self.height)
        for here in wave:
            for there in neighbours_of(here):
                if there in self.hexes and there not in self.height:
                    self.height[there] = self.height[here] + 1
                    wave.append(there)
        self.ground = [each for each in self.hexes if self.height[each]]

    def of(self, terrain: str) -> list[str]:
        return [each for each in self.ground if self.hexes[each]["terrain"] == terrain]

    def nearby(self, centre: str) -> list[dict[str, Any]]:
        """The hexes within two steps."""
        return [
            self.hexes[near] for each in neighbours_of(centre) for near in neighbours_of(each) if near in self.hexes
        ]

    def near_peak(self, centre: str) -> bool:
        return any(row["terrain"] == "mountain" for row in self.nearby(centre))

    def raise_ranges(self) -> None:
        random, lowland = self.random, self.reserved
        inland = [each for each in self.ground if self.height[each] >= 2 and each not in lowland] or self.ground
        for _ in range(ceil(len(self.ground) / 50)):
            peak = max(random.choices(inland, k=6), key=lambda each: (not self.near_peak(each), self.height[each]))
            heading = random.randrange(6)
            for way in (heading, heading + 3):
                here = peak
                for _ in range(random.randint(3, 5)):
                    if not self.height.get(here) or here in lowland:
                        break
                    self.hexes[here]["terrain"] = "mountain"
                    here = neighbours_of(here)[(way + random.choice((0, 0, 1))) % 6]
        for peak in self.of("mountain"):
            for foot in neighbours_of(peak):
                if self.hexes[foot]["terrain"] == "plains" and foot not in lowland and random.random() < 0.25:
                    self.hexes[foot]["terrain"] = "hill"

    def run_rivers(self) -> None:
        """Lays rivers from high ground down to the sea, or into another river."""
        random, hexes = self.random, self.hexes
        springs = self.of("hill") + self.of("mountain")
        random.shuffle(springs)
        springs.sort(key=lambda each: -min(self.height[each], 4))
        wanted = ceil(len(self.ground) / 30)
        for here in springs:
            if not wanted or any("river" in row for row in self.nearby(here)):
                continue
            wanted -= 1
            while self.height[here]:
                hexes[here]["river"] = True
                lower = [each for each in neighbours_of(here) if self.height[each] < self.height[here]]
                if any(hexes[each].get("river") for each in lower):
                    break
                here = max(lower, key=lambda each: (hexes[each]["terrain"] != "mountain", random.random()))

    def grow_plants(self) -> None:
        """Puts woods where it is damp, jungle and desert in the south, and swamp by the rivers' mouths."""
        damp = _noise(self.random, 2.0)
        for each in self.of("plains"):
            row, wet, south = self.hexes[each], damp(each), place(each)[1] > 0.7 * self.rows
            if each in self.reserved:
                continue
            if self.height[each] == 1 and row.get("river") and wet > 0.45:
                row["terrain"] = "swamp"
            elif wet > 0.54:
                row["terrain"] = "jungle" if south and wet > 0.64 else "forest"
            elif wet < 0.3 and south and not row.get("river"):
                row["terrain"] = "desert"
            elif self.random.random() < 0.07:
                row["terrain"] = "hill"

    def found(self, name: str, seat: str, alignment: str) -> dict[str, Any]:
        """Gives a realm the land around its seat, a capital city and a second town."""
        random, hexes = self.random, self.hexes
        taken = [seat]
        for here in taken[:1] + random.sample(neighbours_of(seat), 3):
            free = [each for each in neighbours_of(here) if self.height.get(each) and "owner" not in hexes[each]]
            free = [each for each in free if each not in taken and each not in self.reserved]
            if here in taken:
                taken += free if here == seat else free[:1]
        for each in taken:
            hexes[each]["owner"] = name
        hexes[seat] |= {"bases": random.randint(2, 4), "structures": [random.choice(_LANDMARKS)]}
        if len(taken) > 1:
            hexes[max(taken[1:], key=lambda each: ("river" in hexes[each], -self.height[each]))]["bases"] = 1
        treasury, wisdom = random.randrange(250_000, 500_001, 10_000), random.randint(-1, 3)
        return {
            "name": name,
            "alignment": alignment,
            "capital": seat,
            "treasury": treasury,
            "wisdom": wisdom,
            "military": 2,
        }

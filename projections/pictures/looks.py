"""How owners and series are told apart: by colour, and always by something else as well."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple
from zlib import crc32

from turnledger.projections.formats.characters import width
from turnledger.projections.pictures import svg

# Okabe and Ito's colours for colour-blind readers, less yellow, then Paul Tol's indigo and wine.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#332288", "#56b4e9", "#882255")
_PALE = {"#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"}


class OwnerStyle(NamedTuple):
    """An owner's colour, and initials that no other owner in the picture has."""

    colour: str
    initials: str

    def badges(self, places: Sequence[svg.Point]) -> str:
        """The initials on a lozenge of the colour, at each place."""
        stretch = max(round(svg.measure(self.initials, 11.5)) - 7, 1)
        lozenges = svg.stamp(
            f"m{svg.number(-stretch / 2)} 0h{stretch}", places, f'stroke="{self.colour}" stroke-width="15"'
        )
        ink = "#000" if self.colour in _PALE else "#fff"
        return lozenges + svg.group(
            (svg.text(x, y + 4, self.initials) for x, y in places),
            f'fill="{ink}" font-size="11" font-weight="700" text-anchor="middle"',
        )

    def tint(self) -> str:
        """The colour, pale enough to write on."""
        return "#" + "".join(f"{255 - (255 - part) // 6:02x}" for part in bytes.fromhex(self.colour[1:]))


def looks(groups: Sequence[str], present: Iterable[str | None]) -> dict[str, OwnerStyle]:
    """A look for each name present. That of a name in `groups` depends on `groups` alone."""
    wanted = {name for name in present if name}
    found = {}
    taken: set[str] = set()
    numbered: Counter[str] = Counter()
    for place, name in enumerate(dict.fromkeys([*groups, *sorted(wanted)])):
        choices = _initials(name)
        initials = next((each for each in choices if each not in taken), choices[0])
        while initials in taken:
            numbered[initials[0]] += 1
            initials = f"{initials[0]}{numbered[initials[0]]}"
        taken.add(initials)
        if name in wanted:
            found[name] = OwnerStyle(_colour(name, place, len(groups)), initials)
    return found


def _colour(name: str, place: int, known: int) -> str:
    """An owner's colour. A newcomer's follows from its name, so that it stays the same whoever else comes or goes."""
    spare = COLOURS[known:] or COLOURS
    return COLOURS[place % len(COLOURS)] if place < known else spare[crc32(name.encode(errors="replace")) % len(spare)]


def keys(owners: dict[str, OwnerStyle]) -> list[svg.LegendEntry]:
    """The legend of owners."""
    return [svg.LegendEntry(look.badges([(0, 0)]), name) for name, look in owners.items()]


def _initials(name: str) -> list[str]:
    """Short forms of a name, best first."""
    words = [*filter(None, ("".join(filter(str.isalnum, word)) for word in name.split()))] or ["?"]
    first = words[0][0].upper()
    if width(first) > 1:
        return [*chain(*words)]
    # "Realm 12" must not become R1, which reads as another realm.
    count = words[-1][len(words[-1].rstrip("0123456789")) :]
    if 0 < len(count) <= 3:
        return [count if first.isdigit() else first + count]
    later = [word[0].upper() for word in reversed(words[1:])]
    return [first + letter for letter in chain(later, words[0][1:])] or [first]

"""Made-up names for sample campaigns."""

from collections.abc import Iterator
from random import Random

_HEADS = "Al Bel Bran Cal Cor Dun Eld Fen Gal Har Ist Jor Kel Lor Mar Nor Os Pel Quen Rav Sel Tor Ul Var Wyn Yar"
_MIDDLES = "a e i o en ar il"
_TAILS = "dor wick mere holt gard moor vane ford ria thorn dale mark ness by ton stead reach"


def invented_names(random: Random) -> Iterator[str]:
    """An endless run of one-word names, no two with the same id."""
    heads, tails = _HEADS.split(), _TAILS.split()
    middles, seen = [""], set()
    while True:
        names = [head + middle + tail for head in heads for middle in middles for tail in tails]
        random.shuffle(names)
        for name in names:
            if name not in seen:
                seen.add(name)
                yield name
        middles = [middle + more for middle in middles for more in _MIDDLES.split()]

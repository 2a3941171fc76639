"""Keyed dice: a roll's faces follow from its id and a key, so anyone who has the key can check them."""

import hmac
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from math import comb

from msgspec import Struct

from turnledger.domain.audience import OWN


class Purpose(Struct, frozen=True):
    """What a roll is for, which fixes its dice and its audience (`seen`: OWN, PUBLIC or GM).

    Others see the modifiers of a public roll as one sum, unless `working` is PUBLIC too. `under` succeeds by
    not passing the target; `sign=-1` takes the faces from the modifiers; `naturals` makes a face count as
    another number; a `plain` roll takes no modifier by ruling. `luck` says which faces favour the actor:
    1 high, -1 low, 0 neither.
    """

    name: str
    sides: int = 20
    count: int = 1
    seen: str = OWN
    working: str = OWN
    under: bool = False
    sign: int = 1
    naturals: dict[int, int] | None = None
    plain: bool = False
    luck: int = 1


def key_for(secret: str, audience: str) -> bytes:
    return hmac.digest(bytes.fromhex(secret), audience.encode(), "sha256")


def commitment(key: bytes) -> str:
    return sha256(key).hexdigest()


def throw(key: bytes, roll_id: str, beacon: str, sides: int, count: int) -> list[int]:
    faces = []
    for i in range(count):
        faces.append(1 + int.from_bytes(hmac.digest(key, f"{roll_id}|{beacon}|{i}".encode(), "sha256")) % sides)
    return faces


def face_total(faces: Sequence[int], keep: int = 0, naturals: Mapping[int, int] | None = None) -> int:
    """What faces are worth: the `keep` highest (lowest if negative, all if 0), read through `naturals`."""
    if keep:
        faces = sorted(faces, reverse=keep > 0)[: abs(keep)]
    return sum(naturals.get(face, face) for face in faces) if naturals else sum(faces)


@lru_cache(maxsize=64)
def ways_to_keep(faces: tuple[tuple[int, int], ...], count: int, keep: int) -> dict[int, int]:
    """How many throws of `count` dice give each worth. `faces` are the worth and ways of each face, lowest first.

    Faces are dealt in the order in which they are kept: highest first, or lowest if `keep` is negative.
    """
    ways = Counter({(0, 0): 1})
    for worth, face_ways in reversed(faces) if keep > 0 else faces:
        before, ways = ways, Counter()
        for (dealt, total), n in before.items():
            for showing in range(count - dealt + 1):
                kept = min(showing, max(abs(keep) - dealt, 0))
                ways[dealt + showing, total + kept * worth] += n * comb(count - dealt, showing) * face_ways**showing
    return {total: n for (dealt, total), n in ways.items() if dealt == count}

"""Keyed dice: a roll's faces follow from its id and a key, so anyone who has the key can check them."""

import hmac
import re
from collections.abc import Mapping, Sequence
from hashlib import sha256

from msgspec import Struct

from turnledger.domain import limits
from turnledger.domain.audience import OWN
from turnledger.domain.errors import Refusal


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


class Notation(Struct, frozen=True):
    count: int
    sides: int
    keep: int
    bonus: int


_NOTATION = re.compile(r"(\d{0,9})d(\d{1,9}|%)(?:(kh|kl|dh|dl|k)(\d{0,9}))?((?:[+-]\d{1,9}){0,20})")


def read_notation(text: str) -> Notation:
    """Reads `2d6+3`, `4d6kh3`, `2d20kl1`, `4d6dl1`, `d100` or `d%`."""
    found = _NOTATION.fullmatch(re.sub(r"(?<!\d)\s|\s(?!\d)", "", text.lower().replace("−", "-")))
    if not found:
        raise Refusal(f'"{text[:60]}" is not a roll.', "Write one kind of die, as in 2d6+3, 4d6kh3 or d100.")
    count, sides = int(found[1] or 1), 100 if found[2] == "%" else int(found[2])
    if not (1 <= count <= limits.DICE and 1 <= sides <= limits.SIDES):
        raise Refusal(f"A roll has 1 to {limits.DICE:,} dice, of 1 to {limits.SIDES:,} sides.")
    keep = 0
    if mode := found[3]:
        named = int(found[4] or 1)
        keep = named if mode[0] == "k" else count - named
        if not 1 <= keep <= count:
            raise Refusal(f"{text} would keep {keep} of {count} dice.")
        keep *= -1 if mode in ("kl", "dh") else 1
    return Notation(count, sides, keep, sum(map(int, re.findall(r"[+-]\d+", found[5]))))

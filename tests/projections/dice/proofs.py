"""One proof and its altered forms, which the command line and the page must judge alike."""

import hashlib
import hmac
import json

from tests.drand import REAL_ROUND, REAL_SIGNATURE

KEYS = {"public": "11" * 32, "ærø": "22" * 32}
COMMITMENTS = {audience: hashlib.sha256(bytes.fromhex(key)).hexdigest() for audience, key in KEYS.items()}


def faces(key, roll_id, beacon, sides, count):
    """The faces that a key gives, by the published formula. This shares no code with the product."""
    macs = (hmac.new(bytes.fromhex(key), f"{roll_id}|{beacon}|{i}".encode(), hashlib.sha256) for i in range(count))
    return [1 + int(mac.hexdigest(), 16) % sides for mac in macs]


def roll(roll_id, audience, sides, count=1, beacon="draw 4 – “8 15”", key=None):
    thrown = faces(key or KEYS[audience], roll_id, beacon, sides, count)
    return {"id": roll_id, "audience": audience, "beacon": beacon, "sides": sides, "faces": thrown, "source": "keyed"}


def valid_proof():
    rolls = [
        roll("3/ærø/war", "public", 1000, 2),
        roll("3/ærø/harvest", "ærø", 20),
        roll("3/ærø/harvest#2", "ærø", 6, 3),
    ]
    return {"turn": 3, "keys": dict(KEYS), "commitments": dict(COMMITMENTS), "rolls": rolls}


def altered_proof(change):
    """The JSON of the valid proof after `change` has altered it in place."""
    proof = valid_proof()
    change(proof)
    return json.dumps(proof, ensure_ascii=False, indent=1)


def _first(**fields):
    return lambda proof: proof["rolls"][0].update(fields)


def _other_key(proof):
    """Swaps in another key, with faces and a commitment to match, which is the best that a cheat can do."""
    proof["keys"]["public"] = key = "33" * 32
    proof["commitments"]["public"] = hashlib.sha256(bytes.fromhex(key)).hexdigest()
    proof["rolls"][0] = roll("3/ærø/war", "public", 1000, 2, key=key)


FAILING = {
    "face": (lambda proof: proof["rolls"][0]["faces"].reverse(), "and its key gives"),
    "beacon": (_first(beacon="another"), "and its key gives"),
    "key": (lambda proof: proof["keys"].update(public="33" * 32), "does not match its commitment"),
    "key and commitment": (_other_key, "No key in the proof matches"),
    "other turn": (lambda proof: proof["rolls"].append(roll("30/ærø/war", "public", 20)), "is not a roll of turn 3"),
    "twice": (lambda proof: proof["rolls"].append(roll("3/ærø/war", "public", 6)), "3/ærø/war is in the proof"),
    "no key": (_first(audience="constructor"), "needs the key of constructor"),
    "table face": (_first(source="table", faces=[1001]), "a face that a d1000 does not have"),
    "keyless": (lambda proof: proof.update(keys={}, commitments={}, rolls=[]), "holds no key"),
}
MALFORMED = {
    "no rolls": lambda proof: proof.pop("rolls"),
    "short key": lambda proof: proof["keys"].update(public="11"),
    "no sides": _first(sides=0),
    "no faces": _first(faces=[]),
    "text face": _first(faces=["1"]),
    "source": _first(source="trusted"),
    "many dice": _first(faces=[1] * 1001),
    "long beacon": _first(faces=[1] * 1000, beacon="b" * 250_000),
}
PASTED = {
    "marked": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "fenced": lambda text: f"Here it is:\n```json\n{text}\n```\nHappy now?",
    "forum": lambda text: "[code]" + text.replace("\n ", "\n\xa0") + "[/code]",
}
_PUBLIC, _OWN = COMMITMENTS.values()
DAMAGED_COMMITMENTS = {
    "cut": f"{_PUBLIC}\n{_OWN[:63]}",
    "too long": f"{_PUBLIC}\n{_OWN}0",
    "a letter for a digit": f"{_PUBLIC}\n{_OWN[:30]}O{_OWN[31:]}",
    "abridged": f"{_PUBLIC}\n{_OWN[:16]}…",
    "an invisible character": f"{_PUBLIC}\n{_OWN[:30]}\u200b{_OWN[30:]}",
}
COMPLETE_COMMITMENTS = {
    "one of two wrapped": f"{_PUBLIC}\n{_OWN[:40]}\n  {_OWN[40:]}",
    "whole report": f"The head of the former history is {'ab' * 32}.\nrolled with the beacon “{REAL_SIGNATURE}”."
    f"\nHead: {'cd' * 32}\nturn 3: {_PUBLIC}\nturn 3: {_OWN}\nturn 4: {'ef' * 32}",
}
BEACON_WARNINGS = [
    ({"draw 4 – “8 15”": ""}, "No lock named"),
    ({"draw 4 – “8 15”": "the lottery"}, "hide other spellings"),
]


def with_drand(proof, number=REAL_ROUND):
    proof["rolls"] = [roll("3/ærø/war", "public", 20, beacon=REAL_SIGNATURE)]
    proof["sources"] = {REAL_SIGNATURE: f"drand:{number}"}

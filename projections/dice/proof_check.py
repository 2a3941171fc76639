"""Checks a proof with no ledger at hand. checker.js does the same in a browser; keep the two in step."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from turnledger.domain.dice import commitment, throw
from turnledger.domain.words import counted
from turnledger.projections.dice import drand
from turnledger.projections.dice.beacons import doubt_about, exact_text, source_text
from turnledger.projections.dice.proof import KeySet, Proof, ProofRoll
from turnledger.projections.document import Block, Bullets, Document, Heading, Item, Mono, Paragraph, Strong, section


class CheckedKey(Struct):
    """One key of a proof. `commitment` is computed from it, and `compared` says that this was published."""

    audience: str
    commitment: str
    rolls: int
    compared: bool


class ProofCheck(Struct):
    """The findings on a proof.

    Of the `keyed` rolls that follow from their keys, `proven` are under a published commitment.

    `beacons` counts the rolls of each beacon, and `sources` are the proof's. No roll is proven if its beacon is among
    the `doubts`, which say why.
    """

    turn: int
    ok: bool = True
    keyed: int = 0
    proven: int = 0
    keys: list[CheckedKey] = []
    beacons: dict[str, int] = {}
    table: list[str] = []
    withheld: list[str] = []
    problems: list[str] = []
    sources: dict[str, str] = {}
    doubts: dict[str, str] = {}


def check(proof: Proof, published: Iterable[str] = ()) -> ProofCheck:
    wanted, found = dict.fromkeys(published), ProofCheck(proof.turn, withheld=proof.withheld, sources=proof.sources)
    for each in proof.key_sets():
        _check_set(each, wanted, found)
    ids = Counter(roll.id for each in proof.key_sets() for roll in each.rolls)
    found.problems += [f"{roll} is in the proof {times} times." for roll, times in ids.items() if times > 1]
    held = {key.commitment for key in found.keys}
    found.problems += [f"No key in the proof matches the commitment {each}." for each in wanted if each not in held]
    for beacon, source in proof.sources.items():
        if (number := drand.round_of(source)) and not drand.is_signature_of(number, beacon):
            found.problems.append(f"The beacon is not the signature of drand round {number}.")
    if not found.keys:
        found.problems.append("The proof holds no key.")
    found.ok = not found.problems
    return found


def _check_set(given: KeySet, published: dict[str, None], found: ProofCheck) -> None:
    keys: dict[str, CheckedKey] = {}
    for audience, key in given.keys.items():
        own = commitment(bytes.fromhex(key))
        keys[audience] = CheckedKey(audience, own, 0, own in published)
        if own != given.commitments.get(audience, "").lower():
            found.problems.append(f"The key of {audience} does not match its commitment in the proof.")
    found.problems += [f"The commitment of {name} has no key." for name in given.commitments if name not in keys]
    found.keys += keys.values()
    for roll in given.rolls:
        if fault := _fault(roll, found.turn, given.keys.get(roll.audience)):
            found.problems.append(f"{roll.id} {fault}.")
        elif roll.source == "table":
            found.table.append(roll.id)
        else:
            keys[roll.audience].rolls += 1
            found.keyed += 1
            # A proof from version 0.1 has no sources at all, and only its reader can check its beacon.
            doubt = roll.beacon and found.sources and doubt_about(roll.beacon, found.sources.get(roll.beacon, ""))
            if doubt:
                found.doubts[roll.beacon] = doubt
            found.proven += keys[roll.audience].compared and roll.beacon not in found.doubts
            found.beacons[roll.beacon] = found.beacons.get(roll.beacon, 0) + 1


def _fault(roll: ProofRoll, turn: int, key: str | None) -> str:
    if not roll.id.startswith(f"{turn}/"):
        return f"is not a roll of turn {turn}"
    if not all(1 <= face <= roll.sides for face in roll.faces):
        return f"shows a face that a d{roll.sides} does not have"
    if roll.source == "table":
        return ""
    if key is None:
        return f"needs the key of {roll.audience}, which is not in the proof"
    true = throw(bytes.fromhex(key), roll.id, roll.beacon, roll.sides, len(roll.faces))
    return "" if true == roll.faces else f"shows {faces_text(roll.faces)}, and its key gives {faces_text(true)}"


def faces_text(faces: Iterable[int]) -> str:
    return " ".join(map(str, faces))


def _verdict(found: ProofCheck) -> str:
    waiting = found.keyed - found.proven
    if not found.keyed:
        return "The proof has no keyed roll, so it proves none."
    if found.doubts:
        return f"Not proven: the beacon is in doubt. {next(iter(found.doubts.values()))}"
    if not waiting:
        return f"Proven: {counted(found.proven, 'roll')}, by keys that match the published commitments."
    proven = f"Proven: {counted(found.proven, 'roll')}. " if found.proven else ""
    return f"{proven}Not proven yet: {counted(waiting, 'roll')}, true to keys that are still to be compared."


def _beacon_advice(beacon: str, found: ProofCheck) -> str:
    source = found.sources.get(beacon)
    if beacon in found.doubts:
        return found.doubts[beacon]
    if not source:
        return "This proof does not name its source. Unless the lock named one, the GM could have chosen these dice."
    if drand.round_of(source):
        return f"drand signed it as {source_text(source)}. See that the lock named that round, and reached you before."
    return f"See that it is the value of {source_text(source)}, and that the lock named that source."


def checked_document(found: ProofCheck) -> Document:
    """The findings on a proof that passed."""
    blocks: list[Block] = [Paragraph((Strong(_verdict(found)),))]
    for compared, title in ((True, "Commitments that match"), (False, "Commitments still to be compared")):
        keys = [key for key in found.keys if key.compared == compared]
        lines = [(f"{key.audience} ({counted(key.rolls, 'roll')}): ", Mono(key.commitment)) for key in keys]
        blocks += section(title, [Bullets(lines)])
    if not all(key.compared for key in found.keys):
        how = f"Compare them with those published when turn {found.turn} opened, or give those with "
        blocks.append(Paragraph((how, Mono("--commitment"), ".")))
    if any(found.beacons):
        beacons = [
            Item((f"{counted(n, 'roll')}: ", Mono(exact_text(beacon))), [_beacon_advice(beacon, found)])
            if beacon
            else f"{counted(n, 'roll')}: no beacon"
            for beacon, n in found.beacons.items()
        ]
        blocks += [Heading("Beacon"), Bullets(beacons)]
    elif found.keyed:
        blocks.append(Paragraph("No beacon was used, so the GM could have known these dice beforehand."))
    blocks += section("Table dice, which no key proves", [Bullets([(Mono(roll),) for roll in found.table])])
    blocks += section("Keys not out yet, or another actor’s", [Bullets([(Mono(roll),) for roll in found.withheld])])
    blocks.append(Paragraph("Only faces are proven: a modifier could still be wrong, or a roll left out."))
    return Document(f"Proof of turn {found.turn}", blocks)

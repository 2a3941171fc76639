"""Checks a proof with no ledger at hand. checker.js does the same in a browser; keep the two in step."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from turnledger.domain import hints, limits
from turnledger.domain.dice import commitment, throw
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.words import counted
from turnledger.projections.dice.proof import KeySet, Proof, Thrown
from turnledger.projections.document import Block, Bullets, Document, Heading, Mono, Paragraph, Strong

"""Characters of ids and beacons, each counted once for every die that it goes into."""
IN_PAGE = '<script type="application/json" id="given">'
_HEX = re.compile(r"[0-9a-fA-F]{64}")


class CheckedKey(Struct):
    """`commitment` is worked out from the key. `compared` says whether it is one that was published."""

    audience: str
    commitment: str
    rolls: int
    compared: bool


class Checked(Struct):
    """Of the `keyed` rolls that follow from their keys, `proven` are under a published commitment."""

    turn: int
    ok: bool = True
    keyed: int = 0
    proven: int = 0
    keys: list[CheckedKey] = []
    beacons: dict[str, int] = {}
    table: list[str] = []
    withheld: list[str] = []
    problems: list[str] = []


def read_proof(text: str, source: str = "") -> Proof:
    """Reads a proof as it is pasted or saved: in a code fence, among other words, or in its own page."""

    def refusal(message: str) -> Refusal:
        return Refusal(Problem(message, source), hints.WHOLE_PROOF)

    if len(text) > limits.FILE_BYTES:
        raise refusal(f"A proof has at most {limits.FILE_BYTES // 10**6} MB.")
    if IN_PAGE in text:
        text = text.partition(IN_PAGE)[2].partition("</script>")[0]
    if "{" not in text:
        raise refusal("There is no proof in this.")
    text = "{" + text.partition("{")[2].rpartition("}")[0] + "}"
    # Forums indent with hard spaces, and some editors curl every quote.
    text = re.sub(r"(?m)^[ \xa0]+", "", text if '"' in text else re.sub("[“”]", '"', text))
    try:
        proof = msgspec.json.decode(text, type=Proof)
    except msgspec.ValidationError as error:
        raise refusal(f"This is not a proof: {error}.") from None
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise refusal("This proof is cut short or garbled: it is not valid JSON.") from None
    if fault := next(_malformed(proof), None):
        raise refusal(fault)
    return proof


def _malformed(proof: Proof) -> Iterator[str]:
    dice = hashed = 0
    if not 0 < proof.turn < limits.NUMBER:
        yield "A proof's turn is a number from 1."
    for each in proof.key_sets():
        for what, values in (("key", each.keys), ("commitment", each.commitments)):
            for audience, value in values.items():
                if not _HEX.fullmatch(value):
                    yield f'The {what} of "{audience[:60]}" is not 64 hexadecimal digits.'
        for roll in each.rolls:
            dice += len(roll.faces)
            hashed += len(roll.faces) * (len(roll.id) + len(roll.beacon))
            if not (1 <= len(roll.faces) <= limits.DICE and 1 <= roll.sides <= limits.SIDES):
                yield f"{roll.id[:200]} is not 1 to {limits.DICE:,} dice of 1 to {limits.SIDES:,} sides."
            if roll.source not in ("keyed", "table"):
                yield f'The source of {roll.id[:200]} is neither "keyed" nor "table".'
    if dice > limits.PROOF_DICE or hashed > limits.PROOF_HASHED:
        yield f"This proof is too large: the limit is {limits.PROOF_DICE:,} dice, and fewer with a long beacon."


def read_commitments(typed: Iterable[str], turn: int) -> list[str]:
    """Takes them with a label or quotes around them, or broken over lines.

    A report lists the ledger's head and another turn's commitments beside them, and people copy the lot.
    """
    found: list[str] = []
    pattern, other = r"\b[0-9a-f]{64}\b", rf"(?:head of the ledger|\bturn (?!{turn}\b)\d+)\W+[0-9a-f]{{64}}"
    for text in typed:
        own = re.sub(other, "", text.lower())
        runs = re.findall(pattern, own) or re.findall(pattern, "".join(own.split()))
        if not runs:
            raise Refusal(
                f'"{text[:80]}" is not a commitment for turn {turn}, which is 64 hexadecimal digits.',
                "Copy it whole from the report that opened the turn.",
            )
        found += runs
    return list(dict.fromkeys(found))


def check(proof: Proof, published: Iterable[str] = ()) -> Checked:
    wanted, found = dict.fromkeys(published), Checked(proof.turn, withheld=proof.withheld)
    for each in proof.key_sets():
        _check_set(each, wanted, found)
    ids = Counter(roll.id for each in proof.key_sets() for roll in each.rolls)
    found.problems += [f"{roll} is in the proof {times} times." for roll, times in ids.items() if times > 1]
    held = {key.commitment for key in found.keys}
    found.problems += [f"No key in the proof matches the commitment {each}." for each in wanted if each not in held]
    if not found.keys:
        found.problems.append("The proof holds no key.")
    found.ok = not found.problems
    return found


def _check_set(given: KeySet, published: dict[str, None], found: Checked) -> None:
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
            found.proven += keys[roll.audience].compared
            found.beacons[roll.beacon] = found.beacons.get(roll.beacon, 0) + 1


def _fault(roll: Thrown, turn: int, key: str | None) -> str:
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


def checked_document(found: Checked) -> Document:
    """For a proof that passed."""
    waiting = found.keyed - found.proven
    if not found.keyed:
        verdict = "The proof has no keyed roll, so it proves none."
    elif not waiting:
        verdict = f"Proven: {counted(found.proven, 'roll')}, by keys that match the published commitments."
    else:
        verdict = f"Proven: {counted(found.proven, 'roll')}. " * bool(found.proven)
        verdict += f"Not proven yet: {counted(waiting, 'roll')}, true to keys that are still to be compared."
    blocks: list[Block] = [Paragraph((Strong(verdict),))]
    for compared, title in ((True, "Commitments that match"), (False, "Commitments still to be compared")):
        if keys := [key for key in found.keys if key.compared == compared]:
            lines = [(f"{key.audience} ({counted(key.rolls, 'roll')}): ", Mono(key.commitment)) for key in keys]
            blocks += [Heading(title), Bullets(lines)]
    if not all(key.compared for key in found.keys):
        how = f"Compare them with those published when turn {found.turn} opened, or give those with "
        blocks.append(Paragraph((how, Mono("--commitment"), ".")))
    if any(found.beacons):
        lines = [(f"{counted(n, 'roll')}: ", Mono(beacon or "(none)")) for beacon, n in found.beacons.items()]
        blocks += [Heading("Beacon"), Bullets(lines), Paragraph("Compare it with the source named at the lock.")]
    elif found.keyed:
        blocks.append(Paragraph("No beacon was used, so the GM could have known these dice beforehand."))
    for title, ids in (("Table dice, which no key proves", found.table), ("Keys not out yet", found.withheld)):
        if ids:
            blocks += [Heading(title), Bullets([(Mono(roll),) for roll in ids])]
    blocks.append(Paragraph("Only faces are proven: a modifier could still be wrong, or a roll left out."))
    return Document(f"Proof of turn {found.turn}", blocks)

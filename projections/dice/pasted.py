"""Reads a proof and its commitments as people paste them. checker.js does the same; keep the two in step."""

import re
from collections.abc import Iterable, Iterator

import msgspec

from turnledger.domain import hints, limits
from turnledger.domain.errors import Problem, Refusal
from turnledger.projections.dice.proof import Proof

IN_PAGE = '<script type="application/json" id="given">'
_MOST_BEACONS = 100
_HEX = re.compile(r"[0-9a-fA-F]{64}")
_COMMITMENT = re.compile(r"\b[0-9a-f]{64}\b")
_WRAPPED_COMMITMENT = re.compile(r"\b(?:[0-9a-f]\s*){63}[0-9a-f]\b")
_FRAGMENT = re.compile(r"\w{0,64}[0-9a-f]{12}\w{0,64}")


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
    if len(proof.sources) > _MOST_BEACONS:
        yield f"A turn has at most {_MOST_BEACONS} beacons."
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
    """Takes commitments with a label or quotes around them, or broken over lines. A damaged one is refused.

    People copy whole reports, so the other hashes in one are passed over: heads, beacons and other turns' commitments.
    """
    labels = rf"\bhead(?: of the ledger| of the former history is)?|\bbeacon|\bturn (?!{turn}\b)\d+"
    other_hashes = re.compile(rf"(?:{labels})\W{{1,9}}[0-9a-f]{{12,}}")
    found: list[str] = []
    for text in typed:
        own = other_hashes.sub("", text.lower())
        rest = _COMMITMENT.sub("|", own)
        commitments = _COMMITMENT.findall(own) + ["".join(each.split()) for each in _WRAPPED_COMMITMENT.findall(rest)]
        damaged = _FRAGMENT.search(_WRAPPED_COMMITMENT.sub("|", rest))
        if damaged or not commitments:
            shown = damaged[0] if damaged else text
            raise Refusal(
                f'"{shown[:80]}" is not a commitment for turn {turn}, which is 64 hexadecimal digits.',
                "Copy it whole from the report that opened the turn.",
            )
        found += commitments
    return list(dict.fromkeys(found))

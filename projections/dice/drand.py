"""drand's quicknet, a public beacon that signs a new round every three seconds. Nothing here uses the network."""

import re
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import TYPE_CHECKING

from turnledger.domain.lazy import LazyModule

if TYPE_CHECKING:
    import py_arkworks_bls12381 as bls
else:
    bls = LazyModule("py_arkworks_bls12381")

CHAIN = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
PUBLIC_KEY = (
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451"
    "0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
)
RELAYS = ("https://api.drand.sh", "https://drand.cloudflare.com", "https://api2.drand.sh", "https://api3.drand.sh")
SIGNATURE_TAG = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"
_FIRST_ROUND = datetime.fromtimestamp(1692803367, UTC)
_PERIOD = timedelta(seconds=3)


def round_of(source: str) -> int | None:
    """The round that a lock's source names, as in `drand:657413`. None for any other source."""
    found = re.fullmatch(r"drand:([1-9][0-9]{0,9})", source)
    return int(found[1]) if found else None


def due_at(number: int) -> datetime:
    return _FIRST_ROUND + _PERIOD * (number - 1)


def due_text(number: int) -> str:
    return f"{due_at(number):%Y-%m-%d %H:%M:%S} UTC"


def first_round_after(moment: datetime) -> int:
    return (moment - _FIRST_ROUND) // _PERIOD + 2


def round_url(number: int | str, relay: str = RELAYS[0]) -> str:
    return f"{relay.rstrip('/')}/{CHAIN}/public/{number}"


def is_signature_of(number: int, signature: str) -> bool:
    """Whether drand signed a round with this signature, written in its one lower-case hexadecimal form."""
    try:
        point = bls.G1Point.from_compressed_bytes(bytes.fromhex(signature))
    except (ValueError, TypeError):
        return False
    message = bls.G1Point.hash_to_curve(sha256(number.to_bytes(8)).digest(), SIGNATURE_TAG)
    key = bls.G2Point.from_compressed_bytes(bytes.fromhex(PUBLIC_KEY))
    is_canonical = point.to_compressed_bytes().hex() == signature
    return is_canonical and bls.GT.pairing_check([point, -message], [bls.G2Point(), key])

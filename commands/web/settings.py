"""What a worker is told when it starts, and the limits that it keeps. docs/hosting.md states them."""

import re
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

from msgspec import Struct

from turnledger.domain import limits
from turnledger.domain.errors import Refusal
from turnledger.ledger_store import is_url

PLAYER_BYTES = 100_000
GM_BYTES = limits.FILE_BYTES + 1_000_000
BACKUP_BYTES = 500_000_000
REQUESTS_A_MINUTE = 600
SUBMISSIONS_A_MINUTE = 30
FAILED_SIGN_INS_A_MINUTE = 60
SECONDS = 30.0
DOWNLOAD_SECONDS = 600.0
JOBS = 2
"""How many children run at once for the GM, and again for everyone else."""
WAITING_JOBS = 4
SQL_ROWS = 1_000
COOKIE_DAYS = 400


class Settings(Struct, frozen=True):
    """The settings of a web worker.

    `url` is where players reach the app, if not at `host`. `founder` is the hash of the link that `serve` printed
    when there was no ledger to keep it in.
    """

    location: str
    host: str = "127.0.0.1"
    url: str = ""
    seconds: float = SECONDS
    founder: str = ""

    @property
    def base(self) -> str:
        """The path under which the app is served."""
        return urlsplit(self.url).path

    @property
    def cookie(self) -> str:
        """The name of the sign-in cookie.

        Browsers share cookies between a host's ports, so each campaign's has its own name.
        """
        if is_url(self.location):
            place = re.sub(r"//[^/]*@|password=[^&]*", "", self.location)
        else:
            place = str(Path(self.location).resolve())
        return f"turnledger-{sha256(place.encode(errors='replace')).hexdigest()[:12]}"


def body_limit(is_gm: bool, path: str) -> int:
    """The most bytes that a request may carry."""
    if not is_gm:
        return PLAYER_BYTES
    return BACKUP_BYTES if path == "/restore" else GM_BYTES


def checked_url(url: str) -> str:
    url = url.strip().rstrip("/")
    if not re.fullmatch(r"https?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?(?:/[\w~-][\w.~-]*)*", url, re.ASCII):
        raise Refusal("That is not an address for the app.", "Write it like https://games.example.org/vale.")
    return url

"""Audiences. One is `public`, `gm`, or actor ids joined by commas; a viewer is just one of those words."""

from functools import lru_cache
from typing import Final

PUBLIC: Final = "public"
GM: Final = "gm"
OWN: Final = "@own"
"""In a declaration: whichever actor the thing belongs to."""
NOBODY: Final = ""
"""Bookkeeping that is shown to no one."""
RESERVED: Final = (PUBLIC, GM)


@lru_cache(maxsize=65_536)
def among(*parties: str | None) -> str:
    """The audience made of these audiences or actor ids. The GM is always part of it."""
    names = {name for party in parties if party for name in party.split(",")} - {GM}
    return PUBLIC if PUBLIC in names else ",".join(sorted(names)) or GM


@lru_cache(maxsize=65_536)
def overlap(first: str, second: str) -> str:
    """The audience of those who belong to both."""
    if PUBLIC in (first, second):
        return second if first == PUBLIC else first
    return among(*set(first.split(",")) & set(second.split(",")))


def sees(viewer: str, audience: str) -> bool:
    """Whether a viewer belongs to an audience."""
    if audience in (PUBLIC, viewer):
        return True
    if viewer == GM:
        return audience != NOBODY
    return "," in audience and viewer in audience.split(",")

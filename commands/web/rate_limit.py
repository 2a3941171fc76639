"""Limits on how often one sender may do something."""

from collections import Counter
from collections.abc import Hashable
from time import monotonic

from turnledger.commands.web.errors import Denied


class RateLimiter:
    """Counts requests by key, and starts again each minute."""

    def __init__(self) -> None:
        self._minute = 0
        self._counts: Counter[Hashable] = Counter()

    def count(self, key: Hashable, most: int, what: str) -> None:
        if (minute := int(monotonic() // 60)) != self._minute:
            self._minute, self._counts = minute, Counter()
        self._counts[key] += 1
        if self._counts[key] > most:
            raise Denied(429, f"That is more than {most} {what} in a minute.", "Wait a minute, and try again.")

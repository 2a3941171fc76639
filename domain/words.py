"""Small pieces of English for messages."""

from collections import Counter
from collections.abc import Iterable


def counted(count: int, one: str, many: str = "") -> str:
    """`1 action`, `1,200 actions`."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def either(words: Iterable[str]) -> str:
    """`law, temple or trade`."""
    *others, last = words
    return f"{', '.join(others)} or {last}" if others else last


def tallied(words: Iterable[str]) -> list[str]:
    """Each word once: `temple ×2`, `palace`."""
    return [word if number == 1 else f"{word} ×{number}" for word, number in Counter(words).items()]

"""Small pieces of English for messages."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator

NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def capitalized(text: str) -> str:
    """The text with a capital first letter. Unlike `str.capitalize`, it leaves the names in the rest alone."""
    return text[:1].upper() + text[1:]


def excerpt(text: str, length: int) -> str:
    """The first `length` characters of a text, with an ellipsis if there is more."""
    return text if len(text) <= length else f"{text[:length]}…"


def counted(count: int, one: str, many: str = "") -> str:
    """A number with its noun: `1 action`, `1,200 actions`."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def plural(noun: str) -> str:
    """The plural of a noun: `hexes`, `policies`, `heroes`, `realms`."""
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh", "o")) else "s")


def listed(words: list[str], joiner: str = "and") -> str:
    """Words as a list in a sentence: `law, temple and trade`."""
    return f" {joiner} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def either(words: list[str]) -> str:
    return listed(words, "or")


def numbered_names(stem: str, ending: str = "") -> Iterator[str]:
    """Names to try until one is free: `demo`, `demo-2`, `demo-3` and so on, each with an `ending`."""
    yield stem + ending
    yield from (f"{stem}-{number}{ending}" for number in itertools.count(2))


def tallied(words: Iterable[str]) -> list[str]:
    """Each word once: `temple ×2`, `palace`."""
    return [word if number == 1 else f"{word} ×{number}" for word, number in Counter(words).items()]

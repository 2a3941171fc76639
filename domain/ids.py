"""Ids: what a name comes to once case, spacing and typography are set aside."""

import re
import unicodedata
from functools import lru_cache

APOSTROPHES = "'’‘ʼ`´"
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_COMPARISON = re.compile(r"!=|[<>=≠≤≥]")
_NO_APOSTROPHES = dict.fromkeys(map(ord, APOSTROPHES))


def is_letter(char: str) -> bool:
    """Whether a character is a letter or digit of any script, or a mark such as many scripts write vowels with."""
    return unicodedata.category(char)[0] in "LNM"


def is_silent(char: str) -> bool:
    """Whether a character is an apostrophe or invisible. Such a one is no letter, and does not separate words."""
    return char in APOSTROPHES or unicodedata.category(char) == "Cf"


@lru_cache(maxsize=65_536)
def slug(name: str) -> str:
    """The id that a name gives: `Thieves’ Guild` is `thieves-guild`."""
    text = name.translate(_NO_APOSTROPHES)
    if text.isascii():
        return "-".join(_ASCII_WORD.findall(text.lower()))
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return "-".join("".join(c if is_letter(c) else " " for c in folded if not is_silent(c)).split())


def sentence_key(text: str) -> str:
    """What two sentences are compared by: their words, and the signs that tell `a > b` from `a < b`."""
    return slug(text) + "".join(_COMPARISON.findall(text))


def field_name(label: str) -> str:
    """The field or key that a label gives: `Life Quality` is `life_quality`."""
    return slug(label).replace("-", "_")

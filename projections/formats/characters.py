"""Makes untrusted characters harmless, and measures them."""

import re
from unicodedata import category, east_asian_width

_BREAKS = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
# Controls drive terminals and are illegal in XML, and a lone surrogate cannot be encoded.
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# These would reorder the figures that follow a name.
_DIRECTIONS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def clean(text: str) -> str:
    """The text with one kind of line break, and with tabs as its only other control character."""
    if text.isprintable():
        return text
    return _DIRECTIONS.sub("", _CONTROLS.sub("\ufffd", _BREAKS.sub("\n", text)))


def one_line(text: str) -> str:
    """The text made clean, with spaces for line breaks and tabs."""
    return clean(text).replace("\n", " ").replace("\t", " ")


def width(text: str) -> int:
    """How many columns clean text takes in a terminal."""
    if text.isascii():
        return len(text)
    return sum(
        2 if east_asian_width(character) in "WF" else 1
        for character in text
        if category(character) not in ("Mn", "Me", "Cf")
    )

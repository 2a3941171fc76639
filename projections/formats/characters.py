"""Makes untrusted characters harmless, and measures them."""

import re
from typing import TYPE_CHECKING

from turnledger.domain.lazy import LazyModule

if TYPE_CHECKING:
    import wcwidth
else:
    wcwidth = LazyModule("wcwidth")  # Its tables take a tenth of an everyday command's time to load.

_BREAKS = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
# Controls drive terminals and are illegal in XML, and a lone surrogate cannot be encoded.
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# These would reorder the figures that follow a name.
_DIRECTIONS = re.compile("[\u202a-\u202e\u2066-\u2069]")
# Latin letters, dashes, quotation marks, arrows, signs of arithmetic, and the lines and blocks of bars.
_ONE_COLUMN_EACH = re.compile("[\x00-\u02ff\u2010-\u2027\u2190-\u22ff\u2500-\u259f]*")


def clean(text: str) -> str:
    """The text with one kind of line break, and with tabs as its only other control character."""
    if text.isprintable():
        return text
    return _DIRECTIONS.sub("", _CONTROLS.sub("\ufffd", _BREAKS.sub("\n", text)))


def one_line(text: str) -> str:
    """The text made clean, with spaces for line breaks and tabs."""
    return text if text.isprintable() else clean(text).replace("\n", " ").replace("\t", " ")


def width(text: str) -> int:
    """How many columns clean text takes in a terminal."""
    if text.isascii() or _ONE_COLUMN_EACH.fullmatch(text):
        return len(text)
    return max(wcwidth.wcswidth(text), 0)

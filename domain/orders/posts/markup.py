"""Markdown and typography: bullets, ticks, emphasis, escapes and curly quotes.

Whatever follows a line's first colon may be a player's free text, so it is changed as little as possible.
"""

import re
from collections import Counter
from typing import TYPE_CHECKING

from turnledger.domain.lazy import LazyModule

if TYPE_CHECKING:
    import html
else:
    html = LazyModule("html")

# Terminal colour codes go too. Joiners between letters of other scripts, or between emoji, are part of the spelling.
INVISIBLE = re.compile(
    r"\x1b\[[\d;]{0,40}m"
    r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff]"
    r"|(?<![^\x00-\x7f])[\u200c\u200d]+|[\u200c\u200d](?![^\x00-\x7f])"
)
_FENCE = re.compile(r"^(?:```|~~~)(?:[\w+-]{0,12}(?<!end)$)?|```$", re.I)
# An X in the Latin, Cyrillic, Greek and full-width alphabets, and the signs that look like one or like a tick.
_TICK = r"[\[［] ?[xXхХχΧｘＸ×✕✖✗✘vV√✓✔+]\ufe0f? ?[\]］]|[☑☒✅✓✔🗹]"
_LEAD = re.compile(
    r"(?: |[-–—+*](?=[ \[]|[^\W\d]|$)|-+(?=[ \[])|[•·§▪▫■□◦●○‣⁃∙►▶➤→\ufe0f\uf0a7\uf0b7]"
    rf"|\(?\d\d?(?:\)|\.(?!\d))|\(?[a-z]\) |{_TICK})*+"
)
_ESCAPE = re.compile(r"\\(?!#|//|<!--)([!-/:-@\[-`{-~]|$)")
_ENTITY = re.compile(r"&#?\w{2,8};")
_EMPHASIS = re.compile(r"\*+|_+|`+|\|\|")
_STRAIGHT = str.maketrans("“”„‟«»‘’‚‛：", '""""""\'\'\'\':')


def strip_markup(text: str) -> str:
    """A line without bullets, numbering, ticks, fences, emphasis, escapes and curly quotes."""
    head, colon, free = _FENCE.sub("", text.strip()).partition(":")
    if "&" in head:
        head = INVISIBLE.sub("", _ENTITY.sub(lambda entity: html.unescape(entity[0]), head))
    head = _strip_bullet(_ESCAPE.sub(r"\1", " ".join(head.split())).translate(_STRAIGHT))
    unclosed: Counter[str] = Counter()

    def drop(mark: re.Match[str]) -> str:
        before, after = head[mark.start() - 1 : mark.start()], head[mark.end() : mark.end() + 1]
        if (before.isalnum() and after.isalnum()) or before == after == " ":
            return mark[0]
        unclosed[mark[0][0]] += len(mark[0]) if before in " *_`|" else -len(mark[0])
        return ""

    head = _strip_bullet(_EMPHASIS.sub(drop, head))
    # Emphasis that opened before the colon closes just after it, or at the end of the line.
    start, stop = 0, len(free)
    while start < stop and unclosed[free[start]] > 0:
        unclosed[free[start]] -= 1
        start += 1
    while start < stop and unclosed[free[stop - 1]] > 0:
        unclosed[free[stop - 1]] -= 1
        stop -= 1
    return (head + colon + free[start:stop]).strip()


def has_bullet(text: str) -> bool:
    """Whether a line starts with a bullet, a number or a tick."""
    text = text.strip()
    return _strip_bullet(text) != text


def _strip_bullet(text: str) -> str:
    # A star that touches its word opens emphasis, whose other half is still to be found.
    return text if re.match(r"\*[^\W\d]", text) else _LEAD.sub("", text, count=1)

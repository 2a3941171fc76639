"""The lines that start and end a block of orders."""

import re

from msgspec import Struct

from turnledger.domain.orders.comments import strip_comment
from turnledger.domain.orders.posts.markup import strip_markup

_HEADER = re.compile(
    r"(?:-?#{1,6} ?|@[\w.]{1,40},? |[-=]{2,9} ?|\[|[^\w\x00-\x7f]{1,4} ?)?"
    r"(?P<chatty>(?:here are |here's |these are )?(?:my |our |the ))?"
    r"(?:new |revised |updated |corrected |final |(?P<more>more |additional ))?(?P<secret>secret )?"
    r"(?:turn #?(?P<turn>\d{1,9})[ ,:–—-]{1,3})?orders +for\b[ :]*+(?P<rest>.*)",
    re.I,
)
_TURN = re.compile(r"(?:\b(?:for|on|in) )?\bturn[ :]{0,2}#?(\d{1,9})\b[)\]]?", re.I)
_QUOTED_NAME = re.compile(r'["“]([^"”]*:[^"”]*)["”]')
_NO_NAME = re.compile(r"(?:the )?(?:this|next|last) (?:turn|week|round|month)\b|the turn$", re.I)
_TRIM = ' ,;:.!-–—=#/|"*_'
_END = re.compile(r"[-=\[(/ ]*+end(?:(?: of)?(?: my)?(?: secret)? (?:orders|turn))?[-=\]).! ]*+(?:#.*)?", re.I)


class Header(Struct, frozen=True):
    """The first line of a block. `actor` is empty if it names only the turn, and `order` is what follows its colon.

    A `chatty` header, such as "Here are my orders for Aurel:", may only announce the real one.
    """

    actor: str
    turn: int | None = None
    more: bool = False
    secret: bool = False
    chatty: bool = False
    order: str = ""


def read_header(text: str) -> Header | None:
    """The header that a line without markup is, if it is one."""
    match = _HEADER.match(text)
    if not match:
        return None
    rest = re.sub(r"(?i)\b(turn) ?: ?(?=\d)", r"\1 ", strip_comment(match["rest"]), count=1)
    if quoted := _QUOTED_NAME.match(rest):
        rest = quoted[1].replace(":", " ") + rest[quoted.end() :]
    name, colon, order = strip_markup(rest).partition(":")
    turn, order = match["turn"], order.strip()
    if said := _TURN.search(name):
        before, after = name[: said.start()].rstrip(_TRIM + "(["), name[said.end() :].strip(_TRIM)
        turn, name = said[1], before or after.removeprefix("for ")
        if before and after and not after.startswith("("):
            order = after + colon + (order and f" {order}")
        elif not name:
            name, order = order, ""
    elif said := _TURN.match(order):
        turn, order = said[1], order[said.end() :].lstrip(_TRIM)
    name = name.strip(_TRIM + ("]" if text.startswith("[") else ""))
    name = "" if _NO_NAME.match(name) else name
    if (match["chatty"] or not name) and not (turn or colon):
        return None
    more, secret, chatty = (bool(match[group]) for group in ("more", "secret", "chatty"))
    return Header(name, int(turn) if turn else None, more, secret, chatty, strip_markup(order))


def read_turn(text: str) -> int | None:
    """The number in a line such as `Turn 3`, which may follow a header."""
    match = _TURN.fullmatch(text.strip(_TRIM + "("))
    return int(match[1]) if match else None


def is_end(text: str) -> bool:
    """Whether a line without markup ends a block."""
    return bool(_END.fullmatch(text))

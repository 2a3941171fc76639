"""Looks through the lines outside a message's blocks for anything that may have been meant as an order.

These checks use the game's grammar and its actors' names, so they hold in any language and for any forum.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from msgspec import Struct

from turnledger.domain.ids import slug
from turnledger.domain.orders.comments import strip_comment
from turnledger.domain.orders.posts import LineFate, PostLine, is_end, read_header
from turnledger.domain.orders.recognition import Likeness, OrderRecognizer
from turnledger.domain.orders.repeating import is_repeat
from turnledger.domain.schema.shapes import Ref

_STANDING = re.compile(r"^every turn ?: ?", re.I)
_AFTERTHOUGHT = re.compile(r"(?:edit|update|correction|change|p\.? ?s)\b", re.I)
_LONGEST_HEADER = 10
_LONGEST_NOTED = 12


class Stray(Struct, frozen=True):
    """A line that is not in a block. A doubt refuses the message; any other stray is only listed."""

    number: int
    message: str
    is_doubt: bool


def find_strays(lines: Sequence[PostLine], orders: OrderRecognizer) -> Iterator[Stray]:
    """The lines that look like orders or headers. Of those that are quoted, only the first is given."""
    has_doubt = has_quote = False
    blank = PostLine(0, "", "", LineFate.CHATTER)
    for above, (line, below) in zip([blank, *lines], pairwise([*lines, blank]), strict=False):
        text = _STANDING.sub("", strip_comment(line.text.lstrip("> ")))
        quoted = f'"{text[:80]}"'
        if line.fate in (LineFate.QUOTED, LineFate.EARLIER):
            if not has_quote and orders.reads(text):
                has_quote = True
                yield Stray(line.number, f"{quoted} is quoted, so the orders around it were not read.", False)
        elif line.fate in (LineFate.TEXT, LineFate.UNSURE, LineFate.CHATTER):
            stray = _stray(above, line, below, text, orders, has_doubt)
            has_doubt = has_doubt or bool(stray and stray.is_doubt)
            yield from [stray] if stray else []


def _stray(
    above: PostLine, line: PostLine, below: PostLine, text: str, orders: OrderRecognizer, has_doubt: bool
) -> Stray | None:
    quoted, likeness = f'"{text[:80]}"', Likeness.READS if is_repeat(text) else orders.likeness(text)
    is_question = text.endswith("?") and ":" not in text
    if line.fate == LineFate.UNSURE and (likeness >= Likeness.MISTYPED or read_header(text)):
        return Stray(line.number, f"{quoted} comes after a >>>, so it may be quoted. Take out one of the two.", True)
    if likeness >= Likeness.MISTYPED and not is_question:
        return Stray(
            line.number, f"{quoted} looks like an order, but is in no block. Move it, or put # before it.", True
        )
    if line.fate == LineFate.CHATTER:
        return None
    if (actor := _near_header(text, orders)) and below.number and below.fate == line.fate:
        if orders.likeness(below.text) or is_end(below.text) or orders.has_misspelt_keyword(below.text):
            return Stray(line.number, f"{quoted} does not start a block. Write `Orders for {actor}`.", True)
    elif is_end(text) and above.fate == line.fate and above.number == line.number - 1 and not has_doubt:
        return Stray(line.number, f'{quoted} ends no block, so "{above.text[:60]}" above it was not read.', True)
    if _AFTERTHOUGHT.match(text) or (likeness and len(text.split()) <= _LONGEST_NOTED):
        return Stray(line.number, f"{quoted} is in no block, so it was not read as an order.", False)
    return None


def _near_header(text: str, orders: OrderRecognizer) -> str:
    """The actor that a short line names beside a word like "orders", as in "Brand's orders" or "Ordres for Brand"."""
    words = slug(re.sub(r"['’]s\b", "", text[:120])).split("-")
    likely = (word for word in words if word[:1] == "o" and len(word) > 3)
    if len(words) > _LONGEST_HEADER or not any(SequenceMatcher(None, word, "orders").ratio() > 0.7 for word in likely):
        return ""
    names = ("-".join(words[start:stop]) for start in range(len(words)) for stop in range(len(words), start, -1))
    actor = next(filter(None, (orders.view.lookup(name, Ref.ACTOR) for name in names)), None)
    return orders.view.state.name_of(actor) if actor else ""

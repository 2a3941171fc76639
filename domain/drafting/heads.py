"""Rejoins the head of an order, such as `Week 2 defensive chi`, to its free text after a line break or a full stop."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from turnledger.domain.drafting.checker import Checker
from turnledger.domain.drafting.doubts import takes_whole_sentence, unexplained_places
from turnledger.domain.drafting.lexicon import Lexicon
from turnledger.domain.drafting.matching import Fit, find_fits
from turnledger.domain.drafting.patterns import PatternSlot
from turnledger.domain.drafting.sentence import Sentence
from turnledger.domain.drafting.tokens import tokenize
from turnledger.domain.orders.posts import PostLine

_MOST_WORDS, _LONGEST_HEAD = 14, 80


def join_heads(lexicon: Lexicon, checker: Checker, lines: Sequence[PostLine]) -> Iterator[PostLine]:
    """The lines, with the head of an order joined to its free text where that stands on the next line."""
    head = None
    for line in lines:
        if head and not _has_head(lexicon, checker, line.text):
            mark = "," if len(head.text.split()) < 3 else ":"
            yield replace(head, text=f"{head.text.rstrip(':')}{mark} {line.text}")
            head = None
            continue
        if head:
            yield head
        head = line if _is_bare_head(lexicon, checker, line.text) else None
        if not head:
            yield line
    if head:
        yield head


def _best_fit(lexicon: Lexicon, checker: Checker, text: str) -> tuple[Sentence, Fit] | None:
    """How a short line fits the orders that have a head and free text."""
    if len(text.split()) > _MOST_WORDS:
        return None
    stems = {word for token in tokenize(text) for word in lexicon.senses(token)}
    patterns = [each for each in lexicon.with_text if any(stems & keyword.stems for keyword in each.keywords)]
    if not patterns:
        return None
    sentence = Sentence(lexicon, checker.view, text)
    return next(((sentence, fit) for fit in find_fits(sentence, patterns=patterns)), None)


def _has_head(lexicon: Lexicon, checker: Checker, text: str) -> bool:
    found = _best_fit(lexicon, checker, text)
    return found is not None and len(found[1].filled) > 2 and all(isinstance(p, PatternSlot) for p in found[1].missing)


def _is_bare_head(lexicon: Lexicon, checker: Checker, text: str) -> bool:
    """Whether a line is the head of an order and nothing more, or a heading such as `First week` that starts one."""
    if len(text.split()) == 2 and starts_numbered_head(lexicon, text):
        return True
    found = _best_fit(lexicon, checker, text)
    if not found:
        return False
    sentence, fit = found
    is_bare = takes_whole_sentence(sentence, fit) and not (fit.missing or unexplained_places(sentence, fit))
    return is_bare and not checker.order_in(text)


def with_head_joined(lexicon: Lexicon, checker: Checker, text: str) -> str:
    """The line with commas and a colon for the full stops in the head of an order: `Week 2. Defensive. Chi. Pray.`"""
    for stop in islice(re.finditer(r"\.(?=\s)", text[:_LONGEST_HEAD]), 4):
        head = text[: stop.start()].replace(".", ",")
        if (len(head.split()) > 2 or ":" in head) and _is_bare_head(lexicon, checker, head):
            return f"{head}:{text[stop.end() :]}"
    return text


def starts_numbered_head(lexicon: Lexicon, words: str) -> bool:
    """Whether a sentence starts like `Week 2`, and so ends the free text of the order before it."""
    tokens = tokenize(words[:30])[:2]
    stems = {word for token in tokens for word in lexicon.senses(token)}
    has_keyword = any(stems & pattern.keywords[0].stems for pattern in lexicon.with_text if pattern.keywords)
    return has_keyword and any(token.number for token in tokens)

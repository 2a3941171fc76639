"""Finds the sentences that change or withdraw an order which their writer gave before."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from turnledger.domain.drafting.amendments import amend, evidence_for, slots_of
from turnledger.domain.drafting.checker import Checker
from turnledger.domain.drafting.guesses import Guess, guess_order
from turnledger.domain.drafting.matching import find_fits
from turnledger.domain.drafting.mood import Mood, mood_of
from turnledger.domain.drafting.sentence import Sentence
from turnledger.domain.schema.forms import Order

_WITHDRAW = (
    r"scratch|scrap|cancel|drop|forget(?: about)?|skip|never ?mind|ignore|disregard|remove|strike|call off|withdraw|"
    r"take back|hold off on|changed my mind (?:about|on)|belay|do(?:n['’]t| not)|wo(?:n['’]t)|will not|no longer|not|no"
)
_CLAUSE_START = r"(?:^\W*|[,:;–—-]\s*|\b(?:i|we|please|just|so|and|actually|will|ll|am|m|are|re|let['’]?s|to)\s+)"


def _compiled(*wordings: str) -> list[re.Pattern[str]]:
    return [re.compile(wording, re.IGNORECASE) for wording in wordings]


# Each wording parts a sentence into the words for the `old` order and those for the `new` one.
_CONTRASTS = _compiled(
    r"^(?:\w+\W+){0,2}?(?:instead of|rather than|in place of)\b(?P<old>[^,]+),(?P<new>.+)",
    r"(?P<new>.+?)\b(?:instead of|rather than|in place of|in lieu of)\b(?P<old>.+)",
    r"(?P<new>.+?)(?:[,(]\s*(?:and |but )?|\s(?:and|but)\s)not\b(?P<old>.+)",
)
_CHANGES = _compiled(
    r"\b(?:chang|switch|swap|amend|correct|bump|lower|rais|reduc|cut)\w*\b(?P<new>.*?)\bfrom\b(?P<old>.+?)(?P<more>\bto\b.+)",
    r"\b(?:chang|switch|swap|replac|amend|correct)\w*\s(?P<old>.+?)\b(?:to|for|with|into|by)\b(?P<new>.+)",
    r"\b(?:bump|up|upgrade|downgrade|raise|increase|lower|reduce|cut|drop)\s(?P<old>.+?)\bto\b(?P<new>.+)",
    r"(?P<old>.+?)\bshould (?:be|have been|read|say)\b(?P<new>.+)",
    r"(?P<new>.+?\w)\s+not\b(?P<old>(?:\W+\w+){1,2}\W*)$",
)
_WITHDRAWALS = _compiled(
    rf"{_CLAUSE_START}(?:{_WITHDRAW})(?:ping|ling|ing)?\b(?P<old>[^,;]+?)(?:(?:[,;]|\s[-–—]|\sand\b)(?P<new>.*)|$)",
    r"(?P<old>.+?)\b(?:is|are) (?:off|cancell?ed|scrapped|withdrawn)\b(?P<new>.*)",
)
_LEAST_EVIDENCE = 0.7
"""How much of an order must be named to withdraw it."""
_CHANGE = re.compile(
    r"\b(?:instead|make (?:that|it|the|my|our)|meant|should|chang\w+|switch\w*|rather|oops|whoops|actually|typo|"
    r"second thoughts?)\b",
    re.IGNORECASE,
)
_REQUEST = re.compile(r"\b(?:can|could|would) (?:you|i) (?:please )?(?:make|change|swap|switch|replace|drop)\b", re.I)
_ORDINAL = re.compile(r"\b(?:(first|second|third|fourth|last) (?:action|order)|(?:action|order) #?(\d))\b", re.I)
_PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": -1}


class Revision(Struct):
    """What becomes of the earlier order at `target`. With no `guess`, it is withdrawn."""

    target: int
    guess: Guess | None


class _Split(Struct):
    """A sentence as the words for an old order and the words for a new one. Either may be missing."""

    old: Sentence | None
    new: Sentence | None
    withdraws: bool = False


def without_rejected(sentence: Sentence) -> Sentence:
    """The sentence less what it decides against, as in `a temple instead of a library`. Free text is left whole."""
    for wording in _CONTRASTS:
        found = wording.search(sentence.text)
        if found and not any(sentence.tokens[at].start < found.start("old") for at in sentence.separators[-1:]):
            return sentence.part(*found.span("new"))
    return sentence


def find_revision(checker: Checker, sentence: Sentence, earlier: Sequence[Order], is_edit: bool) -> Revision | None:
    """How a sentence revises one of some earlier orders, if it does. `is_edit` says that it is labelled an edit."""
    if not earlier or not (_REQUEST.search(sentence.text) or _is_statement_of_own(sentence)):
        return None
    numbered = _numbered(sentence, earlier)
    for split in _splits(sentence, is_edit):
        targets = _targets(checker, split, earlier) if numbered is None else [numbered]
        if len(targets) > 1:
            targets = [at for at in targets if amend(checker, earlier[at], split.old, split.new)] or targets
        if not targets:
            continue
        guess = _replacement(checker, earlier[targets[0]], split.old, split.new)
        named = numbered is not None or evidence_for(checker, split.old, earlier[targets[0]]) >= _LEAST_EVIDENCE
        if guess is None and not (split.withdraws and named):
            continue
        if len(targets) > 1:
            choices = [guess.order] if guess and guess.order else []
            guess = Guess(doubt="It changes an order, and does not say which.", choices=choices)
        return Revision(targets[0], guess)
    return None


def _is_statement_of_own(sentence: Sentence) -> bool:
    """Whether a sentence is neither a question nor about what someone else does."""
    of_others = any(mood_of(sentence, fit, listed=True) is Mood.OTHERS for fit in find_fits(sentence)[:1])
    return not (of_others or sentence.text.rstrip().endswith("?"))


def _splits(sentence: Sentence, is_edit: bool) -> Iterator[_Split]:
    def part(text: str) -> Sentence | None:
        return Sentence(sentence.lexicon, sentence.view, text) if text.strip(" .!") else None

    for wording in (*_CONTRASTS, *_CHANGES, *_WITHDRAWALS):
        if found := wording.search(sentence.text):
            new = (found["new"] or "") + found.groupdict().get("more", "")
            yield _Split(part(found["old"]), part(new), wording in _WITHDRAWALS)
    adds = re.search(r"\b(?:also|add\w*|forgot|too|as well)\b", sentence.text, re.IGNORECASE)
    denies = sentence.has_word("not")
    if not (adds or denies) and (is_edit or _CHANGE.search(sentence.text) or _ORDINAL.search(sentence.text)):
        yield _Split(None, sentence)


def _targets(checker: Checker, split: _Split, earlier: Sequence[Order]) -> list[int]:
    """The places of the earlier orders that the words name best. Words for the old order must name something of it."""
    old = [evidence_for(checker, split.old, order) for order in earlier]
    is_pronoun = split.old is None or all(token.is_filler for token in split.old.tokens)
    evidence = [2 * each + evidence_for(checker, split.new, order) for each, order in zip(old, earlier, strict=True)]
    best = [at for at, each in enumerate(evidence) if each == max(evidence) and (old[at] or is_pronoun)]
    # Words that name nothing of any order add one, unless they say that it is in place of another.
    replaces = split.old or (split.new and re.search(r"\binstead\b|\bmake\b", split.new.text, re.I))
    return best if max(evidence) or replaces else []


def _numbered(sentence: Sentence, earlier: Sequence[Order]) -> int | None:
    """The order that words such as `my second action` point at."""
    found = _ORDINAL.search(sentence.text)
    if not found:
        return None
    place = _PLACES[found[1].lower()] if found[1] else int(found[2]) - 1
    return place % len(earlier) if -1 <= place < len(earlier) else None


def _replacement(checker: Checker, order: Order, old: Sentence | None, new: Sentence | None) -> Guess | None:
    """The order that takes the place of an earlier one: a whole new one, or the same with some values changed."""
    if new is None:
        return None
    subjects = [getattr(form, slot.name) for form, slot in slots_of(checker, order) if slot.subject]
    whole = guess_order(checker, new, listed=True, context=list(filter(None, subjects)))
    amended = amend(checker, order, old, new)
    if whole and whole.order and whole.fit:
        # Words with no colon in them are a poor case for an order that is mostly free text.
        is_like = whole.fit.pattern.form is type(order) or (whole.fit.pattern.text and whole.fit.pattern.text.required)
        return Guess(amended) if amended and is_like and whole.fit.end == len(new.tokens) else whole
    if amended:
        return Guess(amended)
    return whole if whole and whole.choices and old else None

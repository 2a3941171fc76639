"""Reads one line of a post: the orders in it, the earlier ones that it revises, and the prose that is left."""

import re
from collections.abc import Sequence

from msgspec import Struct

from turnledger.domain.drafting.amendments import with_afterthought
from turnledger.domain.drafting.checker import Checker
from turnledger.domain.drafting.conjunctions import guess_orders
from turnledger.domain.drafting.guesses import Guess
from turnledger.domain.drafting.heads import starts_numbered_head, with_head_joined
from turnledger.domain.drafting.labels import sentence_spans, without_speech
from turnledger.domain.drafting.lexicon import Lexicon
from turnledger.domain.drafting.mood import Mood, split_condition
from turnledger.domain.drafting.patterns import patterns_of
from turnledger.domain.drafting.revisions import Revision, find_revision, without_rejected
from turnledger.domain.drafting.sentence import Sentence
from turnledger.domain.drafting.tokens import tokenize
from turnledger.domain.drafting.trials import tagged_trials
from turnledger.domain.schema.forms import Order

_TERSE_WORDS = 14
REFERS = re.compile(r"\b(?:same|ditto|again|there)\b", re.IGNORECASE)
_NO_NAME = re.compile(r"^(?:a|an|some) |\b(?:called|named)\b")
_LONGEST_SENTENCE = 600
"""A longer sentence is prose, and is not searched for orders."""


class Reading(Struct):
    """One sentence of a line, with what it was found to hold."""

    text: str
    guesses: list[Guess] = []
    revision: Revision | None = None

    @property
    def is_prose(self) -> bool:
        return not (self.revision or any(guess.order or guess.doubt for guess in self.guesses))


def is_terse(text: str) -> bool:
    """Whether a line is jotted down as orders are, rather than written as a sentence."""
    short = len(text.split()) <= _TERSE_WORDS and len(list(sentence_spans(text))) == 1
    return short and (text[-1] not in '.!?"”' or len(text.split()) <= 4)


def names_in(checker: Checker, line: str) -> list[str]:
    """The ids and words in an order, which the next may refer to as `the same policy` or `there`."""
    order = checker.order_in(line)
    return [value for value in order.args().values() if isinstance(value, str)] if order else []


def read_exactly(checker: Checker, text: str) -> Guess | None:
    """The line as `submit` would read it, if it is written in the rules' own form."""
    if len(text.split()) > _TERSE_WORDS and not re.search(r":|\belse\b|,.*,", text):
        return None
    order = checker.order_in(text)
    if not order:
        return None
    patterns = patterns_of(type(order))
    has_text = any(pattern.text and getattr(order, pattern.text.name) for pattern in patterns)
    if any(pattern.inner for pattern in patterns) or (text.endswith("?") and not has_text):
        return None
    names = [getattr(order, slot.name) for pattern in patterns for slot in pattern.slots if slot.item.sort == "text"]
    if (has_text and ":" not in text) or any(_NO_NAME.search(name) for name in names):
        return None
    return Guess.from_trial(checker.try_line(text))


def read_sentences(
    lexicon: Lexicon,
    checker: Checker,
    text: str,
    *,
    listed: bool,
    context: Sequence[str] = (),
    earlier: Sequence[Order] = (),
    is_edit: bool = False,
) -> list[Reading]:
    """Reads a line sentence by sentence. An order with free text takes the rest of the line as that text."""
    readings: list[Reading] = []
    text = with_head_joined(lexicon, checker, text)
    spans, read_to = list(sentence_spans(text)), 0
    heads = [start for start, end in spans if starts_numbered_head(lexicon, text[start:end])]
    for start, end in spans:
        words = text[start:end]
        if start < read_to:
            continue
        if len(words) > _LONGEST_SENTENCE:
            readings.append(Reading(words))
            continue
        stop = next((at for at in heads if at >= end), len(text))
        sentence = Sentence(lexicon, checker.view, without_speech(words), typed=words, rest=text[end:stop])
        if revision := find_revision(checker, sentence, earlier, is_edit):
            readings.append(Reading(words, revision=revision))
            continue
        as_listed = listed
        if readings:
            follows = listed or readings[-1].revision is not None
            is_short = readings[-1].text.endswith(";") or is_terse(words.rstrip("."))
            as_listed = (follows and is_short) or (words[0].islower() and is_terse(words))
        last = next((guess for reading in readings[-1:] for guess in reversed(reading.guesses) if guess.order), None)
        referred = [*names_in(checker, last.order), *context] if last and REFERS.search(words) else context
        guesses = _guesses(checker, sentence, as_listed or (referred is not context and "same" in words), referred)
        if last and not guesses and (longer := with_afterthought(checker, last.order, sentence)):
            last.order, readings[-1].text = longer, f"{readings[-1].text} {words}"
            continue
        if readings and listed:
            guesses = [guess for guess in guesses if guess.order or guess.choices]
        if any(_takes_rest(guess, sentence) for guess in guesses):
            words, read_to = text[start:stop].rstrip(), stop
        readings.append(Reading(words, guesses))
    return readings


def _takes_rest(guess: Guess, sentence: Sentence) -> bool:
    return bool(sentence.rest.strip()) and guess.order.endswith(sentence.rest.strip())


def _events_in(help_text: str) -> set[str]:
    """The stems of the words that an order's help has in capitals, within a sentence."""
    return {token.stem for token in tokenize(help_text)[1:] if token.text.istitle() and not token.gap}


def _guesses(checker: Checker, sentence: Sentence, listed: bool, context: Sequence[str]) -> list[Guess]:
    """The orders in a sentence. One with a condition is a doubt, since it may be only a threat."""
    if not sentence.tokens:
        return []
    conditional = split_condition(sentence.text)
    if not conditional:
        guesses = guess_orders(checker, without_rejected(sentence), listed, context)
        if any(guess.order for guess in guesses) or not (tagged := tagged_trials(checker, sentence)):
            return guesses
        if len(tagged) > 1:
            return [Guess(doubt="It can be read in more than one way.", choices=[trial.line for trial in tagged])]
        return [Guess(tagged[0].line)]
    condition, start, end = conditional
    guesses = guess_orders(checker, sentence.part(start, end), listed, context)
    stems = {token.stem for token in sentence.tokens if not start <= token.start < end}
    for guess in guesses:
        # An order that says where Immigrants settle is about the very event that its condition names.
        is_implied = guess.fit and stems & _events_in(guess.fit.pattern.form.__doc__ or "")
        if (guess.order or guess.choices) and not (guess.order and is_implied):
            plain = [guess.order] if guess.order else guess.choices[:2]
            offers = ['if "{}": {}'.format(condition.replace('"', "'"), order) for order in plain]
            guess.choices = [*(offer for offer in offers if checker.try_line(offer).is_legal), *plain]
            guess.order, guess.mood, guess.doubt = "", Mood.CONDITION, f"It reads as {Mood.CONDITION.value}."
    return guesses

"""Sentences that give several orders, joined by `and`, `then` or commas."""

from collections.abc import Iterator, Sequence
from itertools import islice

from turnledger.domain.drafting import english
from turnledger.domain.drafting.checker import Checker
from turnledger.domain.drafting.guesses import MARGIN, Guess, guess_order
from turnledger.domain.drafting.matching import Fit, unused_game_words
from turnledger.domain.drafting.mood import Mood
from turnledger.domain.drafting.sentence import Sentence
from turnledger.domain.drafting.trials import values_of

_MOST_SPLITS = 6
_SHORT = 20
"""A sentence with more words than this is split only at the first place that gives an order."""


def guess_orders(checker: Checker, sentence: Sentence, listed: bool, context: Sequence[str] = ()) -> list[Guess]:
    """The orders in a sentence: often one, and more if it joins several with `and` or commas."""
    whole = guess_order(checker, sentence, listed, context)
    if whole and whole.mood is Mood.QUESTION and sentence.tokens[0].word in english.ASKING:
        return [whole]
    attempts = 0
    for at in islice(_split_points(sentence, whole.fit if whole else None), _MOST_SPLITS):
        token = sentence.tokens[at]
        left = guess_order(checker, sentence.part(0, token.start), listed, context)
        if not (left and left.fit and (left.order or left.mood is not Mood.ORDER)):
            continue
        attempts += 1
        if attempts > 1 and len(sentence.tokens) > _SHORT:
            break
        rest = _guess_following(checker, sentence.part(token.start), left, listed, context)
        parts = [left, *rest]
        if rest and (not whole or not whole.order or sum(part.score for part in parts) > whole.score + MARGIN):
            return parts
    if not whole:
        return []
    return [*_order_before(checker, sentence, whole, listed), whole, *_for_conjuncts(checker, sentence, whole)]


def _order_before(checker: Checker, sentence: Sentence, guess: Guess, listed: bool) -> list[Guess]:
    """The order that a later clause takes its values from, as in `Tarn builds a wall, and the school helps`."""
    if not (guess.fit and guess.fit.action and guess.fit.action.places):
        return []
    for token in sentence.tokens[1 : guess.fit.action.places[0] + 1][:_SHORT]:
        if token.word == "and" or token.gap == ",":
            first = guess_order(checker, sentence.part(0, token.start), listed)
            pattern = first.fit.pattern if first and first.order and first.fit else None
            if first and pattern and not pattern.text and pattern.form is not guess.fit.pattern.form:
                return [first]
    return []


def _for_conjuncts(checker: Checker, sentence: Sentence, guess: Guess) -> Iterator[Guess]:
    """The same order for each further name of a pair such as `in Fenwick and Tarn`."""
    if not (guess.order and guess.fit):
        return
    values = values_of(checker, sentence, guess.fit)
    for slot, mention in guess.fit.filled_slots:
        for other in sentence.conjuncts(slot, mention):
            trial = checker.try_values(guess.fit.pattern.form, values | {slot.name: other.value})
            yield Guess.from_trial(trial, other.score)


def _split_points(sentence: Sentence, fit: Fit | None) -> Iterator[int]:
    """The places where another order could start. There are none if `fit` explains all of the game's words."""
    if fit and not unused_game_words(sentence, fit):
        return
    spans = [mention.places for _, mention in fit.filled if mention.places] if fit else []
    for at, token in enumerate(sentence.tokens[: fit.end] if fit else sentence.tokens):
        is_joining = token.word in ("and", "then", "but", "while", "plus") or token.gap in (",", "+")
        if at and is_joining and not token.bracketed and not any(span[0] < at <= span[-1] for span in spans):
            yield at


def _guess_following(
    checker: Checker, sentence: Sentence, first: Guess, listed: bool, context: Sequence[str]
) -> list[Guess]:
    """The orders after an `and`, which may share the first one's subject, verb and mood."""
    assert first.fit
    refers, slots = sentence.has_word("them", "him", "there"), first.fit.filled_slots
    subjects = [mention.value for part, mention in slots if part.shape.sort == "ref" and (part.subject or refers)]
    words = [token.word for token in sentence.tokens[:4]]
    fresh = words[:1] == ["but"] or bool({"we", "i", "will", "this", "now"} & set(words))
    found = guess_orders(checker, sentence, listed or (not fresh and bool(first.order)), [*subjects, *context])
    if first.mood is not Mood.ORDER and (not fresh or first.mood is Mood.CONDITION):
        return []
    if first.order and not any(guess.order for guess in found) and (again := _repeated(checker, sentence, first.fit)):
        return [again]
    return found if any(guess.order or guess.mood is not Mood.ORDER for guess in found) else []


def _repeated(checker: Checker, sentence: Sentence, fit: Fit) -> Guess | None:
    """The same order with other values, as after the `and` in `give 5 to Aurel and 3 to Brand`."""
    values, used = dict(fit.values), set[int]()
    for slot in fit.pattern.slots:
        options = [m for m in sentence.options(slot) if m.whole and m.score > 0.5 and used.isdisjoint(m.places)]
        if slot.name in values and options:
            values[slot.name] = options[0].value
            used.update(options[0].places)
    if not used or not used.issuperset(sentence.content):
        return None
    trial = checker.try_values(fit.pattern.form, values)
    return Guess(trial.line, score=len(used) + MARGIN) if trial.is_legal else None

"""Sentences that give several orders, joined by `and`, `then` or commas."""

from collections.abc import Iterator, Sequence
from itertools import islice

from turnledger.domain.drafting import english
from turnledger.domain.drafting.checker import Checker
from turnledger.domain.drafting.guesses import MARGIN, Guess, guess_order
from turnledger.domain.drafting.matching import Fit
from turnledger.domain.drafting.mood import Mood
from turnledger.domain.drafting.patterns import Blank
from turnledger.domain.drafting.sentence import Sentence
from turnledger.domain.drafting.trials import values_of

_SHORT = 20
"""A sentence with more words than this is split only at the first place that gives an order."""


def guess_orders(checker: Checker, sentence: Sentence, listed: bool, context: Sequence[str] = ()) -> list[Guess]:
    """The orders in a sentence: often one, and more if it joins several with `and` or commas."""
    whole = guess_order(checker, sentence, listed, context)
    if whole and whole.mood is Mood.QUESTION and sentence.tokens[0].word in english.ASKING:
        return [whole]
    attempts = 0
    for at in _joints(sentence, whole):
        token = sentence.tokens[at]
        left = guess_order(checker, sentence.part(0, token.start), listed, context)
        if not (left and left.fit and (left.order or left.mood is not Mood.ORDER)):
            continue
        if (attempts := attempts + 1) > 1 and len(sentence.tokens) > _SHORT:
            break
        rest = _guess_following(checker, sentence.part(token.start), left, listed, context)
        parts = [left, *rest]
        if rest and (not whole or not whole.order or sum(part.score for part in parts) > whole.score + MARGIN):
            return parts
    return [whole, *_for_conjuncts(checker, sentence, whole)] if whole else []


def _for_conjuncts(checker: Checker, sentence: Sentence, guess: Guess) -> Iterator[Guess]:
    """The same order for each further name of a pair such as `in Fenwick and Tarn`."""
    if not (guess.order and guess.fit):
        return
    values = values_of(checker, sentence, guess.fit)
    for blank, mention in ((part, mention) for part, mention in guess.fit.filled if isinstance(part, Blank)):
        for other in sentence.conjuncts(blank, mention):
            trial = checker.try_values(guess.fit.pattern.form, values | {blank.name: other.value})
            yield Guess(trial.line, score=other.score) if trial.is_legal else Guess(doubt=trial.refusal)


def _joints(sentence: Sentence, whole: Guess | None) -> Iterator[int]:
    """The places where another order could start, if there are words of the game that no order explains."""
    explained, end = (whole.fit.used, whole.fit.end) if whole and whole.fit else (set(), len(sentence.tokens))
    if whole and not any(at < end and not sentence.tokens[at].aside for at in sentence.meaningful - explained):
        return
    spans = [mention.places for _, mention in whole.fit.filled if mention.places] if whole and whole.fit else []
    joints = (
        at
        for at, token in enumerate(sentence.tokens[:end])
        if at
        and not any(places[0] < at <= places[-1] for places in spans)
        and not token.aside
        and (token.word in ("and", "then", "but", "while", "plus") or token.gap in (",", "+"))
    )
    yield from islice(joints, 6)


def _guess_following(
    checker: Checker, sentence: Sentence, first: Guess, listed: bool, context: Sequence[str]
) -> list[Guess]:
    """The orders after an `and`, which may share the first one's subject, verb and mood."""
    assert first.fit
    refers = any(token.word in ("them", "him", "there") for token in sentence.tokens)
    blanks = [(part, mention) for part, mention in first.fit.filled if isinstance(part, Blank)]
    subjects = [mention.value for part, mention in blanks if part.shape.sort == "ref" and (part.subject or refers)]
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
    for blank in fit.pattern.blanks:
        options = [m for m in sentence.options(blank) if m.whole and m.score > 0.5 and used.isdisjoint(m.places)]
        if blank.name in values and options:
            values[blank.name] = options[0].value
            used.update(options[0].places)
    if not used or any(not (at in used or token.is_filler or token.aside) for at, token in enumerate(sentence.tokens)):
        return None
    trial = checker.try_values(fit.pattern.form, values)
    return Guess(trial.line, score=len(used) + MARGIN) if trial.is_legal else None

"""Turns a fit into orders to try, with its free text and the likely values for a slot that it leaves out."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from turnledger.domain.drafting import english
from turnledger.domain.drafting.checker import Checker, Trial
from turnledger.domain.drafting.doubts import unexplained_places
from turnledger.domain.drafting.matching import Fit
from turnledger.domain.drafting.patterns import PatternSlot
from turnledger.domain.drafting.sentence import Sentence
from turnledger.domain.drafting.tokens import stem

_FEW_WORDS = 4
"""A choice with no more words than this is offered whole if the sentence names none of them."""
_MOST_CANDIDATES = 24
"""How many values are tried for a slot that the sentence leaves out."""


def values_of(checker: Checker, sentence: Sentence, fit: Fit) -> dict[str, Any]:
    """What a fit gives for its slots, free text included."""
    values, text = dict(fit.values), fit.pattern.text
    if text and fit.inner:
        values[text.name] = checker.spell_values(fit.inner.pattern.form, fit.inner.values)
    elif text and fit.end < len(sentence.tokens):
        values[text.name] = sentence.text_from(fit.end)
    elif text and text.required and (speech := sentence.speech_after(max(fit.used))):
        values[text.name] = speech
    elif text and (text.required or _tells_purpose(sentence, fit)):
        said = max(at for at in fit.used if not sentence.tokens[at].bracketed or at == min(fit.used))
        after = sentence.tokens[said + 1 :][:1]
        is_set_off = any(token.gap.lstrip(")]") == "," for token in after) and said < len(fit.used) + 4
        values[text.name] = sentence.text_from(said + 1) if is_set_off else sentence.typed.strip()
    return values


def _tells_purpose(sentence: Sentence, fit: Fit) -> bool:
    """Whether a sentence goes on to say what its order is for. The text of a payment goes to the payee, and is left."""
    is_payment = any(slot.is_money for slot in fit.pattern.slots)
    after = [at for at in unexplained_places(sentence, fit) if at > max(fit.used)]
    return not is_payment and len(after) > 1 and sentence.tokens[after[0] - 1].word == "to"


def trials_of(checker: Checker, sentence: Sentence, fit: Fit) -> Iterator[Trial]:
    """The fit as an order. If it lacks one value, an order for each value that the actor could have meant."""
    values = values_of(checker, sentence, fit)
    lacking = fit.missing_slots
    if not lacking:
        yield checker.try_values(fit.pattern.form, values)
    elif len(lacking) == 1:
        for value in _candidates(sentence, fit, lacking[0]):
            wrapped = (value,) if lacking[0].shape.sort == "list" else value
            trial = checker.try_values(fit.pattern.form, values | {lacking[0].name: wrapped})
            if trial.is_legal:
                yield trial


def tagged_trials(checker: Checker, sentence: Sentence) -> list[Trial]:
    """The orders that are a tag and the writer's own words, as `[Lore] Chart the tides` is `venture Lore: …`."""
    if len(sentence.tokens) < 3 or not (sentence.in_tag(0) or 1 in sentence.separators) or sentence.in_tag(1):
        return []
    text, trials = sentence.text_from(1, to_line_end=True), {}
    for pattern in sentence.lexicon.with_text:
        needed = [slot for slot in pattern.slots if slot.required]
        if len(needed) == 1 and (slot := needed[0]).item.choice and pattern.text:
            for mention in sentence.options(slot):
                if mention.places == (0,) and mention.whole:
                    trial = checker.try_values(pattern.form, {slot.name: mention.value, pattern.text.name: text})
                    trials[trial.line] = trial
    return [trial for trial in trials.values() if trial.is_legal]


def _candidates(sentence: Sentence, fit: Fit, slot: PatternSlot) -> list[Any]:
    """The values for a slot that the sentence leaves out. None if it may name one that is not known."""
    shape, view = slot.item, sentence.view
    unknown = [sentence.tokens[at] for at in sentence.content if at < fit.end and at not in fit.used]
    if shape.is_number:
        is_left_out = fit.pattern.text and not slot.is_money and not any(token.number for token in unknown)
        return [1, 2] if is_left_out else []
    if shape.choice:
        words = list(dict.fromkeys(view.words(shape.choice).values()))
        implied = [word for word in words if {english.IMPLIED.get(word), stem(word)} & sentence.stems]
        if implied and fit.inner and len(words) == 2:
            return implied
        return words if len(words) <= _FEW_WORDS and (fit.pattern.text or not unknown) else []
    if shape.sort != "ref" or any(not token.text.islower() for token in unknown[1:] or unknown):
        return []
    kinds = view.index.kinds_named(shape.kinds)
    own = (entity.id for kind in kinds for entity in view.all(kind.cls) if sentence.is_own(entity.id))
    return [each for each in islice(own, _MOST_CANDIDATES) if each != view.viewer]

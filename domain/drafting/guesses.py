"""Turns the fits of a sentence into orders that the rules allow, or into a doubt with the likely choices."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct

from turnledger.domain.drafting import english
from turnledger.domain.drafting.checker import Checker, Trial
from turnledger.domain.drafting.doubts import doubt_about, lacks_verb, strange_places, takes_whole_sentence
from turnledger.domain.drafting.matching import Fit, find_fits
from turnledger.domain.drafting.mood import DOUBTFUL, Mood, mood_of
from turnledger.domain.drafting.patterns import Blank
from turnledger.domain.drafting.sentence import Sentence
from turnledger.domain.drafting.tokens import stem
from turnledger.domain.schema.shapes import Mark

_MARGIN = 0.7
"""How far below the best fit a legal one may score, and still be taken for it."""
_TIE = 0.12
_LEAST_SCORE = 0.7
_MOST_TRIED = 14
_SHORT = 20
"""A sentence with more words than this is split only at the first place that gives an order."""
_MOST_CHOICES = 4
_MOST_FILLINGS = 24
"""How many values are tried for a slot that the sentence leaves out."""


class Guess(Struct):
    """What some words come to: an `order`, or a `doubt` with its `choices`, or talk in another `mood`."""

    order: str = ""
    doubt: str = ""
    choices: list[str] = []
    mood: Mood = Mood.ORDER
    score: float = 0.0
    fit: Fit | None = None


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
        if rest and (not whole or not whole.order or sum(part.score for part in parts) > whole.score + _MARGIN):
            return parts
    return [whole, *_for_conjuncts(checker, sentence, whole)] if whole else []


def _for_conjuncts(checker: Checker, sentence: Sentence, guess: Guess) -> Iterator[Guess]:
    """The same order for each further name of a pair such as `in Fenwick and Tarn`."""
    if not (guess.order and guess.fit):
        return
    values = _values(checker, sentence, guess.fit)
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
    return Guess(trial.line, score=len(used) + _MARGIN) if trial.is_legal else None


def guess_order(checker: Checker, sentence: Sentence, listed: bool, context: Sequence[str] = ()) -> Guess | None:
    """The one order that explains a sentence best. None if it has nothing of an order in it."""
    fits = [
        fit
        for fit in find_fits(sentence, context)
        if fit.score >= _LEAST_SCORE
        or (fit.score > 0.3 and len(fit.missing) == 1 and not strange_places(sentence, fit))
    ]
    if not listed:
        fits = [fit for fit in fits if _may_be_prose(sentence, fit)]
    if not fits or _is_coincidence(sentence, fits[0]):
        return None
    best = fits[0]
    mood = mood_of(sentence, best, listed)
    if best.inner and mood is not Mood.ORDER and (headed := [fit for fit in fits if fit.end < len(sentence.tokens)]):
        # In `Week 2 defensive chi: guard against an attack on our chi`, only the attack is not meant.
        fits, best, mood = headed, headed[0], mood_of(sentence, headed[0], listed)
    if mood is not Mood.ORDER and mood not in DOUBTFUL:
        return Guess(mood=mood, score=best.score, fit=best)
    close = [fit for fit in fits[:_MOST_TRIED] if fit.score >= best.score - _MARGIN]
    tried = [(fit, trial) for fit in close for trial in _trials(checker, sentence, fit)]
    legal = [(fit, trial) for fit, trial in tried if trial.is_legal]
    likely = [pair for pair in legal if not doubt_about(sentence, pair[0])] or legal
    choices = list(dict.fromkeys(trial.line for _, trial in likely))[:_MOST_CHOICES]
    if not legal:
        refusal = next((trial.refusal for _, trial in tried if trial.refusal), "")
        if not refusal and best.missing and strange_places(sentence, best):
            return None
        if not listed and (doubt_about(sentence, best) or mood is not Mood.ORDER or not refusal or best.missing):
            return None
        return Guess(doubt=refusal or _lacking(best), score=best.score, fit=best)
    if mood is not Mood.ORDER:
        return Guess(doubt=f"It reads as {mood.value}.", choices=choices, mood=mood, score=best.score, fit=best)
    return _choose(sentence, legal, close, choices, listed)


def _may_be_prose(sentence: Sentence, fit: Fit) -> bool:
    """Whether a fit is enough for an order in prose. Without a verb it must explain the whole sentence."""
    names = [m for part, m in fit.filled if isinstance(part, Blank) and part.item.sort in ("ref", "text") and m.places]
    if takes_whole_sentence(sentence, fit) and len(fit.filled) < 3 and not names:
        return False
    if len(fit.used) > 1 and (fit.inner or not lacks_verb(sentence, fit)):
        return True
    words = {token.word for token in sentence.tokens}
    is_remark = bool(words & {"is", "are", "was", "were", "has", "have"}) and "getting" not in words
    strange = strange_places(sentence, fit)
    clause = max((at for at, token in enumerate(sentence.tokens[: min(fit.used)]) if token.word == "and"), default=-1)
    if not lacks_verb(sentence, fit):
        return not strange
    if is_remark or len(fit.filled) < 2 or any(sentence.tokens[at].is_past for at in strange if at > clause):
        return False
    # In `The temple in 0101 stands empty`, what is named is the subject of some other verb.
    goes_on = max(fit.used) + 1 in strange and not sentence.tokens[max(fit.used) + 1].gap
    return not goes_on and (not fit.missing or len(strange) < 2)


def _is_coincidence(sentence: Sentence, fit: Fit) -> bool:
    """Whether all that fits is one word, which is a heading such as `Trade` or belongs to talk of something else."""
    if (
        len(fit.used) == 1
        and lacks_verb(sentence, fit)
        and sentence.tokens[min(fit.used)].stem in sentence.lexicon.keywords
    ):
        return True
    return (
        len(fit.used) == 1
        and fit.score < 1
        and any(at not in fit.used and not token.is_filler for at, token in enumerate(sentence.tokens))
    )


def _choose(
    sentence: Sentence, legal: list[tuple[Fit, Trial]], close: list[Fit], choices: list[str], listed: bool
) -> Guess | None:
    sound = [(fit, trial) for fit, trial in legal if not doubt_about(sentence, fit)]
    if not sound or sound[0][0].score < legal[0][0].score - 0.3:
        fit = legal[0][0]
        if not listed and len(fit.used) < 3:
            return None
        return Guess(doubt=doubt_about(sentence, fit), choices=choices, score=fit.score, fit=fit)
    sound = [pair for pair in sound if not any(isinstance(part, Blank) for part in pair[0].missing)] or sound
    fit = sound[0][0]
    level = [(each, trial) for each, trial in sound if each.score >= fit.score - _TIE]
    level = [pair for pair in level if not pair[1].warned] or level
    level = [pair for pair in level if pair[0].pattern.loose] or level
    fit, trial = level[0]
    rivals = {each.line for _, each in level if each.line != trial.line and not _same_but_text(each, trial)}
    # With no verb, what the rules allow is no guide: `Temple in Aubade` may be meant to found one or to enlarge it.
    verbless = lacks_verb(sentence, fit) and any(
        other.pattern.form is not fit.pattern.form
        and other.score >= fit.score - _TIE
        and len(other.missing) <= len(fit.missing)
        for other in close
    )
    if rivals or verbless:
        return Guess(doubt="It can be read in more than one way.", choices=choices, score=fit.score, fit=fit)
    return Guess(trial.line, score=fit.score, fit=fit)


def _same_but_text(one: Trial, other: Trial) -> bool:
    """Whether two readings differ only in how much of the writer's words they keep."""
    return ":" in one.line and one.line.partition(":")[0] == other.line.partition(":")[0] and one.has_text


def _lacking(fit: Fit) -> str:
    names = [part.name.replace("_", " ") for part in fit.missing if isinstance(part, Blank)]
    return f"It does not say which {' or '.join(names)}." if names else "It is not an order of these rules."


def _values(checker: Checker, sentence: Sentence, fit: Fit) -> dict[str, Any]:
    """What a fit gives for its slots, free text included."""
    values, text = dict(fit.values), fit.pattern.text
    if text and fit.inner:
        values[text.name] = checker.spell_values(fit.inner.pattern.form, fit.inner.values)
    elif text and fit.end < len(sentence.tokens):
        values[text.name] = sentence.text_from(fit.end)
    elif text and (text.required or _tells_purpose(sentence, fit)):
        said = max(at for at in fit.used if not sentence.tokens[at].aside or at == min(fit.used))
        after = sentence.tokens[said + 1 :][:1]
        is_set_off = any(token.gap.lstrip(")]") == "," for token in after) and said < len(fit.used) + 4
        values[text.name] = sentence.text_from(said + 1) if is_set_off else sentence.typed.strip()
    return values


def _tells_purpose(sentence: Sentence, fit: Fit) -> bool:
    """Whether a sentence goes on to say what its order is for. The text of a payment goes to the payee, and is left."""
    is_payment = any(Mark.MONEY in blank.item.marks for blank in fit.pattern.blanks)
    after = [at for at in strange_places(sentence, fit) if at > max(fit.used)]
    return not is_payment and len(after) > 1 and sentence.tokens[after[0] - 1].word == "to"


def _trials(checker: Checker, sentence: Sentence, fit: Fit) -> Iterator[Trial]:
    """The fit as an order. If it lacks one value, an order for each value that the actor could have meant."""
    values = _values(checker, sentence, fit)
    lacking = [part for part in fit.missing if isinstance(part, Blank)]
    if not lacking:
        yield checker.try_values(fit.pattern.form, values)
    elif len(lacking) == 1:
        for value in _fillings(sentence, fit, lacking[0]):
            wrapped = (value,) if lacking[0].shape.sort == "list" else value
            trial = checker.try_values(fit.pattern.form, values | {lacking[0].name: wrapped})
            if trial.is_legal:
                yield trial


def _fillings(sentence: Sentence, fit: Fit, blank: Blank) -> list[Any]:
    """The values for a slot that the sentence leaves out. None if it may name one that is not known."""
    shape, view = blank.item, sentence.view
    unknown = [
        token
        for at, token in enumerate(sentence.tokens[: fit.end])
        if at not in fit.used and not (token.is_filler or token.aside)
    ]
    if blank.is_number:
        return [1, 2] if fit.pattern.text and not any(token.number for token in unknown) else []
    if shape.choice:
        words = list(dict.fromkeys(view.words(shape.choice).values()))
        implied = [word for word in words if {english.IMPLIED.get(word), stem(word)} & sentence.stems]
        implied = implied if fit.inner and len(words) == 2 else []
        if implied:
            return implied
        return words if len(words) <= _MOST_CHOICES and (fit.pattern.text or not unknown) else []
    if shape.sort != "ref" or any(not token.text.islower() for token in unknown[1:] or unknown):
        return []
    kinds = view.index.kinds_named(shape.kinds)
    own = (entity.id for kind in kinds for entity in view.all(kind.cls) if sentence.is_own(entity.id))
    return [each for each in islice(own, _MOST_FILLINGS) if each != view.viewer]

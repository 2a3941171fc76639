"""Turns the fits of a sentence into orders that the rules allow, or into a doubt with the likely choices."""

from collections.abc import Sequence

from msgspec import Struct

from turnledger.domain.drafting.checker import Checker, Trial
from turnledger.domain.drafting.doubts import doubt_about, lacks_verb, takes_whole_sentence, unexplained_places
from turnledger.domain.drafting.matching import Fit, find_fits
from turnledger.domain.drafting.mood import DOUBTFUL, Mood, mood_of
from turnledger.domain.drafting.sentence import Sentence
from turnledger.domain.drafting.trials import trials_of

MARGIN = 0.7
"""How far below the best fit a legal one may score, and still be taken for it."""
_TIE = 0.12
_LEAST_SCORE = 0.7
_MOST_TRIED = 14
_MOST_CHOICES = 4


class Guess(Struct):
    """The result of reading some words: an `order`, a `doubt` with its `choices`, or talk in another `mood`."""

    order: str = ""
    doubt: str = ""
    choices: list[str] = []
    mood: Mood = Mood.ORDER
    score: float = 0.0
    fit: Fit | None = None

    @classmethod
    def from_trial(cls, trial: Trial, score: float = 0.0) -> "Guess":
        return cls(trial.line, score=score) if trial.is_legal else cls(doubt=trial.refusal)


def guess_order(checker: Checker, sentence: Sentence, listed: bool, context: Sequence[str] = ()) -> Guess | None:
    """The one order that explains a sentence best. None if it has nothing of an order in it."""
    fits = [fit for fit in find_fits(sentence, context) if _is_good_enough(sentence, fit, listed)]
    if not fits or _is_coincidence(sentence, fits[0]):
        return None
    best = fits[0]
    mood = mood_of(sentence, best, listed)
    if best.inner and mood is not Mood.ORDER and (headed := [fit for fit in fits if fit.end < len(sentence.tokens)]):
        # In `Week 2 defensive chi: guard against an attack on our chi`, only the attack is not meant.
        fits, best, mood = headed, headed[0], mood_of(sentence, headed[0], listed)
    if mood is not Mood.ORDER and mood not in DOUBTFUL:
        return Guess(mood=mood, score=best.score, fit=best)
    close = [fit for fit in fits[:_MOST_TRIED] if fit.score >= best.score - MARGIN]
    tried = [(fit, trial) for fit in close for trial in trials_of(checker, sentence, fit)]
    legal = [(fit, trial) for fit, trial in tried if trial.is_legal]
    likely = [pair for pair in legal if not doubt_about(sentence, pair[0])] or legal
    choices = list(dict.fromkeys(trial.line for _, trial in likely))[:_MOST_CHOICES]
    if not legal:
        refusal = next((trial.refusal for _, trial in tried if trial.refusal), "")
        if not refusal and best.missing and unexplained_places(sentence, best):
            return None
        if not listed and (doubt_about(sentence, best) or mood is not Mood.ORDER or not refusal or best.missing):
            return None
        return Guess(doubt=refusal or _lacking(best), score=best.score, fit=best)
    if mood is not Mood.ORDER:
        return Guess(doubt=f"It reads as {mood.value}.", choices=choices, mood=mood, score=best.score, fit=best)
    return _choose(sentence, legal, close, choices, listed)


def _is_good_enough(sentence: Sentence, fit: Fit, listed: bool) -> bool:
    """Whether a fit is worth trying. A low score will do for one that lacks one part and explains every word."""
    if fit.score < _LEAST_SCORE and (fit.score <= 0.3 or len(fit.missing) != 1 or unexplained_places(sentence, fit)):
        return False
    return listed or _may_be_prose(sentence, fit)


def _may_be_prose(sentence: Sentence, fit: Fit) -> bool:
    """Whether a fit is enough for an order in prose. Without a verb it must explain the whole sentence."""
    names = [mention for slot, mention in fit.filled_slots if slot.item.sort in ("ref", "text") and mention.places]
    if takes_whole_sentence(sentence, fit) and len(fit.filled) < 3 and not names:
        return False
    if len(fit.used) > 1 and (fit.inner or not lacks_verb(sentence, fit)):
        return True
    is_remark = sentence.has_word("is", "are", "was", "were", "has", "have") and not sentence.has_word("getting")
    unexplained = unexplained_places(sentence, fit)
    clause = max((at for at, token in enumerate(sentence.tokens[: min(fit.used)]) if token.word == "and"), default=-1)
    if not lacks_verb(sentence, fit):
        return not unexplained
    if is_remark or len(fit.filled) < 2 or any(sentence.tokens[at].is_past for at in unexplained if at > clause):
        return False
    # In `The temple in 0101 stands empty`, what is named is the subject of some other verb.
    goes_on = max(fit.used) + 1 in unexplained and not sentence.tokens[max(fit.used) + 1].gap
    return not goes_on and (not fit.missing or len(unexplained) < 2)


def _is_coincidence(sentence: Sentence, fit: Fit) -> bool:
    """Whether all that fits is one word, which is a heading such as `Trade` or belongs to talk of something else."""
    if len(fit.used) != 1:
        return False
    [place] = fit.used
    if lacks_verb(sentence, fit) and sentence.tokens[place].stem in sentence.lexicon.keywords:
        return True
    return fit.score < 1 and any(at != place and not token.is_filler for at, token in enumerate(sentence.tokens))


def _choose(
    sentence: Sentence, legal: list[tuple[Fit, Trial]], close: list[Fit], choices: list[str], listed: bool
) -> Guess | None:
    """Picks the best of the legal readings, or gives a doubt if that is weak or another is as good."""
    sound = [(fit, trial) for fit, trial in legal if not doubt_about(sentence, fit)]
    if not sound or sound[0][0].score < legal[0][0].score - 0.3:
        fit = legal[0][0]
        if not listed and len(fit.used) < 3:
            return None
        return Guess(doubt=doubt_about(sentence, fit), choices=choices, score=fit.score, fit=fit)
    sound = [pair for pair in sound if not pair[0].missing_slots] or sound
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
    names = [part.name.replace("_", " ") for part in fit.missing_slots]
    return f"It does not say which {' or '.join(names)}." if names else "It is not an order of these rules."

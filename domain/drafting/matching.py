"""Fits the patterns of all orders to a sentence, and scores each fit by how much of the sentence it explains."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain.drafting.lexicon import SYNONYM, Mention
from turnledger.domain.drafting.patterns import Keyword, Pattern, PatternSlot, patterns_of
from turnledger.domain.drafting.sentence import Sentence

_BEAM = 12
"""How many partial fits of one pattern are followed."""
_RIGHT_PREPOSITION, _WRONG_PREPOSITION, _NO_PREPOSITION = 0.4, -0.45, -0.7
_IN_ORDER, _ADJACENT, _OTHER_CLAUSE = 0.1, 0.15, -1.6
_MISSING_KEYWORD, _MISSING_VALUE, _UNEXPLAINED = -0.6, -0.9, -0.5
_UNSEPARATED = 1.5
"""The cost of passing over a colon or dash that plainly starts the free text."""
_INNER = 0.8
"""What it counts for that free text can be read as a form."""
_AS_TEXT = 0.9
"""What a word of the game counts for inside free text, where it counts for 1 as a part of an order."""


class Fit(Struct):
    """One way to match a pattern to a sentence.

    `found` has, for each part of the pattern, the mention that fills it, or nothing. A mention with no places
    comes from the context. The tokens from `end` on are free text, unless `inner` reads them as a form.
    """

    pattern: Pattern
    found: tuple[Mention | None, ...]
    end: int
    score: float = 0.0
    inner: "Fit | None" = None

    @property
    def filled(self) -> list[tuple[Keyword | PatternSlot, Mention]]:
        return [(part, mention) for part, mention in zip(self.pattern.parts, self.found, strict=False) if mention]

    @property
    def filled_slots(self) -> list[tuple[PatternSlot, Mention]]:
        return [(part, mention) for part, mention in self.filled if isinstance(part, PatternSlot)]

    @property
    def used(self) -> set[int]:
        """The places of the tokens that the fit explains."""
        own = {at for mention in self.found if mention for at in mention.places}
        return own | self.inner.used if self.inner else own

    @property
    def missing(self) -> list[Keyword | PatternSlot]:
        parts = zip(self.pattern.parts, self.found, strict=True)
        return [part for part, mention in parts if part.required and not mention]

    @property
    def missing_slots(self) -> list[PatternSlot]:
        return [part for part in self.missing if isinstance(part, PatternSlot)]

    @property
    def values(self) -> dict[str, Any]:
        return {slot.name: mention.value for slot, mention in self.filled_slots}

    @property
    def action(self) -> Mention | None:
        """The words that say what is to be done: the first keyword, or in a pattern with none, the first object."""
        parts = list(zip(self.pattern.parts, self.found, strict=True))
        keywords = [mention for part, mention in parts if isinstance(part, Keyword) and part.required]
        objects = [
            mention for part, mention in parts if isinstance(part, PatternSlot) and part.required and not part.subject
        ]
        return next(iter(keywords or objects), None)


def find_fits(sentence: Sentence, context: Sequence[str] = (), patterns: Sequence[Pattern] = ()) -> list[Fit]:
    """The ways to read a sentence as an order, best first. `context` has entities that it may leave unsaid."""
    fits = [fit for pattern in patterns or sentence.lexicon.patterns for fit in _fits_of(sentence, pattern, context)]
    return sorted(fits, key=lambda fit: -fit.score)


def _fits_of(sentence: Sentence, pattern: Pattern, context: Sequence[str]) -> Iterator[Fit]:
    if not _is_worth_trying(sentence, pattern, bool(context)):
        return
    whole = len(sentence.tokens)
    for end in [*sentence.separators[-4:], whole] if pattern.text else [whole]:
        for fit in match_pattern(sentence, pattern, end, context):
            if fit.used and (end == whole or not fit.missing):
                yield _with_text(sentence, fit)
    for inner_pattern in patterns_of(pattern.inner) if pattern.inner else ():
        for inner in match_pattern(sentence, inner_pattern, whole)[:4]:
            verb = inner.action.places[0] if inner.action else 0
            if min(inner.used, default=0) < verb:
                inner.score -= 0.5
            if not inner.missing:
                for fit in match_pattern(sentence, pattern, whole, context, inner):
                    yield replace(fit, score=fit.score + _UNEXPLAINED * unused_game_words(sentence, fit) + _INNER)


def _is_worth_trying(sentence: Sentence, pattern: Pattern, has_context: bool) -> bool:
    """Whether the sentence has some word of the pattern's own, and all but two of its values."""
    keywords = [keyword for keyword in pattern.keywords if keyword.required]
    has_keyword = any(not sentence.stems.isdisjoint(keyword.stems) for keyword in keywords)
    if not (has_keyword or sentence.mentions):
        return False
    needed = [slot for slot in pattern.slots if slot.required and not (has_context and slot.subject)]
    if keywords and not (has_keyword or pattern.inner):
        return any(slot.item.choice for slot in needed) and all(map(sentence.options, needed))
    absent = [slot for slot in needed if not sentence.options(slot)]
    return len(absent) <= 2 and (bool(keywords) or all(slot.subject for slot in absent))


def match_pattern(
    sentence: Sentence, pattern: Pattern, end: int, context: Sequence[str] = (), inner: Fit | None = None
) -> list[Fit]:
    """The best ways to fill a pattern from the tokens before `end`, no token being used twice."""
    beam = [Fit(pattern, (), end, inner.score if inner else 0.0, inner)]
    for part in pattern.parts:
        options = _options(sentence, pattern, part, context)
        longer = []
        for fit in beam:
            used = fit.used
            longer.append(replace(fit, found=(*fit.found, None), score=fit.score + _absence(part)))
            for mention in options:
                in_head = not mention.places or mention.places[-1] < end or _is_mark(sentence, part, mention)
                if in_head and used.isdisjoint(mention.places):
                    gain = _gain(sentence, fit, part, mention)
                    if gain is not None:
                        longer.append(replace(fit, found=(*fit.found, mention), score=fit.score + gain))
        beam = sorted(longer, key=lambda fit: -fit.score)[:_BEAM]
    for fit in beam:
        fit.score += _cohesion(sentence, fit)
    return sorted(beam, key=lambda fit: -fit.score)


def _options(
    sentence: Sentence, pattern: Pattern, part: Keyword | PatternSlot, context: Sequence[str]
) -> list[Mention]:
    if isinstance(part, Keyword):
        return [Mention(None, (at,), quality) for quality, at in sentence.keyword_places(part)[:3]]
    options = sentence.options(part)
    following = [each for option in options for each in sentence.conjuncts(part, option)]
    options = [option for option in options if option not in following]
    is_site = "in" in part.prepositions and not any(slot.subject and slot.required for slot in pattern.slots)
    if part.shape.sort == "ref" and (part.required or part.subject or is_site):
        given = [each for each in context if sentence.view.lookup(each, *part.shape.kinds)]
        return [*options, *(Mention(each, (), 0.4 if part.subject else 0.2) for each in given[:1])]
    return options


def _is_mark(sentence: Sentence, part: Keyword | PatternSlot, mention: Mention) -> bool:
    """Whether this is a labelled number in brackets after the free text, such as `(influence 3)`."""
    is_label = isinstance(part, Keyword) and not part.required
    return (is_label or (isinstance(part, PatternSlot) and bool(part.label))) and sentence.tokens[
        mention.places[0]
    ].bracketed


def _absence(part: Keyword | PatternSlot) -> float:
    if not part.required:
        return 0.0
    return _MISSING_KEYWORD if isinstance(part, Keyword) else _MISSING_VALUE


def _gain(sentence: Sentence, fit: Fit, part: Keyword | PatternSlot, mention: Mention) -> float | None:
    """What it adds to a fit to fill its next part with a mention. None if the mention cannot be meant so."""
    if not mention.places:
        return None if mention.value in fit.values.values() else mention.score
    first = mention.places[0]
    if isinstance(part, Keyword):
        if not part.required:
            return mention.score * 0.6
        return mention.score * 0.85 if sentence.in_tag(first) else mention.score
    if mention.value == sentence.view.viewer and not sentence.preposition_before(first):
        return None
    preposition = "with" if sentence.is_helping(mention) else sentence.preposition_before(first)
    if preposition == "to" and sentence.is_verb(first) and len(mention.places) > 1:
        preposition = ""  # It is the `to` of `to increase manpower`.
    if part.subject:
        if not preposition:
            return mention.score + (0.3 if first < 3 else 0.0)
        if not part.required:
            return None
        return mention.score + (_WRONG_PREPOSITION if preposition in ("to", "from") else -0.1)
    if part.shape.sort == "text" and not _may_be_new_name(sentence, fit, first):
        return None
    if part.label:
        label = fit.found[-1]
        return mention.score + _RIGHT_PREPOSITION if label and abs(label.places[0] - first) <= 3 else None
    if preposition in part.prepositions:
        return mention.score + _RIGHT_PREPOSITION
    if part.prepositions and not part.required:
        return (
            None if preposition or part.item.is_number or part.shape.sort == "list" else mention.score + _NO_PREPOSITION
        )
    if part.shape.sort == "bool" and _has_object(sentence, first):
        return None
    if not part.prepositions and part.item.sort == "ref" and preposition in ("in", "on", "at"):
        return mention.score - 0.1
    return mention.score + (_WRONG_PREPOSITION if preposition not in ("", "of") else 0.0)


def _may_be_new_name(sentence: Sentence, fit: Fit, at: int) -> bool:
    """Any words in capitals could be a name, so they count only after `called`, or after the order's very words."""
    before = [mention for mention in fit.found if mention and mention.places and mention.places[0] < at]
    return sentence.tokens[at].word in ("called", "named") or any(mention.score > SYNONYM for mention in before)


def _has_object(sentence: Sentence, at: int) -> bool:
    """Whether a word goes on, as `hold a feast` does, and so is not a flag."""
    after = sentence.tokens[at + 1 : at + 2]
    return not sentence.tokens[at].bracketed and any(not t.gap and t.word in ("a", "an") for t in after)


def _cohesion(sentence: Sentence, fit: Fit) -> float:
    """Rewards parts that come in the order of the syntax or side by side, and counts against parts in other clauses."""
    spans = [mention.places for mention in fit.found if mention and mention.places]
    bonus = 0.0
    for one, other in pairwise(spans):
        bonus += _IN_ORDER if one[-1] < other[0] else 0.0
        bonus += _ADJACENT if 1 in (other[0] - one[-1], one[0] - other[-1]) else 0.0
    if not fit.pattern.inner and spans:
        first, last = min(map(min, spans)), max(map(max, spans))
        if any(first < at < last for at in sentence.clause_starts):
            bonus += _OTHER_CLAUSE
    return bonus


def unused_game_words(sentence: Sentence, fit: Fit) -> int:
    """How many of the game's words a fit leaves unexplained, outside brackets and free text."""
    return sum(at < fit.end and not sentence.tokens[at].bracketed for at in sentence.meaningful - fit.used)


def _with_text(sentence: Sentence, fit: Fit) -> Fit:
    """The fit with its final score. Free text after a proper heading explains whatever words it holds."""
    score = fit.score + _UNEXPLAINED * unused_game_words(sentence, fit)
    if fit.end == len(sentence.tokens):
        said = max((at for at in fit.used if not sentence.tokens[at].bracketed), default=0)
        score -= _UNSEPARATED if fit.pattern.text and any(at > said for at in sentence.separators) else 0.0
    else:
        in_text = sum(at >= fit.end for at in sentence.meaningful - fit.used)
        headed = len(fit.used) > 1 and fit.action is not None and fit.action.score >= SYNONYM
        score += 0.3 + (_AS_TEXT * in_text if headed else 0.0)
    return replace(fit, score=score)

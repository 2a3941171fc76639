"""Finds the weaknesses of a fit, which are reasons to ask the GM rather than draft an order."""

from turnledger.domain.drafting import english
from turnledger.domain.drafting.lexicon import SYNONYM, TYPO, Mention
from turnledger.domain.drafting.matching import Fit
from turnledger.domain.drafting.patterns import Keyword, PatternSlot
from turnledger.domain.drafting.sentence import Sentence

_LONGEST_GAP = 4
"""How many unknown words may stand between the parts of one order."""
_NO_VERB = "It does not say what to do in words of the rules."
_NO_TEXT = "It does not say what is to be done."


def lacks_verb(sentence: Sentence, fit: Fit) -> bool:
    """Whether the order is named with no word for what to do, as in `Temple in 0101`."""
    action = fit.action
    if not any(keyword.required for keyword in fit.pattern.keywords):
        # The verb may be in a name, such as that of the goal `Charter a Market`.
        phrases = [mention for _, mention in fit.filled if mention.headed and len(mention.places) > 1]
        return not any(mention is action or sentence.is_verb(mention.places[0]) for mention in phrases)
    return action is None or not action.headed or all(map(sentence.in_tag, action.places))


def takes_whole_sentence(sentence: Sentence, fit: Fit) -> bool:
    """Whether the order needs free text, and nothing marks where that starts."""
    return bool(fit.pattern.text and fit.pattern.text.required and not fit.inner and fit.end == len(sentence.tokens))


def doubt_about(sentence: Sentence, fit: Fit) -> str:
    """Why a fit may not be what the writer meant. Empty if it reads well."""
    unexplained = unexplained_places(sentence, fit)
    used = sorted(at for at in fit.used if at < fit.end and not sentence.tokens[at].bracketed) or [0]
    inner_doubt = doubt_about(sentence, fit.inner) if fit.inner else ""
    if inner_doubt in (_NO_VERB, _NO_TEXT):
        return inner_doubt
    verbless = lacks_verb(sentence, fit)
    if verbless and not fit.inner and not _is_headed_text(sentence, fit):
        if not _verb_goes_without_saying(sentence, fit, unexplained):
            return _NO_VERB
    elif any(isinstance(part, Keyword) for part in fit.missing) and unexplained and not fit.pattern.text:
        return f'"{sentence.tokens[unexplained[0]].text}" is not a word of that order.'
    is_one_word = len(fit.used) == 1 and fit.end == len(sentence.tokens)
    if is_one_word and (unexplained or _is_loose(fit) or (verbless and fit.missing)):
        return "Only one word of it belongs to an order."
    if takes_whole_sentence(sentence, fit) and not (unexplained or sentence.speech_after(max(fit.used))):
        return _NO_TEXT
    if sum(used[0] < at < used[-1] for at in unexplained) > _LONGEST_GAP and not fit.inner:
        return "The words of the order lie far apart."
    for slot, mention in fit.filled_slots:
        if mention.places and (doubt := _doubt_about_value(sentence, fit, slot, mention)):
            return doubt
    return _doubt_about_rest(sentence, used, unexplained)


def unexplained_places(sentence: Sentence, fit: Fit) -> list[int]:
    """The places of the words that carry meaning and are no part of the order."""
    further = (each for slot, mention in fit.filled_slots for each in sentence.conjuncts(slot, mention))
    used = fit.used | sentence.own_name | {at for mention in further for at in mention.places}
    return [at for at in sentence.content if at < fit.end and at not in used and not sentence.is_money_word(at)]


def _verb_goes_without_saying(sentence: Sentence, fit: Fit, unexplained: list[int]) -> bool:
    """Whether the things that a sentence names make its order plain, though its own verb is unknown or missing."""
    first = min(fit.used)
    if len(fit.used) > 1 and first and all(sentence.tokens[at].bracketed for at in fit.used):
        return True  # The writer has put the order's name in brackets after their own words for it.
    start = max((at for at, token in enumerate(sentence.tokens[:first]) if token.word == "and"), default=0)
    leading = [at for at in unexplained if start <= at < max(fit.used)]
    for at, token in enumerate(sentence.tokens[: max(fit.used)]):
        is_other_verb = at in leading and sentence.is_verb(at) and token.word not in english.LIGHT_VERBS
        if at not in fit.used and (is_other_verb or token.word in english.OTHER_DEEDS):
            return False
    sums = [mention for slot, mention in fit.filled_slots if slot.is_money]
    if any(len(mention.places) == 1 and mention.value < 100 for mention in sums):
        return False
    payees = [mention for slot, mention in fit.filled_slots if sums and slot.item.sort == "ref"]
    if any(not mention.places or sentence.preposition_before(mention.places[0]) != "to" for mention in payees):
        return False
    return len(leading) <= 2 and len(unexplained) <= 6 and not _is_vague(fit)


def _is_headed_text(sentence: Sentence, fit: Fit) -> bool:
    """Whether the fit is free text under a tag or before a colon, which say what it is without a verb."""
    is_headed = fit.end < len(sentence.tokens) or any(map(sentence.in_tag, fit.used))
    return bool(fit.pattern.text) and is_headed and len(fit.used) > 1


def _is_vague(fit: Fit) -> bool:
    """Whether a value is there only by a synonym, which is too little to go on without a verb."""
    words = [mention for slot, mention in fit.filled_slots if slot.item.choice and mention.whole]
    return any(len(mention.places) == 1 and mention.score <= SYNONYM for mention in words)


def _is_loose(fit: Fit) -> bool:
    return all(mention.score < TYPO for _, mention in fit.filled if mention.places)


def _doubt_about_value(sentence: Sentence, fit: Fit, slot: PatternSlot, mention: Mention) -> str:
    tokens, first, after = sentence.tokens, mention.places[0], mention.places[-1] + 1
    unexplained = unexplained_places(sentence, fit)
    if slot.is_money and after in unexplained and not tokens[after].gap and len(mention.places) == 1:
        return f'"{tokens[after].text}" is not money.'
    if not mention.whole and slot.item.sort == "ref" and sentence.named.issuperset(mention.places):
        return f'"{tokens[first].text}" names something else.'
    verb = fit.action.places[0] if fit.action and fit.action.places else len(tokens)
    preposition = sentence.preposition_before(first)
    is_object = not (slot.prepositions or slot.subject or slot.item.is_number)
    if (
        is_object
        and preposition not in ("", "of")
        and any(verb < at < first for at in unexplained)
        and not fit.pattern.text
    ):
        return f'"{tokens[first].text}" does not seem to be what the order is about.'
    if slot.item.choice and after in unexplained and _heads_phrase(sentence, after) and not fit.pattern.text:
        return f'"{tokens[after - 1].text} {tokens[after].text}" is not known.'
    return ""


def _heads_phrase(sentence: Sentence, at: int) -> bool:
    """Whether a word seems to be the noun that the one before only describes, as in `temple guards`."""
    token = sentence.tokens[at]
    return not token.gap and at in sentence.meaningful and token.number is None and at not in sentence.named


def _doubt_about_rest(sentence: Sentence, used: list[int], unexplained: list[int]) -> str:
    """The doubt about a number or an alternative that the order has no place for, and would drop in silence."""
    for at in unexplained:
        token = sentence.tokens[at]
        is_number = token.word.isdigit() or (token.number is not None and token.word in english.NUMBERS)
        is_count = is_number and token.gap != "+" and token.number != 1 and token.word not in ("second", "third")
        is_date = at and sentence.tokens[at - 1].word in ("turn", "round", "year", "season", "month")
        is_near = used[0] < at <= used[-1] + 2 and not sentence.is_money_word(at + 1)
        if is_count and is_near and not is_date:
            return f"The order has no place for {token.text}."
        if at in sentence.named and at and sentence.tokens[at - 1].word == "or":
            return "It names alternatives."
    return ""

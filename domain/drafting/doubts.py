"""What is loose in a fit: the reasons to ask the GM rather than draft an order."""

from turnledger.domain.drafting import english
from turnledger.domain.drafting.lexicon import SYNONYM, TYPO, Mention
from turnledger.domain.drafting.matching import Fit
from turnledger.domain.drafting.patterns import Blank, Keyword
from turnledger.domain.drafting.sentence import Sentence
from turnledger.domain.schema.shapes import Mark

_LONGEST_GAP = 4
"""How many unknown words may stand between the parts of one order."""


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
    strange = strange_places(sentence, fit)
    words = [sentence.tokens[at].text for at in strange]
    used = sorted(at for at in fit.used if at < fit.end and not sentence.tokens[at].aside) or [0]
    inside = [at for at in strange if used[0] < at < used[-1]]
    if fit.inner and doubt_about(sentence, fit.inner).startswith("It does not say"):
        return doubt_about(sentence, fit.inner)
    if lacks_verb(sentence, fit) and not fit.inner and not _is_headed_text(sentence, fit):
        if not _verb_goes_without_saying(sentence, fit, strange):
            return "It does not say what to do in words of the rules."
    elif any(isinstance(part, Keyword) for part in fit.missing) and strange and not fit.pattern.text:
        return f'"{words[0]}" is not a word of that order.'
    if (
        len(fit.used) == 1
        and fit.end == len(sentence.tokens)
        and (strange or _is_loose(fit) or (lacks_verb(sentence, fit) and fit.missing))
    ):
        return "Only one word of it belongs to an order."
    if takes_whole_sentence(sentence, fit) and not (strange or sentence.speech_after(max(fit.used))):
        return "It does not say what is to be done."
    if len(inside) > _LONGEST_GAP and not fit.inner:
        return "The words of the order lie far apart."
    for part, mention in fit.filled:
        if isinstance(part, Blank) and mention.places and (doubt := _doubt_about_value(sentence, fit, part, mention)):
            return doubt
    return _left_over(sentence, fit, used)


def strange_places(sentence: Sentence, fit: Fit) -> list[int]:
    """The places of the words that carry meaning and are no part of the order."""
    further = (each for part, m in fit.filled if isinstance(part, Blank) for each in sentence.conjuncts(part, m))
    used = fit.used | {at for mention in further for at in mention.places}
    return [
        at
        for at, token in enumerate(sentence.tokens[: fit.end])
        if at not in used | sentence.own_name and not (token.is_filler or token.aside or sentence.is_money_word(at))
    ]


def _verb_goes_without_saying(sentence: Sentence, fit: Fit, strange: list[int]) -> bool:
    """Whether the things that a sentence names make its order plain, though its own verb is unknown or missing."""
    first = min(fit.used)
    if len(fit.used) > 1 and first and all(sentence.tokens[at].aside for at in fit.used):
        return True  # The writer has put the order's name in brackets after their own words for it.
    start = max((at for at, token in enumerate(sentence.tokens[:first]) if token.word == "and"), default=0)
    leading = [at for at in strange if start <= at < max(fit.used)]
    for at, token in enumerate(sentence.tokens[: max(fit.used)]):
        is_other_verb = at in leading and sentence.is_verb(at) and token.word not in english.LIGHT_VERBS
        if at not in fit.used and (is_other_verb or token.word in english.OTHER_DEEDS):
            return False
    sums = [m for part, m in fit.filled if isinstance(part, Blank) and Mark.MONEY in part.item.marks]
    if any(len(mention.places) == 1 and mention.value < 100 for mention in sums):
        return False
    payees = [(part, m) for part, m in fit.filled if sums and isinstance(part, Blank) and part.item.sort == "ref"]
    if any(not mention.places or sentence.lead_of(mention.places[0]) != "to" for _, mention in payees):
        return False
    return len(leading) <= 2 and len(strange) <= 6 and not _is_vague(fit)


def _is_headed_text(sentence: Sentence, fit: Fit) -> bool:
    """Whether the fit is free text under a tag or before a colon, which say what it is without a verb."""
    is_headed = fit.end < len(sentence.tokens) or any(map(sentence.in_tag, fit.used))
    return bool(fit.pattern.text) and is_headed and len(fit.used) > 1


def _is_vague(fit: Fit) -> bool:
    """Whether a value is there only by a synonym, which is too little to go on without a verb."""
    words = [m for part, m in fit.filled if isinstance(part, Blank) and part.item.choice and m.whole]
    return any(len(mention.places) == 1 and mention.score <= SYNONYM for mention in words)


def _is_loose(fit: Fit) -> bool:
    return all(mention.score < TYPO for _, mention in fit.filled if mention.places)


def _doubt_about_value(sentence: Sentence, fit: Fit, blank: Blank, mention: Mention) -> str:
    tokens, first, after = sentence.tokens, mention.places[0], mention.places[-1] + 1
    strange = strange_places(sentence, fit)
    if Mark.MONEY in blank.item.marks and after in strange and not tokens[after].gap and len(mention.places) == 1:
        return f'"{tokens[after].text}" is not money.'
    if not mention.whole and blank.item.sort == "ref" and sentence.named.issuperset(mention.places):
        return f'"{tokens[first].text}" names something else.'
    verb = fit.action.places[0] if fit.action and fit.action.places else len(tokens)
    lead = sentence.lead_of(first)
    is_object = not (blank.leads or blank.subject or blank.is_number)
    if is_object and lead not in ("", "of") and any(verb < at < first for at in strange) and not fit.pattern.text:
        return f'"{tokens[first].text}" does not seem to be what the order is about.'
    if blank.item.choice and after in strange and _heads_phrase(sentence, after) and not fit.pattern.text:
        return f'"{tokens[after - 1].text} {tokens[after].text}" is not known.'
    return ""


def _heads_phrase(sentence: Sentence, at: int) -> bool:
    """Whether a word seems to be the noun that the one before only describes, as in `temple guards`."""
    token = sentence.tokens[at]
    return not token.gap and at in sentence.meaningful and token.number is None and at not in sentence.named


def _left_over(sentence: Sentence, fit: Fit, used: list[int]) -> str:
    """A number or an alternative that the order has no place for would be dropped in silence."""
    for at in strange_places(sentence, fit):
        token = sentence.tokens[at]
        is_count = token.word.isdigit() or (token.number is not None and token.word in english.NUMBERS)
        is_date = at and sentence.tokens[at - 1].word in ("turn", "round", "year", "season", "month")
        is_near = used[0] < at <= used[-1] + 2 and not sentence.is_money_word(at + 1)
        if (
            is_count
            and is_near
            and not is_date
            and token.gap != "+"
            and token.number != 1
            and token.word not in ("second", "third")
        ):
            return f"The order has no place for {token.text}."
        if at in sentence.named and at and sentence.tokens[at - 1].word == "or":
            return "It names alternatives."
    return ""

"""Tells an order from talk of one: a question, a refusal, a past deed, a plan for later or a rival's doing."""

import re
from enum import Enum

from turnledger.domain.drafting import english
from turnledger.domain.drafting.matching import Fit
from turnledger.domain.drafting.sentence import Sentence
from turnledger.domain.drafting.tokens import VERB_STEMS, Token


class Mood(Enum):
    """How a sentence speaks of the order in it. The values finish the sentence "It reads as …"."""

    ORDER = "an order"
    QUESTION = "a question"
    NEGATION = "something that will not be done"
    PAST = "a past deed"
    FUTURE = "a plan for later"
    OTHERS = "someone else's doing"
    CONDITION = "an order with a condition"
    WISH = "a wish, and not a decision"
    STATEMENT = "a remark, and not a decision"


DOUBTFUL = (Mood.CONDITION, Mood.WISH, Mood.STATEMENT)
"""The moods in which the writer may have meant an order all the same."""

_PERIOD = r"(?:turn|round|year|season|month|time|spring|summer|autumn|fall|winter|game|phase)"
_NOW = re.compile(rf"\b(?:this {_PERIOD}|now|today|at once|meanwhile|meantime)\b")
_PAST = re.compile(rf"\b(?:(?:last|previous|past) {_PERIOD}|ago|yesterday|already)\b")
_PAST_TENSE = re.compile(r"\b(?:considered|thought|used to|had|has been|have been|was|were)\b")
_FUTURE = re.compile(
    rf"\b(?:(?:next|following|later|future|another|coming|come) {_PERIOD}s?|later|someday|some day|one day|eventually|"
    rf"in (?:the )?future|down the (?:line|road)|in time|in (?:a few|a couple of|\w+) {_PERIOD}s|in due course|"
    r"after that|at some point|sooner or)\b"
)
_NEGATION = re.compile(
    r"\b(?:not|never|no longer|no (?:\w+ to|plans?|intention|need|point|way|more|money|time|new)|nobody|no one|"
    r"neither|nor|"
    r"refus\w+|declin\w+|forbid\w*|decided against|against any|without|prevent\w*|avoid\w*|postpon\w+|delay\w*|"
    r"skip\w*|forget|too (?:\w+ ){1,2}to|no$|against$|against an?$|from$)"
)
_CONDITION = re.compile(
    r"\b(?:if|unless|^should|in case|provided|or else|or (?:i|we)|otherwise|when(?:ever)?|^once)\b|"
    r"^(?:any|one more|one step|another|touch|try|cross|come|lay|set foot|step|do that|keep)\b.* and (?:i|we)\b"
)
_HARMLESS_IF = re.compile(
    r"\bif (?:(?:i|we) can(?: afford (?:it|to|that))?|possible|allowed|(?:that|it)(?: is)? (?:ok\w*|fine|allowed)|"
    r"(?:the )?(?:funds|money|gold) (?:allows?|permits?)|you please|"
    r"there (?:is|are) (?:\w+ ){1,2}left|(?:i|we) (?:have|roll) (?:the|enough) \w+|(?:the )?points (?:allow|"
    r"stretch)|this is wrong)\b"
)
_WISH = re.compile(
    r"\b(?:maybe|perhaps|might|may|could|possibly|probably|think(?:s|ing)? (?:of|about)|consider\w*|wonder\w*|"
    r"tempted|hop(?:e|es|ing)|dream\w*|wish(?:es)? (?:i|we|he|she)|would(?! (?:\w+ )?like)|either)\b"
)
_HEARSAY = re.compile(
    r"\b(?:you|your|rumou?r\w*|i hear|we hear|they say|apparently|e g|for example|such as|example|looks like|"
    r"accus\w+|threat\w*|urg\w+|begs?|begged|advis\w+|suggest\w*|wants? (?:us|me)|anyone|any \w+ who|those who|"
    r"someone|whoever)\b"
)
_DECISION = re.compile(
    r"\b(?:will|shall|going to|orders?|ordered|decree[sd]?|commands?|commanded|decide[sd]|resolve[sd]|intends?|"
    r"instructs?|directs?|votes?|voted|plans? to|like to|wants? to|wish(?:es)? to|time to|(?:is|are) to|let|lets|"
    r"please|hereby|sends? \w+ to|begins?|starts?|(?:is|are) (?:set|named|made|appointed|raised|lowered|cut|sent))\b"
)
_TALKED_OF = re.compile(
    r"\b(?:motion|proposal|idea|money|gold|way|ways|how|afford|able|enough|wise|foolish|cheap\w*|expensive|costs?|"
    r"reason|right|nice|good|hard|easy|fun|better|best|love|need|needs|ought|supposed|promis\w+|fail\w*|seems?) "
    r"(?:\w+ ){0,2}to$|\b(?:about|of|without|talk|talks|speaks?|says?|said|mention\w*|remember\w*|should)$"
)
_CLAUSE_ENDS = frozenset({"but", "so", "yet", "though", "although", "however", "while", "whereas", "because"})


def split_condition(text: str) -> tuple[str, int, int] | None:
    """The condition that a sentence starts or ends with, and where the rest of the sentence starts and ends."""
    if _HARMLESS_IF.search(text.lower().replace("'s", " is")):
        return None
    if found := re.match(r"(?:\[[^\]]*\]\s*)?(?:if|should|in case)\b([^,:]+?)(?:[,:]|\bthen\b)", text, re.IGNORECASE):
        return found[1].strip(), found.end(), len(text)
    if ":" not in text and (found := re.search(r",?\s+(?:(?:but )?only )?if\b([^,]+?)\W*$", text, re.IGNORECASE)):
        return found[1].strip(), 0, found.start()
    return None


def mood_of(sentence: Sentence, fit: Fit, listed: bool) -> Mood:
    """How the sentence speaks of the order that a fit finds in it. A `listed` one stands in a list of orders."""
    tokens, used = sentence.tokens[: fit.end], fit.used
    places = [at for at in used if at < fit.end and not tokens[at].bracketed] or [min(used)]
    verb = _verb_place(sentence, fit, places)
    unused = [(at, token) for at, token in enumerate(tokens) if at not in used and not token.bracketed]
    before = _words([token for at, token in unused if at < max(places)])
    near = _words([token for at, token in unused if _clause_start(tokens, verb) <= at < verb])
    after = _words([token for at, token in unused if at > max(places)])
    if fit.end == len(sentence.tokens) and sentence.text.rstrip(" \"'”’!").endswith("?"):
        is_asked = any(token.word in english.ASKING | {"you", "anyone"} for token in tokens[: max(places)])
        return Mood.QUESTION if is_asked else Mood.WISH
    if _NEGATION.search(near) or re.match(r"(?:is|are|will|can) not\b|can wait|will have to wait", after):
        return Mood.NEGATION
    if _is_dated(_FUTURE, before, after):
        return Mood.FUTURE
    within = _words([token for at, token in unused if verb < at < max(places)])
    is_past = _is_dated(_PAST, before, after) or _PAST_TENSE.search(f"{near} {within}")
    if is_past and not _DECISION.search(re.sub(r"\b(?:was|were|had) \w+ to", "", near)):
        return Mood.PAST
    if _HEARSAY.search(near) or re.search(r"\b(?:e g|example)\b", before) or _has_other_subject(sentence, verb):
        return Mood.OTHERS
    if _CONDITION.search(_HARMLESS_IF.sub("", before)) or re.search(r"\b(?:if|unless)\b", _HARMLESS_IF.sub("", after)):
        return Mood.CONDITION
    if _WISH.search(near) or re.match(r"(?:maybe|perhaps|would|might|could)\b", after):
        return Mood.WISH
    return _mood_of_verb(sentence, fit, verb, near, listed)


def _verb_place(sentence: Sentence, fit: Fit, places: list[int]) -> int:
    """Where the verb of the order stands. Its first keyword may be a noun, as in `In week one we attack`."""
    first = fit.action.places[0] if fit.action and fit.action.places else min(places)
    return first if sentence.is_verb(first) else min(filter(sentence.is_verb, places), default=first)


def _words(tokens: list[Token]) -> str:
    return " ".join(token.word for token in tokens)


def _clause_start(tokens: list[Token], verb: int) -> int:
    """Where the clause of a verb starts: after `but` and its like, or at a new subject."""
    for at in range(min(verb, len(tokens) - 1), 0, -1):
        token, last = tokens[at], tokens[at - 1]
        new_subject = token.word in english.SUBJECTS and (token.gap or last.word == "and")
        if last.word in _CLAUSE_ENDS or new_subject or any(mark in token.gap for mark in ":;—"):
            return at
    return 0


def _is_dated(time: re.Pattern[str], before: str, after: str) -> bool:
    """Whether the last word on time before an order, or the first right after it, puts it in that time."""
    dated = [found.end() for found in time.finditer(before)]
    if dated and not _NOW.search(before, dated[-1]):
        return True
    following = time.search(after)
    if not following or following[0] == "already" or _NOW.search(before):
        return False
    between = after[: following.start()].split()
    return len(between) < 3 and not {"for", "until", "by", "from", "before", "to", "so", "and", "as"} & set(between)


def _has_other_subject(sentence: Sentence, verb: int) -> bool:
    """Whether another actor is named just before the verb, as the one who acts."""
    tokens, start = sentence.tokens, _clause_start(sentence.tokens, verb)
    for mention in sentence.mentions.get(sentence.lexicon.actor_kind, ()):
        first, last = mention.places[0], mention.places[-1]
        if not (mention.whole and mention.value != sentence.view.viewer and start <= first <= last < verb):
            continue
        before, between = tokens[first - 1], tokens[last + 1 : verb]
        follows_verb = first > start and before.word.endswith(("s", "ing", "in")) and not before.is_filler
        is_object = sentence.preposition_before(first) or (follows_verb and not tokens[first].gap)
        if is_object or tokens[last].possessive or any(token.gap for token in (*between, tokens[verb])):
            continue
        if all(token.is_filler or token.word in ("wants", "plans", "should", "must", "can") for token in between):
            return True
    return False


def _mood_of_verb(sentence: Sentence, fit: Fit, verb: int, near: str, listed: bool) -> Mood:
    """The mood of a sentence with no telling word in it, from the form of its verb and what comes before."""
    token, decided = sentence.tokens[verb], bool(_DECISION.search(near))
    is_passive = not {"is", "are", "be", "gets", "get"}.isdisjoint(near.split())
    if token.is_past and verb not in sentence.named and not (decided or is_passive):
        return Mood.STATEMENT if listed or _NOW.search(near) else Mood.PAST
    if listed or decided:
        return Mood.ORDER
    following = {each.word for at, each in enumerate(sentence.tokens[: fit.end]) if at > verb and at not in fit.used}
    is_noun = token.word.endswith("ing") or token.stem not in VERB_STEMS
    is_described = is_noun and following & {"is", "are", "costs", "seems", "sounds"}
    if is_described and len(fit.filled) < 3 and not fit.pattern.text:
        return Mood.STATEMENT
    is_talked_of = _TALKED_OF.search(near) or {"was", "were"} & following
    return Mood.STATEMENT if is_talked_of else Mood.ORDER

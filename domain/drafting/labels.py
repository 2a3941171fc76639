"""The labels that players put on lines, such as `Action 2:` and `OOC:`, and the sentences and speech in a line."""

import re
from collections.abc import Iterator
from enum import Enum


class Label(Enum):
    """What a label says that the words after it are. Each value matches the labels of that kind."""

    FREE_FORM = r"(?:free[- ]?form|custom|special|sub|rp|story)[- ]?actions?|free[- ]?form|custom|special"
    ORDER = (
        r"(?:(?:my|our|the|other|regent|realm|domain|free|main|minor|major|standard|bonus|extra|secret|final|revised|"
        r"new|updated|first|second|third|fourth|1st|2nd|3rd|4th) ){0,2}(?:actions?|orders?|moves?)"
        r"(?: ?#?(?:\d|one|two|three|four))?(?: (?:for )?this \w+)?|"
        r"(?:for |also )?this (?:turn|round|season|month|year)|(?:month|round|season) \d|"
        r"(?:std|minor|standard)(?: ?\d)?|hero|free|bonus|also|plus|tl;?dr"
    )
    PAST = r"(?:\w+ ){0,2}(?:last|previous) (?:turn|round|season|month|year)(?:['’]s \w+)?|previously|recap|results"
    FUTURE = r"(?:\w+ ){0,3}(?:next|future|later) (?:turn|round|season|month|year|plan)s?(?:['’]s \w+)?|later|to ?do"
    EDIT = r"edit(?:ed)?(?: ?\d)?|eta|update|correction|amendment|revision|(?:small |quick |one )?change(?: of plans?)?"
    CHATTER = r"ooc|out of character|q(?:uestion)?s?(?: (?:for|to) (?:the )?\w+)?|(?:to |@|for )?(?:the )?[gd]m|note|nb"
    STORY = r"ic|in character|rp|fluff|flavou?r|story|narrative"


_LABELS = [
    (label, re.compile(rf"[(\[]{{0,2}}(?:{label.value})(?:\s*\([^()]*\))?\s*(?:[:：\])]+:?|\s[-–—]\s|$)\s*", re.I))
    for label in Label
]
_NUMBERING = re.compile(r"(?:[IVX]{1,4}|[ivx]{1,4}|[AR]\d)[.):]\s+")
_TAG = re.compile(r"\[[^\[\]]{2,30}\]")
_SPEECH = re.compile(r'"[^"]*(?:"|$)|“[^”]*(?:”|$)|«[^»]*»|(?<!\w)[\'‘][^\'’]{15,}[\'’](?!\w)')
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\b(?:St|Mr|Dr|Wk|wk|vs))[.!?…]+\s+|;\s+")
_ABBREVIATION = re.compile(r"\b(?:off|def|inf|mil|res|approx|incl|etc|no)\.\s+(?=(?-i:[a-z\d]))", re.IGNORECASE)
_DOUBTFUL_ASIDE = re.compile(r"\b(?:not|next|last|later|if|maybe|instead|was|unless)\b|\?|n['’]t", re.I)


def take_label(text: str) -> tuple[Label | None, str]:
    """A line's label, and the words after it."""
    if found := _NUMBERING.match(text):
        return Label.ORDER, text[found.end() :]
    for label, pattern in _LABELS:
        if found := pattern.match(text):
            return label, text[found.end() :]
    return None, text


def has_tag(text: str) -> bool:
    """Whether a line starts with a category in brackets, such as `[Military]`."""
    return bool(_TAG.match(text))


def without_tag(text: str) -> str:
    return _TAG.sub("", text, count=1).strip(" :") if has_tag(text) else text


def _blanked(found: re.Match[str]) -> str:
    return " " * len(found[0])


def without_speech(text: str) -> str:
    """The text with speech blanked out, and asides that are musings. A quote in capitals is a name, and stays."""
    text = _SPEECH.sub(lambda found: _blanked(found) if _is_speech(found) else found[0], text)
    return _BRACKETS.sub(lambda found: _blanked(found) if _DOUBTFUL_ASIDE.search(found[0]) else found[0], text)


def _is_speech(found: re.Match[str]) -> bool:
    words = found[0][1:-1].split()
    if re.search(
        r"\b(?:cancel|drop|scrap|abandon)\w* $", found.string[max(found.start() - 12, 0) : found.start()], re.I
    ):
        return False
    return not words or not all(word[0].isupper() or len(word) < 4 for word in words) or words[-1][-1] in ".,!?"


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence of a line starts and ends. None ends inside brackets or speech."""
    masked = _BRACKETS.sub(lambda found: "x" * len(found[0]), text)
    masked = _SPEECH.sub(lambda found: "x" * (len(found[0]) - 1) + ("." if found[0][-2:-1] in ".!?" else "x"), masked)
    masked = _ABBREVIATION.sub(lambda found: "x" * len(found[0]), masked)
    start = 0
    for found in _SENTENCE_END.finditer(masked):
        yield start, found.start() + len(found[0].rstrip())
        start = found.end()
    if start < len(text):
        yield start, len(text)

"""Reads letters, and offers of a treaty, that players write in their own words."""

import re

from turnledger.domain.drafting.checker import Checker
from turnledger.domain.drafting.guesses import Guess
from turnledger.domain.drafting.lexicon import Lexicon
from turnledger.domain.drafting.sentence import Sentence
from turnledger.domain.orders.comments import escape_comment_marks
from turnledger.domain.orders.diplomacy.letters import Tell

_LETTER_OPENING = re.compile(
    r"(?:p\.? ?s\b\W*)?(?:(?:please|also|and|then),? )*(?:(?:(?:send|write) )?(?:an? )?(?:(?:private|secret) )?"
    r"(?:letter|message|note|word|reply|pm|dm|write) to|tell|dear|to(?=[^:]+:\s*[^\W\d]))\s+",
    re.IGNORECASE,
)
_AFTER_NAMES = re.compile(r"\s*[:,]\s*|\s+[-–—]\s+|\s+(?:(?:saying|to say):? )?(?:that )?", re.IGNORECASE)
_LONGEST_ADDRESS = 120
_TREATY_OFFER = re.compile(
    r"\b(?:offer|propose)s?\b[^.:]*?\b(pact|treaty|truce|alliance|peace|ceasefire)\b", re.IGNORECASE
)
_TURNS = re.compile(r"\b(\d{1,3})[- ]turns?\b", re.IGNORECASE)


def letter_in(checker: Checker, text: str) -> Guess | None:
    """The letter in a line such as `Message to Brand - meet me` or `Tell Brand that we agree`, without its address."""
    if not (opening := _LETTER_OPENING.match(text)):
        return None
    start, letters = opening.end(), list[str]()
    for gap in _AFTER_NAMES.finditer(text, start, start + _LONGEST_ADDRESS):
        names, words = text[start : gap.start()], text[gap.end() :]
        line = f"tell {names}: {escape_comment_marks(words)}"
        is_letter = not words.startswith("and ") and isinstance(checker.order_in(line), Tell)
        if gap[0].strip(" ,"):
            letters = [line] if is_letter else letters
            break
        if is_letter:
            letters.append(line)
    # With no clear end to the names, the fewest readers are safest: `Dear Brand, Corvane lies` is not for Corvane.
    return Guess.from_trial(checker.try_line(letters[0])) if letters else None


def treaty_offer_in(lexicon: Lexicon, checker: Checker, text: str) -> Guess | None:
    """A doubt about a line such as `Offer Brand a truce for 3 turns`. Its terms bind, so they are never guessed."""
    if not (offer := _TREATY_OFFER.search(text)):
        return None
    named = Sentence(lexicon, checker.view, text).mentions.get(lexicon.actor_kind, ())
    others = dict.fromkeys(each.value for each in named if each.whole and each.value != checker.actor.id)
    names, turns = [*map(checker.view.state.name_of, others)], _TURNS.search(text)
    terms = f"peace; for {turns[1]} turns" if turns else "peace"
    line = f"offer {'-'.join([checker.actor.name, *names])} {offer[1].title()} to {', '.join(names)}: {terms}"
    is_legal = checker.try_line(line).is_legal
    return Guess(doubt="It reads as the offer of a treaty. Check its terms.", choices=[line]) if is_legal else None

"""A sentence as tokens: words reduced to their stems, and numbers however they are written."""

import re
from decimal import Decimal
from functools import lru_cache

from msgspec import Struct
from Stemmer import Stemmer

from turnledger.domain.drafting import english
from turnledger.domain.errors import Illegal
from turnledger.domain.ids import slug
from turnledger.domain.schema.numbers import read_number

_PIECE = re.compile(r"\b[wW]/o?(?![a-z])|\d+(?:[.,]\d+)*(?:st\b|nd\b|rd\b|th\b|m\b)?|[^\W\d_]+(?:['’][^\W\d_]+)?|&")
_CONTRACTIONS = {"ll": "will", "re": "are", "m": "am", "d": "would", "ve": "have"}
_NEGATIVE = re.compile(r"(wo|ca|sha|do|does|did|is|are|was|were|have|has|would|could|should)n['’]?t|(can)not")
_BRACKETS = re.compile(r"\([^()]*\)?|\[[^\[\]]*\]")


class Token(Struct):
    """One word or number. `gap` is the punctuation before it, and a `bracketed` one stands in brackets."""

    text: str
    word: str
    stem: str
    start: int
    end: int
    gap: str = ""
    number: Decimal | None = None
    bracketed: bool = False
    possessive: bool = False

    @property
    def is_filler(self) -> bool:
        return self.word in english.FILLERS

    @property
    def is_past(self) -> bool:
        verb = self.word.partition(" ")[0]
        return verb in english.IRREGULAR_PAST or (verb.endswith("ed") and not verb.endswith("eed"))


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """What the forms of a word have in common: `levies` and `levy` give `levi`."""
    verb, space, particle = word.partition(" ")
    # A stemmer may not be shared between threads, and is cheap to make.
    return str(Stemmer("english", 0).stemWord(english.IRREGULAR_PAST.get(verb, verb))) + space + particle


VERB_STEMS = frozenset(stem(word) for group in english.VERBS for word in group)


def tokenize(text: str) -> list[Token]:
    asides = [found.span() for found in _BRACKETS.finditer(text)]
    tokens: list[Token] = []
    for found in _PIECE.finditer(text):
        gap = text[tokens[-1].end if tokens else 0 : found.start()].strip()
        bracketed = any(start < found.start() < end for start, end in asides)
        for word in _words_in(found[0]):
            token = Token(found[0], word, stem(word), *found.span(), gap, _number(found[0], word), bracketed)
            token.possessive = found[0][-2:].lower() in ("'s", "’s")
            if not (tokens and _merge(tokens[-1], token)):
                tokens.append(token)
            gap = ""
    return tokens


def _words_in(piece: str) -> list[str]:
    """The words that a piece stands for: two for a contraction, and otherwise one."""
    if piece.lower() in ("w/", "w/o"):
        return ["with" if len(piece) == 2 else "without"]
    if negative := _NEGATIVE.fullmatch(piece.lower()):
        return [{"wo": "will", "ca": "can", "sha": "shall"}.get(negative[1], negative[1] or "can"), "not"]
    base, _, ending = piece.lower().replace("’", "'").partition("'")
    if ending in _CONTRACTIONS:
        return [slug(base), _CONTRACTIONS[ending]]
    return ["and" if piece == "&" else slug(base if ending == "s" else piece)]


def _number(piece: str, word: str) -> Decimal | None:
    if word in english.NUMBERS:
        return Decimal(english.NUMBERS[word])
    digits = piece.rstrip("stndrhm")
    # A number with a leading zero is a name, such as that of a hex.
    if not piece[0].isdigit() or re.match(r"0\d", digits):
        return None
    for whole in (True, False):
        try:
            return Decimal(read_number(digits, whole)) * (1_000_000 if piece.endswith("m") else 1)
        except Illegal:
            continue
    return None


def _merge(last: Token, token: Token) -> bool:
    """Joins a token to the one before, if together they are one verb or one number."""
    if token.gap not in ("", "-"):
        return False
    if f"{last.stem} {token.word}" in VERB_STEMS and not token.gap:
        last.word, last.stem = f"{last.word} {token.word}", f"{last.stem} {token.word}"
    elif token.word in english.MULTIPLIERS and (last.number is not None or last.word == "a"):
        last.number = (last.number or Decimal(1)) * english.MULTIPLIERS[token.word]
        last.word = last.stem = f"{last.word}{token.word}"
    elif last.number and last.number >= 20 and last.word.isalpha() and 0 < english.NUMBERS.get(token.word, 0) < 10:
        if token.word in ("first", "second", "third"):
            return False
        last.number += english.NUMBERS[token.word]
    else:
        return False
    last.end = token.end
    return True

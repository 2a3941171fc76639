"""Headings in a post: the line that names its actor and turn, and those that name the place for the lines below."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from turnledger.domain.drafting import english
from turnledger.domain.drafting.lexicon import Lexicon, entity_mentions
from turnledger.domain.drafting.tokens import Token, tokenize

_LONGEST = 10
_AROUND_A_NAME = frozenset(("the", "in", "at", "for", "from", "action", "actions", "orders"))
_PERIODS = ("turn", "round")


class ActorHeading(Struct):
    """A line that says whose orders follow. It is `formal` if it says `Orders for`."""

    actor: str
    turn: int | None
    formal: bool
    more: bool
    secret: bool


def actor_heading(lexicon: Lexicon, text: str) -> ActorHeading | None:
    """Reads `Orders for Aurel`, `AUREL / SPRING` and `The Iron Duchy of Aurel – Turn 3` alike."""
    tokens = tokenize(text)
    if not tokens or len(tokens) > _LONGEST or text.rstrip()[-1] in '!?"”' or tokens[0].word in ("to", "dear", "vs"):
        return None
    found = lexicon.mentions(tokens)
    actors = sorted(found.pop(lexicon.actor_kind, ()), key=lambda mention: -mention.score)
    if not actors or any(other.value != actors[0].value and other.score == actors[0].score for other in actors):
        return None
    rest = [token for at, token in enumerate(tokens) if at not in actors[0].places]
    others = {at for mentions in found.values() for each in mentions for at in each.places} - set(actors[0].places)
    titles = [token for token in rest if token.word not in english.HEADING_WORDS and token.number is None]
    # Words in capitals may be a style, as in `The Iron Duchy of`, but only before the name and only with `of`.
    styled = all(token.text[0].isupper() and token.start < tokens[actors[0].places[0]].start for token in titles)
    if titles and not (styled and any(token.word == "of" for token in rest)):
        return None
    if any(tokens[at] in titles for at in others) and not actors[0].whole:
        return None
    words = [token.word for token in rest]
    formal = bool(re.search(r"\borders\b", text, re.IGNORECASE))
    return ActorHeading(actors[0].value, _turn(tokens), formal, "more" in words, "secret" in words)


def _turn(tokens: list[Token]) -> int | None:
    pairs = pairwise(tokens)
    return next((int(after.number) for token, after in pairs if token.word in _PERIODS and after.number), None)


def named_alone(lexicon: Lexicon, text: str) -> Iterator[str]:
    """The entity that a line names and says nothing of, such as the province whose orders follow."""
    tokens = tokenize(text)
    meant = {at for at, token in enumerate(tokens) if not (token.word in _AROUND_A_NAME or token.bracketed)}
    for mention in entity_mentions(lexicon.mentions(tokens[:_LONGEST])):
        if meant and mention.whole and meant <= set(mention.places):
            yield mention.value

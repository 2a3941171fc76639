"""Intents: how they are typed, stored and compared.

One is stored as its own words, or as `attack HOUSE-ID STAT`. Two are the same if their words give the same id.
"""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated, Any, TypeAlias

from msgspec import Struct

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, Ref, read_line, slug

from ..tables import STATS, Stat

HouseId: TypeAlias = Annotated[str, Ref("house")]
AnyWorld: TypeAlias = kit.World[Any, Any]

_MARKS = dict.fromkeys(("inward", "inwards", "inwardly"), "inward") | dict.fromkeys(("hold", "holding"), "hold")
_HOSTILE_VERBS = {
    *("assail", "assault", "break", "cripple", "crush", "damage", "destroy", "drain", "harm", "hit", "hurt", "lower"),
    *("plunder", "raid", "reduce", "ruin", "sabotage", "smash", "strike", "undermine", "weaken", "wreck"),
}
_GUARDING_VERBS = {"defend", "defence", "defense", "guard", "protect"}
_LAST_BRACKET = re.compile(r"[(\[]([^()\[\]]*)[)\]][\s.,;!]*$")
_ANY_MARK = re.compile(r"[(\[]\s*(?:inward|hold)\s*[)\]]|[(\[]\s*with\s", re.IGNORECASE)
_POSSESSIVE = re.compile(r"['’]s(?=\s+\w+\W*$)", re.IGNORECASE)


class Attack(kit.Form, frozen=True, tag="attack"):
    syntax = ("attack [[the] house [of]] {target} [in|on] {stat}", "attack [the] {stat} of [[the] house [of]] {target}")
    wordings = ("offensive|offensively|offence against|on {target} {stat}",)
    usage = "attack HOUSE STAT"
    target: HouseId
    stat: Stat

    @property
    def intent(self) -> str:
        return f"attack {self.target} {self.stat}"


class _Allies(kit.Form, frozen=True, tag="with"):
    syntax = "with {allies}"
    usage = "(with HOUSE, HOUSE)"
    allies: tuple[HouseId, ...]


class IntentFlags(Struct):
    """What the brackets after an intent say."""

    inward: bool = False
    hold: bool = False
    allies: tuple[str, ...] = ()


def _first_word(text: str) -> str:
    return slug(text).partition("-")[0]


def is_attack(text: str) -> bool:
    return _first_word(text) == "attack"


def is_plain_guard(intent: str) -> bool:
    """Whether an intent asks for nothing but defence, as `Guard the gates` does."""
    return _first_word(intent) in _GUARDING_VERBS


@lru_cache(maxsize=16_384)
def attack_in(intent: str) -> Attack | None:
    """What a stored intent attacks, if anything."""
    target, _, last = slug(intent).removeprefix("attack-").rpartition("-")
    return next((Attack(target, stat) for stat in STATS if stat == last), None) if is_attack(intent) else None


def known_wording(known: Collection[str], intent: str) -> str:
    """The wording that an intent already has among some others, or else its own."""
    if intent in known:
        return intent
    key = slug(intent)
    for each in known:
        if slug(each) == key:
            return each
    return intent


def count_for(counts: Mapping[str, int], intent: str) -> int:
    """What a map by intent has for this one, however it is worded there."""
    return counts.get(known_wording(counts, intent), 0) if counts else 0


def in_words(world: AnyWorld, intent: str) -> str:
    """A stored intent as a player would write it."""
    attack = attack_in(intent)
    return f"attack {world.state.name_of(attack.target)} {attack.stat}" if attack else intent


def read_intent(world: AnyWorld, typed: str) -> tuple[str, IntentFlags]:
    """The stored form of a typed intent, and its marks."""
    text, marks = " ".join(typed.lstrip(":： ").split()), IntentFlags()
    if is_attack(text):
        text = text.partition(" # ")[0]
    while (found := _LAST_BRACKET.search(text)) and _read_flags(world, found[1], marks):
        text = text[: found.start()].rstrip(" ,;")
    if _ANY_MARK.search(text):
        raise Illegal("(inward), (hold) and (with HOUSE) come last on the line, each with its closing bracket.")
    if not slug(text):
        raise Illegal("The intent is missing. Write `attack HOUSE STAT`, or say what the house wants to achieve.")
    if is_attack(text):
        return _read_attack(world, text).intent, marks
    meant = like_an_attack(world, text)
    if meant and _first_word(text) in _HOSTILE_VERBS and not _is_banked_as_written(world, text):
        return meant.intent, marks
    if meant and _is_near(_first_word(text), ["attack"]):
        raise Illegal(f'That is not quite an attack. Did you mean "{in_words(world, meant.intent)}"?', misspelt=True)
    return text, marks


def _is_banked_as_written(world: AnyWorld, text: str) -> bool:
    """Whether a house has a bank under these very words, from before they were read as an attack."""
    return any(count_for(house.intents, text) for house in world.actors())


def like_an_attack(world: AnyWorld, text: str) -> Attack | None:
    """The attack that free text would be with the right first word, as for `Destroy Foo's military` or `Foo chi`."""
    if set(slug(text).split("-")).isdisjoint(STATS):
        return None
    for rest in (text.partition(" ")[2], text):
        with suppress(Illegal):
            return _read_attack(world, f"attack {rest}")
    return None


def _read_attack(world: AnyWorld, text: str) -> Attack:
    plain = _POSSESSIVE.sub("", text)
    for wording in (text, plain):  # A house's own name may end in 's.
        try:
            return read_line(world, [Attack], wording)
        except Illegal as error:
            complaint, misspelt = str(error), error.misspelt
    name, _, last = plain.partition(" ")[2].rpartition(" ")
    if name and slug(last) in STATS and not world.lookup(slug(name), "house"):
        near = kit.did_you_mean(name, world.names("house"))
        complaint, misspelt = f'"{name[:60]}" is not a known house.{near}', bool(near)
    how = "An intent that starts with “attack” names a house and one of its stats."
    raise Illegal(f"{complaint} {how}", misspelt=misspelt)


def _read_flags(world: AnyWorld, inside: str, marks: IntentFlags) -> bool:
    """Takes in what a bracket says. False if it is just part of the intent's words."""
    before, *allies = re.split(r"\bwith\b", inside, maxsplit=1, flags=re.IGNORECASE)
    words = [word for word in slug(before).split("-") if word not in ("", "and", "together", "allied")]
    if stray := [word for word in words if word not in _MARKS]:
        if len(stray) == 1 and (near := _is_near(stray[0], ["inward", "hold", "with"])):
            message = f'"({inside[:60]})" is not a mark. Did you mean "{near}"? If not, leave out the brackets.'
            raise Illegal(message, misspelt=True)
        return False
    for word in words:
        setattr(marks, _MARKS[word], True)
    if allies:
        try:
            marks.allies = tuple(sorted({*marks.allies, *read_line(world, [_Allies], "with " + allies[0]).allies}))
        except Illegal as error:
            raise Illegal(f"{error} A last bracket that says “with” names allies.", misspelt=error.misspelt) from None
    return bool(words or allies)


def _is_near(typed: str, words: list[str]) -> str:
    return "".join(get_close_matches(typed, words, n=1, cutoff=0.75))

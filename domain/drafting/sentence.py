"""A sentence, read once for all patterns: its tokens, and what each slot could be filled with."""

import re
from collections.abc import Hashable, Iterator
from decimal import Decimal
from functools import cached_property

from turnledger.domain.drafting import english
from turnledger.domain.drafting.lexicon import SYNONYM, Lexicon, Mention, entity_mentions
from turnledger.domain.drafting.patterns import Keyword, PatternSlot
from turnledger.domain.drafting.tokens import VERB_STEMS, stem, tokenize
from turnledger.domain.engine.view import View
from turnledger.domain.schema.entities import Actor, Entity
from turnledger.domain.schema.shapes import shapes_of

_BETWEEN_ITEMS = {"and", "then", "the", "also", "in", "on", "to", "hex", "my", "our", "once", "with"}
_MOST_MENTIONS = 8
"""How many values one slot is tried with."""
_SEPARATOR = re.compile(r"[:：|]|^[)\]]?\s*[-–—]+$|=>|->")


class Sentence:
    """A sentence that one actor wrote. A word's place is the index of its token.

    `text` is searched for orders, and may have parts blanked out. Free text is taken from `typed`, which has none
    blanked out, and runs on into `rest`, the remainder of the line.
    """

    def __init__(self, lexicon: Lexicon, view: View, text: str, typed: str = "", rest: str = "") -> None:
        self.lexicon, self.view, self.text, self.typed, self.rest = lexicon, view, text, typed or text, rest
        self.tokens = tokenize(text)
        self.senses = lexicon.senses_in(self.tokens)
        self.stems = {word for senses in self.senses for word in senses}
        self.mentions = {source: self._known(source, found) for source, found in lexicon.mentions(self.tokens).items()}
        self._add_own_fields()
        self._options: dict[Hashable, list[Mention]] = {}

    def part(self, start: int, end: int | None = None) -> "Sentence":
        """The sentence between two offsets."""
        return Sentence(self.lexicon, self.view, self.text[start:end], self.typed[start:end], "" if end else self.rest)

    def has_word(self, *words: str) -> bool:
        return any(token.word in words for token in self.tokens)

    def is_own(self, entity_id: str) -> bool:
        entity = self.view.find(Entity, entity_id)
        return entity is not None and self.view.viewer in (entity.keepers(), getattr(entity, "owner", None))

    def _known(self, source: Hashable, mentions: list[Mention]) -> list[Mention]:
        """The best mentions. Of entities, only those that the actor knows of, and its own before others."""
        if not isinstance(source, str):
            return sorted(mentions, key=lambda mention: -mention.score)
        known = [mention for mention in mentions if self.view.find(Entity, mention.value)]
        # In `the Saltmen's guild`, the last word of the name `Saltmen Guild` is free for another slot.
        known += [
            Mention(each.value, each.places[:-1], each.score - 1)
            for each in known
            if len(each.places) > 1 and self.tokens[each.places[-2]].possessive
        ]
        best = sorted(known, key=lambda mention: (-mention.score, not self.is_own(mention.value)))
        return [mention for rank, mention in enumerate(best) if mention.whole or rank < _MOST_MENTIONS]

    def _add_own_fields(self) -> None:
        """Reads `the capital` as whatever the actor's field of that name refers to."""
        actor = self.view.get(Actor, self.view.viewer)
        for name, shape in shapes_of(type(actor)).items():
            if shape.sort == "ref" and (entity := self.view.find(Entity, getattr(actor, name))):
                for at, token in enumerate(self.tokens):
                    if token.stem == stem(name) and not self.is_theirs(at):
                        kind = str(entity.__struct_config__.tag)
                        self.mentions.setdefault(kind, []).append(Mention(entity.id, (at,), 0.9))

    def is_theirs(self, at: int) -> bool:
        """Whether a word is marked as someone else's, as in `Brand's capital`."""
        return at > 0 and (self.tokens[at - 1].possessive or self.tokens[at - 1].word in ("their", "your"))

    @cached_property
    def content(self) -> list[int]:
        """The places of the words that are neither fillers nor in brackets."""
        return [at for at, token in enumerate(self.tokens) if not (token.is_filler or token.bracketed)]

    @cached_property
    def named(self) -> frozenset[int]:
        """The places of the words that name something in the game in full."""
        return frozenset(at for found in self.mentions.values() for m in found if m.whole for at in m.places)

    @cached_property
    def own_name(self) -> frozenset[int]:
        """The places where the writer names their own actor."""
        mentions = (mention for found in self.mentions.values() for mention in found)
        return frozenset(at for mention in mentions if mention.value == self.view.viewer for at in mention.places)

    @cached_property
    def meaningful(self) -> frozenset[int]:
        """The places of the words that mean something in the game, and so should not be left unexplained."""
        keywords = self.lexicon.keywords
        return (self.named - self.own_name) | {
            at
            for at, token in enumerate(self.tokens)
            if not token.is_filler and (token.number is not None or token.stem in keywords)
        }

    @cached_property
    def separators(self) -> list[int]:
        """The places of the tokens after a colon or a dash, where free text may start."""
        return [
            at
            for at, token in enumerate(self.tokens)
            if at and _SEPARATOR.search(token.gap) and " " in self.text[self.tokens[at - 1].end : token.start]
        ]

    @cached_property
    def clause_starts(self) -> list[int]:
        """The places where a new clause seems to start: at `, and`, at `but`, or at a subject such as `we`."""
        return list(filter(self._starts_clause, range(len(self.tokens))))

    def _starts_clause(self, at: int) -> bool:
        token = self.tokens[at]
        if token.word == "and" and self.tokens[-1].word not in ("help", "assist"):
            return any(each.word in ("will", "shall") for each in self.tokens[at + 2 : at + 5])
        return token.word in ("but", "while", "we") or (token.text == "I" and at + 1 < len(self.tokens))

    def text_from(self, at: int, to_line_end: bool = False) -> str:
        """The writer's words from a token on: to the end of the line, or after a comma, of the sentence."""
        start, rest = self.tokens[at - 1].end, self.rest if to_line_end or at in self.separators else ""
        return (re.sub(r"^[\s)\]]*(?:[:：,]|[-–—=]+>?)?\s*", "", self.typed[start:]) + rest).strip()

    def speech_after(self, at: int) -> str:
        """The words in quotes that end the sentence right after a token, as in `Venture (Lore) "Found a school"`."""
        found = re.fullmatch(r"""[\s)\]:,-]*["“]([^"”]+)["”]\W*""", self.typed[self.tokens[at].end :])
        return found[1] if found else ""

    def is_money_word(self, at: int) -> bool:
        treasury = self.view.rules.treasury
        units = " ".join((treasury.unit, *treasury.also)).lower().split() if treasury else []
        return at < len(self.tokens) and (self.tokens[at].word in units or self.tokens[at].word in english.MONEY)

    def preposition_before(self, at: int) -> str:
        """The preposition before a token, past any articles and adjectives, or else nothing."""
        for before in range(at - 1, max(at - 4, -1), -1):
            token = self.tokens[before]
            if self.tokens[before + 1].gap.strip("\"'“‘#$") or token.possessive:
                break
            if token.word == "to" and self._is_errand(before, at):
                return "in"
            if token.word in english.LINKS or token.word in ("called", "named"):
                # In `the village of Tarn`, what counts is the word before `the village`.
                return (self.preposition_before(before - 1) or "of") if token.word == "of" and before else token.word
            if before in self.named or token.number is not None or token.stem in VERB_STEMS:
                break
        return ""

    def _is_errand(self, to: int, place: int) -> bool:
        """Whether a place is gone to for some work, as in `goes to Tarn to build`."""
        goes = to > 0 and self.tokens[to - 1].stem in ("go", "goe", "travel", "ride", "head", "send")
        return goes and any(token.word == "to" for token in self.tokens[place + 1 : place + 4])

    def is_helping(self, mention: Mention) -> bool:
        """Whether a name is followed by a word that makes it a helper, as in `Pell assisting`."""
        after = [token.word for token in self.tokens[mention.places[-1] + 1 :] if token.word not in ("will", "to")]
        return bool(after) and (after[0] in english.HELPING | {"helps", "assists"} or after in (["help"], ["assist"]))

    def in_tag(self, at: int) -> bool:
        """Whether a word stands in brackets at the start, as in `[Military]`."""
        return all(token.bracketed for token in self.tokens[: at + 1])

    def is_verb(self, at: int) -> bool:
        return self.tokens[at].stem in VERB_STEMS

    def keyword_places(self, keyword: Keyword) -> list[tuple[float, int]]:
        """Where a keyword stands and how well, best first."""
        if self.stems.isdisjoint(keyword.stems):
            return []
        found = [
            (max(senses[word] for word in shared), at)
            for at, senses in enumerate(self.senses)
            if (shared := keyword.stems.intersection(senses))
        ]
        found = [pair for pair in found if pair[0] > SYNONYM or not (keyword.literal or self.is_theirs(pair[1]))]
        return sorted(found, key=lambda pair: (-pair[0], self.tokens[pair[1]].bracketed))

    def options(self, slot: PatternSlot) -> list[Mention]:
        """What a slot could be filled with."""
        key = id(slot.shape), slot.required, slot.prepositions
        if key not in self._options:
            single = list(self._single_options(slot))
            self._options[key] = (list(self._lists(single)) if slot.shape.sort == "list" else single)[:_MOST_MENTIONS]
        return self._options[key]

    def _single_options(self, slot: PatternSlot) -> Iterator[Mention]:
        if slot.item.is_number:
            yield from self._numbers(slot)
        elif slot.item.sort == "bool":
            flag = stem(slot.name.split("_")[-1])
            yield from (Mention(True, (at,), 1.0) for at, token in enumerate(self.tokens) if token.stem == flag)
        elif slot.item.sort == "text":
            yield from self._new_names(slot)
        for source in self.lexicon.sources(slot.item):
            yield from self.mentions.get(source, ())

    def _numbers(self, slot: PatternSlot) -> Iterator[Mention]:
        is_money = slot.is_money
        for at, token in enumerate(self.tokens):
            has_unit = self.is_money_word(at + 1) and not self.tokens[at + 1].gap
            has_unit = has_unit and (is_money or self.tokens[at + 1].stem not in self.lexicon.keywords)
            number, places = token.number, (at, at + 1) if has_unit else (at,)
            if number is None and token.word in ("a", "an") and slot.required and not is_money:
                yield Mention(1, (at,), 0.2)
            elif number is not None and (is_money or not has_unit):
                if slot.item.sort == "decimal":
                    yield Mention(Decimal(f"{number:f}"), places, 1.0)
                elif number == int(number):
                    yield Mention(int(number), places, 1.0)

    def _new_names(self, slot: PatternSlot) -> Iterator[Mention]:
        """The runs of words that could be a name of the writer's own: those in capitals, or after `called`."""
        tokens = self.tokens
        for at in range(1, len(tokens)):
            capital = tokens[at].text[0].isupper()
            led = tokens[at - 1].word in {"called", "named", *slot.prepositions}
            if (tokens[at].is_filler and not capital) or not (led or capital):
                continue
            end = at + 1
            while end < len(tokens) and not tokens[end].gap:
                word = next((token for token in tokens[end : end + 3] if token.word not in ("of", "the")), tokens[end])
                if not (word.text[0].isupper() if capital else not tokens[end].is_filler):
                    break
                end += 1
            name = self.text[tokens[at].start : tokens[end - 1].end]
            if tokens[at - 1].word in ("called", "named"):
                yield Mention(name, tuple(range(at - 1, end)), end - at)
            elif not any(at in mention.places for mention in entity_mentions(self.mentions)):
                yield Mention(name, tuple(range(at, end)), (end - at) / 2)

    def joins(self, one: Mention, other: Mention) -> bool:
        """Whether two mentions follow each other as items of a list."""
        first, last = one.places[-1] + 1, other.places[0]
        between = [token.word for token in self.tokens[first:last]]
        if first > last or not _BETWEEN_ITEMS.issuperset(between):
            return False
        if "with" in between and self.preposition_before(one.places[0]) != "with":
            return False
        gaps = "".join(token.gap for token in self.tokens[first : last + 1])
        return bool({"and", "then"} & set(between)) or (not between and gaps in ("", ",", "/", "+", "->", ">", "→"))

    def conjuncts(self, slot: PatternSlot, mention: Mention) -> list[Mention]:
        """The further values that follow one for a slot that takes only one, as `Tarn` does in `Fenwick and Tarn`."""
        run = [mention]
        if mention.places and slot.shape.sort in ("ref", "word") and self.has_word("and"):
            for item in sorted(self.options(slot), key=lambda each: each.places):
                after = self.tokens[item.places[-1] + 1 :][:1]
                acts = any(token.word in ("will", "shall") or token.stem in VERB_STEMS for token in after)
                is_listed = any(token.word == "and" for token in self.tokens[run[-1].places[-1] :])
                if item.whole and is_listed and self.joins(run[-1], item) and (mention.places[0] < 2 or not acts):
                    run.append(item)
        return run[1:]

    def _lists(self, items: list[Mention]) -> Iterator[Mention]:
        """The lists that some single mentions make, such as `0101, 0102 and 0201`. None is the tail of another."""
        items = sorted(items, key=lambda item: item.places)
        for first in items:
            if any(self.joins(other, first) and other.whole for other in items):
                continue
            run = [first]
            for item in items:
                if item.whole and self.joins(run[-1], item):
                    run.append(item)
            # The places that a route goes through come before its end.
            run[:0] = [item for item in items if item.places[0] > run[-1].places[-1] and self._is_via(item)]
            places = tuple(sorted(at for item in run for at in item.places))
            values = tuple(dict.fromkeys(item.value for item in run))
            yield Mention(values, places, sum(item.score for item in run), all(item.whole for item in run))

    def _is_via(self, item: Mention) -> bool:
        return item.whole and self.tokens[item.places[0] - 1].word in ("via", "through")

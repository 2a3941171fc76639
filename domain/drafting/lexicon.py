"""The words of one campaign, and where a sentence mentions them: in full, in part, by a synonym or with a typo."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from turnledger.domain.drafting import english
from turnledger.domain.drafting.patterns import Pattern, patterns_of
from turnledger.domain.drafting.tokens import VERB_STEMS, Token, stem, tokenize
from turnledger.domain.engine.world import World
from turnledger.domain.schema.forms import Form
from turnledger.domain.schema.shapes import Shape

EXACT, TYPO, SYNONYM = 1.0, 0.85, 0.75
"""How well a token stands for a word."""
_LEAST_COVERAGE = 0.3
_MOST_SHARING = 24
"""A word that is in more names than this, as `Host` may be, points at none of them."""
_REACH = 4
"""How many tokens may lie between two words of one phrase."""
_SYNONYMS: dict[str, set[str]] = defaultdict(set)
for _group in english.SYNONYMS:
    for _word in _group:
        _SYNONYMS[stem(_word)].update(map(stem, _group))

Senses = dict[str, float]
"""The stems that a token may stand for, each with how well."""


class Spelling(Struct, frozen=True, eq=False):
    """One spelling of a value. Its `source` is a kind of entity, or a choice of words."""

    source: Hashable
    value: str
    stems: tuple[str, ...]
    weights: tuple[float, ...]


class Mention(Struct, frozen=True):
    """A value that some tokens stand for. `places` are their indexes in the sentence.

    It is `whole` if the tokens have every word of its name, and `headed` if they have the first.
    """

    value: Any
    places: tuple[int, ...]
    score: float
    whole: bool = True
    headed: bool = True


def entity_mentions(by_source: Mapping[Hashable, list[Mention]]) -> list[Mention]:
    """The mentions of entities, whose source is the name of a kind, without those of a choice's words."""
    return [mention for source, mentions in by_source.items() if isinstance(source, str) for mention in mentions]


class Lexicon:
    """The keywords, choices and names that some forms use in a world, or in one actor's view of it."""

    def __init__(self, world: World, forms: Iterable[type[Form]]) -> None:
        self.world = world
        self.patterns = [pattern for form in forms for pattern in patterns_of(form)]
        self._by_stem: dict[str, list[Spelling]] = defaultdict(list)
        self._sources: dict[Hashable, tuple[Hashable, ...]] = {}
        self._indexed: set[Hashable] = set()
        self._senses: dict[str, Senses] = {}
        self._by_initial: dict[str, set[str]] = defaultdict(set)
        self.actor_kind = world.index.kinds[world.rules.actor].name
        self._names: dict[str, set[str]] = defaultdict(set)
        """The words of the actors' names, by first letter."""
        self.keywords: set[str] = set()
        for pattern in self.patterns:
            for each in (pattern, *(patterns_of(pattern.inner) if pattern.inner else ())):
                self._index(each)
        self.with_text = [
            pattern
            for pattern in self.patterns
            if pattern.text and pattern.text.required and sum(part.required for part in pattern.parts) > 1
        ]
        """The patterns that have a head of several parts, and free text after it."""
        self.sources(Shape("ref", kinds=("@actor",)))
        for word in (*self.keywords, *(word for group in english.SYNONYMS for word in group)):
            self._by_initial[word[0]].add(word)

    def _index(self, pattern: Pattern) -> None:
        self.keywords.update(word for keyword in pattern.keywords for word in keyword.stems)
        for slot in pattern.slots:
            self.sources(slot.item)

    def sources(self, shape: Shape) -> tuple[Hashable, ...]:
        """Where the values of a slot come from."""
        key = shape.choice or (shape.sort, shape.kinds)
        if key not in self._sources:
            self._sources[key] = tuple(self._add_sources(shape))
        return self._sources[key]

    def _add_sources(self, shape: Shape) -> Iterable[Hashable]:
        if shape.choice:
            words = self.world.words(shape.choice)
            yield self._add(frozenset(words.items()), words.items())
        elif shape.sort == "ref":
            for kind in self.world.index.kinds_named(shape.kinds):
                entities = self.world.all(kind.cls)
                names = [(entity.name, entity.id) for entity in entities]
                yield self._add(kind.name, names + [(e.id, e.id) for e in entities if e.id.isdigit()])

    def _add(self, source: Hashable, spellings: Iterable[tuple[str, str]]) -> Hashable:
        """Indexes the (text, value) spellings of a source by the stems of their telling words, once only."""
        if source in self._indexed:
            return source
        self._indexed.add(source)
        phrases: dict[tuple[tuple[str, ...], str], list[Token]] = {}
        for text, value in spellings:
            tokens = tokenize(text.replace("-", " "))
            tokens = [token for token in tokens if token.word not in ("a", "an", "the", "of", "to", "at")] or tokens
            phrases.setdefault((tuple(token.stem for token in tokens), value), tokens)
            if len(tokens) > 1 and not isinstance(source, str):  # `guard posts` may be written `guardposts`.
                tokens = [*tokens[:-2], *tokenize(tokens[-2].word + tokens[-1].word)]
                phrases.setdefault((tuple(token.stem for token in tokens), value), tokens)
        sharing = Counter(word for word, _ in {(word, value) for stems, value in phrases for word in stems})
        for (stems, value), tokens in phrases.items():
            weights = tuple(_weight(token, place, len(tokens), sharing) for place, token in enumerate(tokens))
            spelling = Spelling(source, value, stems, weights)
            rarest = min(sharing[word] for word in stems) if stems else 0
            for token, weight in zip(tokens, weights, strict=True):
                self._by_initial[token.word[:1]].add(token.word)
                if source == self.actor_kind:
                    self._names[token.word[:1]].add(token.word)
                is_telling = sharing[token.stem] <= max(rarest, _MOST_SHARING)
                if is_telling and (weight > _LEAST_COVERAGE or weight == max(weights)):
                    self._by_stem[token.stem].append(spelling)
        return source

    def is_subject(self, entity_id: str) -> bool:
        """Whether an entity could stand at the head of an order, or say where one is carried out."""
        for pattern in self.patterns:
            for slot in pattern.slots:
                is_site_or_subject = slot.prepositions >= {"in", "inside"} or (slot.subject and not pattern.loose)
                if is_site_or_subject and slot.item.sort == "ref" and self.world.lookup(entity_id, *slot.item.kinds):
                    return True
        return False

    def senses(self, token: Token) -> Senses:
        if token.word not in self._senses:
            senses = dict.fromkeys(_SYNONYMS.get(token.stem, ()), SYNONYM)
            known = senses or token.stem in self._by_stem or token.stem in self.keywords or token.is_filler
            if not known and (meant := self._corrected(token.word) or self._completed(token)):
                senses = dict.fromkeys(_SYNONYMS.get(meant, ()), SYNONYM * TYPO) | {meant: TYPO}
            self._senses[token.word] = senses | {token.stem: EXACT}
        return self._senses[token.word]

    def is_keyword(self, token: Token) -> bool:
        return not self.keywords.isdisjoint(self.senses(token))

    def senses_in(self, tokens: Sequence[Token]) -> list[Senses]:
        """The senses of each token, with those that it has together with a later one: `ship yard`, `let Rook go`."""
        senses = [self.senses(token) for token in tokens]
        for at, token in enumerate(tokens):
            for distance, later in enumerate(tokens[at + 1 : at + _REACH + 2]):
                if (phrasal := f"{token.stem} {later.word}") in VERB_STEMS:
                    senses[at] = dict.fromkeys(_SYNONYMS[phrasal], SYNONYM) | senses[at]
                elif not distance and not later.gap and (joined := stem(token.word + later.word)) in self._by_stem:
                    senses[at] = senses[at] | {joined: TYPO}
        return senses

    def _completed(self, token: Token) -> str | None:
        """The stem of the one name that a word in capitals is short for, as `Zeph` is for `Zephrine`."""
        if len(token.word) < 3 or not token.text.istitle():
            return None
        longer = [word for word in self._names[token.word[0]] if word.startswith(token.word)]
        return stem(longer[0]) if len(longer) == 1 else None

    def _corrected(self, word: str) -> str | None:
        """The stem of the known word that this is a slip for. Short words have too many neighbours to tell."""
        if len(word) < 5 or not word.isalpha():
            return None
        for typed in (word, stem(word)):
            slips = 1 if len(typed) < 9 else 2
            near = extractOne(typed, sorted(self._by_initial[word[0]]), scorer=OSA.distance, score_cutoff=slips)
            if near and len(typed) > 4:
                return near[0] if near[0] in self.keywords else stem(near[0])
        return None

    def mentions(self, tokens: Sequence[Token]) -> dict[Hashable, list[Mention]]:
        """Every value that the tokens may stand for, by source."""
        senses = self.senses_in(tokens)
        found: dict[Hashable, dict[tuple[str, tuple[int, ...]], Mention]] = defaultdict(dict)
        for anchor, each in enumerate(senses):
            for word in each:
                for spelling in self._by_stem.get(word, ()):
                    if mention := _mention(spelling, word, anchor, tokens, senses):
                        rival = found[spelling.source].get((spelling.value, mention.places))
                        if not rival or rival.score < mention.score:
                            found[spelling.source][spelling.value, mention.places] = mention
        return {source: _without_partial(list(mentions.values())) for source, mentions in found.items()}


def _weight(token: Token, place: int, length: int, sharing: Counter[str]) -> float:
    """How much of its phrase a word carries. Leading verbs, titles and words that other values share carry less."""
    if length == 1:
        return 1.0
    if token.word in english.TITLES and sharing[token.stem] == 1 and place == 0 and length == 2:
        return 0.45
    if token.word in english.TITLES or token.is_filler or (place == 0 and token.stem in VERB_STEMS):
        return 0.3
    return 1.0 if sharing[token.stem] == 1 else 0.6


def _mention(
    spelling: Spelling, word: str, anchor: int, tokens: Sequence[Token], senses: list[Senses]
) -> Mention | None:
    """Looks for a spelling around the token `anchor`. A name keeps its words together; a phrase may spread out."""
    is_name = isinstance(spelling.source, str) and spelling.stems[0] not in VERB_STEMS
    if senses[anchor][word] < TYPO and isinstance(spelling.source, str) and len(spelling.stems) == 1:
        return None
    places = {spelling.stems.index(word): anchor}
    for index, other in enumerate(spelling.stems):
        near = range(max(anchor - _REACH - index, 0), min(anchor + _REACH + index + 1, len(tokens)))
        fits = [at for at in near if other in senses[at] and at not in places.values()]
        if is_name:
            fits = [
                at for at in fits if all(t.is_filler or t.stem in spelling.stems for t in _between(tokens, at, anchor))
            ]
        if fits and index not in places:
            places[index] = min(fits, key=lambda at: abs(at - anchor) - senses[at][other])
    qualities = [senses[at][spelling.stems[index]] for index, at in places.items()]
    coverage = sum(spelling.weights[index] for index in places) / sum(spelling.weights)
    whole = len(places) == len(spelling.stems)
    if coverage < _LEAST_COVERAGE or (not whole and max(qualities) < TYPO):
        return None
    score = sum(qualities) * (0.4 + 0.6 * coverage)
    return Mention(spelling.value, tuple(sorted(places.values())), score, whole, 0 in places)


def _between(tokens: Sequence[Token], one: int, other: int) -> Sequence[Token]:
    return tokens[min(one, other) + 1 : max(one, other)]


def _without_partial(mentions: list[Mention]) -> list[Mention]:
    """Drops the mentions that are only a part of a whole one, as `Host` is of `Karth Host`."""
    wholes = [(set(mention.places), mention.score) for mention in mentions if mention.whole]
    return [
        mention
        for mention in mentions
        if not any(places.issuperset(mention.places) and score > mention.score for places, score in wholes)
    ]

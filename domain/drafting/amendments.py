"""Changes the values of an earlier order as a later sentence asks, and measures how well words name that order."""

from collections.abc import Iterator
from typing import Any

from turnledger.domain.drafting.checker import Checker
from turnledger.domain.drafting.lexicon import Mention
from turnledger.domain.drafting.patterns import Pattern, PatternSlot, patterns_of
from turnledger.domain.drafting.sentence import Sentence
from turnledger.domain.drafting.tokens import tokenize
from turnledger.domain.errors import Illegal
from turnledger.domain.orders.grammar import read_line
from turnledger.domain.schema.forms import Form, Order


def with_afterthought(checker: Checker, line: str, sentence: Sentence) -> str:
    """An order with what a few words after it add, such as `Hold the successes.` Empty if they add nothing."""
    order = checker.order_in(line)
    if not order or len(sentence.tokens) > 6 or sentence.has_word("not", "no"):
        return ""
    longer = amend(checker, order, None, sentence)
    amended = checker.order_in(longer) if longer else None
    return longer if amended and order.args().items() <= amended.args().items() else ""


def slots_of(checker: Checker, form: Form) -> Iterator[tuple[Form, PatternSlot]]:
    """Each slot of an order, and of the form inside its text, with the form that it belongs to."""
    patterns = patterns_of(type(form))
    yield from ((form, slot) for slot in {b.name: b for p in reversed(patterns) for b in p.slots}.values())
    if inner := (_inner(checker, form, patterns[0]) if patterns else None):
        yield from slots_of(checker, inner)


def _inner(checker: Checker, form: Form, pattern: Pattern) -> Form | None:
    if not (pattern.inner and pattern.text):
        return None
    try:
        return read_line(checker.view, [pattern.inner], getattr(form, pattern.text.name), suggest=False)
    except Illegal:
        return None


def _items(value: Any) -> set[Any]:
    return set(value) if isinstance(value, tuple) else {value}


def _naming(sentence: Sentence | None, form: Form, slot: PatternSlot) -> list[Mention]:
    """The mentions of the value that a slot has now."""
    held = _items(getattr(form, slot.name))
    return [m for m in sentence.options(slot) if held & _items(m.value) and m.score > 0.3] if sentence else []


def evidence_for(checker: Checker, sentence: Sentence | None, order: Order) -> float:
    """A score for how much of an order a sentence names: about 1 for each value or keyword."""
    if sentence is None or not patterns_of(type(order)):
        return 0.0
    slots = list(slots_of(checker, order))
    places = {at: 1.0 for form, slot in slots for m in _naming(sentence, form, slot) for at in m.places[:1]}
    patterns = [pattern for form in {type(form) for form, _ in slots} | {type(order)} for pattern in patterns_of(form)]
    for pattern in patterns:
        for keyword in pattern.keywords:
            if keyword.required or any(slot.label is keyword for slot in pattern.slots):
                for quality, at in sentence.keyword_places(keyword)[:1]:
                    is_mere_verb = sentence.is_verb(at) and not _follows_article(sentence, at)
                    places.setdefault(at, quality * (0.4 if is_mere_verb else 0.9))
    if text := patterns_of(type(order))[0].text:
        own = {token.stem for token in tokenize(getattr(order, text.name)) if not token.is_filler}
        places |= {at: 0.7 for at, token in enumerate(sentence.tokens) if token.stem in own and at not in places}
    return sum(places.values())


def _follows_article(sentence: Sentence, at: int) -> bool:
    """Whether a verb names its order, as in `scratch the disband`."""
    return at > 0 and sentence.tokens[at - 1].word in ("the", "my", "our", "that")


def amend(checker: Checker, order: Order, old: Sentence | None, new: Sentence | None) -> str:
    """The order with the values that the new words give it. Empty if they give none, or it is then not legal."""
    if new is None or not patterns_of(type(order)):
        return ""
    slots = list(slots_of(checker, order))
    rejected = [slot for form, slot in slots if _naming(old, form, slot) and not _naming(new, form, slot)]
    confirmed = {at for form, b in slots if b not in rejected for m in _naming(new, form, b)[:1] for at in m.places}
    changes = [
        (mention.score + (2 if slot in rejected else 0) + _support(new, slot, mention, confirmed), form, slot, mention)
        for form, slot in slots
        for mention in new.options(slot)
        if mention.value != getattr(form, slot.name) and mention.score > 0.5
        if _may_change(new, form, slot, mention) or slot in rejected
    ]
    values: dict[type[Form], dict[str, Any]] = {type(form): {} for form, _ in slots}
    for _, form, slot, mention in sorted(changes, key=lambda change: -change[0]):
        is_free = confirmed.isdisjoint(mention.places) or slot.shape.sort == "list"
        if is_free and slot.name not in values[type(form)]:
            values[type(form)][slot.name] = _new_value(old, form, slot, mention)
            confirmed.update(mention.places)
    if not any(values.values()):
        return ""
    outer, text = order.args() | values[type(order)], patterns_of(type(order))[0].text
    if text and (inner := _inner(checker, order, patterns_of(type(order))[0])):
        outer[text.name] = checker.spell_values(type(inner), inner.args() | values[type(inner)])
    trial = checker.try_values(type(order), outer)
    return trial.line if trial.is_legal else ""


def _may_change(new: Sentence, form: Form, slot: PatternSlot, mention: Mention) -> bool:
    """A slot that is empty so far is filled only by words that are plainly meant for it."""
    if slot.label:
        return _is_labelled(new, slot, mention)
    is_empty = not getattr(form, slot.name)
    return not is_empty or slot.shape.sort == "bool" or new.preposition_before(mention.places[0]) in slot.prepositions


def _is_labelled(new: Sentence, slot: PatternSlot, mention: Mention) -> bool:
    places = new.keyword_places(slot.label) if slot.label else []
    return any(abs(at - mention.places[0]) <= 3 for _, at in places)


def _support(new: Sentence, slot: PatternSlot, mention: Mention, confirmed: set[int]) -> float:
    """How well the words around a mention point it at this slot."""
    first = mention.places[0]
    follows_a_name = first - 1 in confirmed and new.tokens[first - 1].possessive
    score = 1.0 if _is_labelled(new, slot, mention) else 0.0
    if new.preposition_before(first) in slot.prepositions:
        score += 0.4
    if follows_a_name and "with" not in slot.prepositions:
        score += 0.3
    return score


def _new_value(old: Sentence | None, form: Form, slot: PatternSlot, mention: Mention) -> Any:
    """The slot's new value. In a list, the new items take the place of the rejected ones, and the rest stay."""
    held = getattr(form, slot.name)
    rejected = {item for each in _naming(old, form, slot) for item in _items(each.value)}
    if slot.shape.sort != "list" or not rejected:
        return mention.value
    return tuple(dict.fromkeys(new for item in held for new in (mention.value if item in rejected else (item,))))

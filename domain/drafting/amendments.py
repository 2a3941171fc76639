"""Which parts of an order some words name, and the order with the new values that they give it."""

from collections.abc import Iterator
from typing import Any

from turnledger.domain.drafting.checker import Checker
from turnledger.domain.drafting.lexicon import Mention
from turnledger.domain.drafting.patterns import Blank, Pattern, patterns_of
from turnledger.domain.drafting.sentence import Sentence
from turnledger.domain.drafting.tokens import tokenize
from turnledger.domain.errors import Illegal
from turnledger.domain.orders.grammar import read_line
from turnledger.domain.schema.forms import Form, Order


def with_afterthought(checker: Checker, line: str, sentence: Sentence) -> str:
    """An order with what a few words after it add, such as `Hold the successes.` Empty if they add nothing."""
    order = checker.read(line)
    if isinstance(order, Illegal) or len(sentence.tokens) > 6 or any(t.word in ("not", "no") for t in sentence.tokens):
        return ""
    longer = amend(checker, order, None, sentence)
    amended = checker.read(longer) if longer else order
    return longer if not isinstance(amended, Illegal) and order.args().items() <= amended.args().items() else ""


def slots_of(checker: Checker, form: Form) -> Iterator[tuple[Form, Blank]]:
    """Each slot of an order, and of the form inside its text, with the form that it belongs to."""
    patterns = patterns_of(type(form))
    yield from ((form, blank) for blank in {b.name: b for p in reversed(patterns) for b in p.blanks}.values())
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


def _naming(sentence: Sentence | None, form: Form, blank: Blank) -> list[Mention]:
    """The mentions of the value that a slot has now."""
    held = _items(getattr(form, blank.name))
    return [m for m in sentence.options(blank) if held & _items(m.value) and m.score > 0.3] if sentence else []


def evidence_for(checker: Checker, sentence: Sentence | None, order: Order) -> float:
    """How much of an order some words name."""
    if sentence is None or not patterns_of(type(order)):
        return 0.0
    slots = list(slots_of(checker, order))
    places = {at: 1.0 for form, blank in slots for m in _naming(sentence, form, blank) for at in m.places[:1]}
    patterns = [pattern for form in {type(form) for form, _ in slots} | {type(order)} for pattern in patterns_of(form)]
    for keyword in (
        keyword
        for pattern in patterns
        for keyword in pattern.keywords
        if keyword.required or any(blank.label is keyword for blank in pattern.blanks)
    ):
        for quality, at in sentence.keyword_places(keyword)[:1]:
            places.setdefault(
                at, quality * (0.4 if sentence.is_verb(at) and not _follows_article(sentence, at) else 0.9)
            )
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
    rejected = [blank for form, blank in slots if _naming(old, form, blank) and not _naming(new, form, blank)]
    confirmed = {at for form, b in slots if b not in rejected for m in _naming(new, form, b)[:1] for at in m.places}
    changes = [
        (mention.score + 2 * (blank in rejected) + _support(new, blank, mention, confirmed), form, blank, mention)
        for form, blank in slots
        for mention in new.options(blank)
        if mention.value != getattr(form, blank.name) and mention.score > 0.5
        if _may_change(new, form, blank, mention) or blank in rejected
    ]
    values: dict[type[Form], dict[str, Any]] = {type(form): {} for form, _ in slots}
    for _, form, blank, mention in sorted(changes, key=lambda change: -change[0]):
        is_free = confirmed.isdisjoint(mention.places) or blank.shape.sort == "list"
        if is_free and blank.name not in values[type(form)]:
            values[type(form)][blank.name] = _new_value(old, form, blank, mention)
            confirmed.update(mention.places)
    if not any(values.values()):
        return ""
    outer, text = order.args() | values[type(order)], patterns_of(type(order))[0].text
    if text and (inner := _inner(checker, order, patterns_of(type(order))[0])):
        outer[text.name] = checker.spell_values(type(inner), inner.args() | values[type(inner)])
    trial = checker.try_values(type(order), outer)
    return trial.line if trial.is_legal else ""


def _may_change(new: Sentence, form: Form, blank: Blank, mention: Mention) -> bool:
    """A slot that is empty so far is filled only by words that are plainly meant for it."""
    if blank.label:
        return _is_labelled(new, blank, mention)
    is_empty = not getattr(form, blank.name)
    return not is_empty or blank.shape.sort == "bool" or new.lead_of(mention.places[0]) in blank.leads


def _is_labelled(new: Sentence, blank: Blank, mention: Mention) -> bool:
    places = new.keyword_places(blank.label) if blank.label else []
    return any(abs(at - mention.places[0]) <= 3 for _, at in places)


def _support(new: Sentence, blank: Blank, mention: Mention, confirmed: set[int]) -> float:
    """How well the words around a mention point it at this slot."""
    first = mention.places[0]
    follows_a_name = first - 1 in confirmed and new.tokens[first - 1].possessive
    return (
        _is_labelled(new, blank, mention)
        + 0.4 * (new.lead_of(first) in blank.leads)
        + 0.3 * (follows_a_name and not blank.leads.intersection(("with",)))
    )


def _new_value(old: Sentence | None, form: Form, blank: Blank, mention: Mention) -> Any:
    """In a list, the new items take the place of those that are rejected, and the rest stay."""
    held = getattr(form, blank.name)
    rejected = {item for each in _naming(old, form, blank) for item in _items(each.value)}
    if blank.shape.sort != "list" or not rejected:
        return mention.value
    return tuple(dict.fromkeys(new for item in held for new in (mention.value if item in rejected else (item,))))

"""Turns a form's syntax into a pattern to look for in free wording: keywords, and slots with their prepositions."""

from functools import cache

from msgspec import Struct

from turnledger.domain.drafting import english
from turnledger.domain.drafting.tokens import stem
from turnledger.domain.orders.syntax import Maybe, Slot, Step, Word, compile_syntax, steps_of
from turnledger.domain.schema.conditional import Conditional
from turnledger.domain.schema.forms import ORDER_FIELDS, Form
from turnledger.domain.schema.shapes import Mark, Shape, shapes_of

_FUNCTION_WORDS = english.LINKS | english.ARTICLES | {"and", "is"}


class Keyword(Struct, frozen=True):
    """A word of a syntax. One from a form's `wordings` is `literal`, since a synonym of a synonym may mean anything."""

    stems: frozenset[str]
    required: bool
    literal: bool = False


class PatternSlot(Struct, frozen=True):
    """A slot to fill from a sentence.

    One of the `prepositions` may stand before it. A `subject` comes before the verb. An optional number is taken
    only beside its `label`, as in `influence 3`.
    """

    name: str
    shape: Shape
    required: bool
    prepositions: frozenset[str] = frozenset()
    subject: bool = False
    label: Keyword | None = None

    @property
    def item(self) -> Shape:
        return self.shape.item

    @property
    def is_money(self) -> bool:
        return Mark.MONEY in self.item.marks

    @property
    def is_text(self) -> bool:
        return self.shape.sort == "text" and Mark.NAME not in self.shape.marks


class Pattern(Struct, frozen=True):
    """One way to word a form. `parts` are in the order of the syntax, and `text` takes the writer's own words."""

    form: type[Form]
    parts: tuple[Keyword | PatternSlot, ...]
    text: PatternSlot | None
    keywords: list[Keyword]
    slots: list[PatternSlot]
    loose: bool
    """Whether it is one of the form's `wordings`, rather than a syntax."""

    @property
    def inner(self) -> type[Form] | None:
        """The form that the text may be."""
        return self.form.inner.get(self.text.name) if self.text else None


@cache
def patterns_of(form: type[Form]) -> list[Pattern]:
    if issubclass(form, Conditional):  # It is made of other orders, and has no wording of its own.
        return []
    syntaxes = [*steps_of(form), *(compile_syntax(form, wording) for wording in form.wordings)]
    spelled = {step.name for steps in syntaxes for step in steps if isinstance(step, Slot)} | ORDER_FIELDS
    # Flags and lists that no syntax spells are those that `refine` reads from marks, such as `(with Brand)`.
    marks = [
        PatternSlot(name, shape, required=False, prepositions=_prepositions(("with",) if shape.sort == "list" else ()))
        for name, shape in shapes_of(form).items()
        if name not in spelled and shape.sort in ("bool", "list")
    ]
    return [_pattern(form, steps, marks, at >= len(steps_of(form))) for at, steps in enumerate(syntaxes)]


def _pattern(form: type[Form], steps: list[Step], marks: list[PatternSlot], literal: bool) -> Pattern:
    """Turns the steps of one syntax into the keywords and slots to look for, which may come in any order."""
    optional = {at for start, step in enumerate(steps) if isinstance(step, Maybe) for at in range(start, step.end)}
    parts: list[Keyword | PatternSlot] = []
    text, prepositions = None, frozenset[str]()
    for at, step in enumerate(steps):
        required = at not in optional
        if isinstance(step, Word) and _FUNCTION_WORDS.intersection(step.spellings):
            prepositions |= _prepositions(step.spellings)
        elif isinstance(step, Word):
            stems = [[stem(word) for word in spelling.split("-")] for spelling in step.spellings]
            parts.append(Keyword(frozenset(each[-1] for each in stems), required, literal and required))
            prepositions = frozenset() if required else prepositions
        elif isinstance(step, Slot):
            subject = not parts and step.shape.sort == "ref"
            beside = parts[-1] if parts and isinstance(steps[at - 1], Word) and at - 1 in optional else None
            label = beside if isinstance(beside, Keyword) and step.shape.is_number and not required else None
            slot = PatternSlot(step.name, step.shape, required, prepositions, subject, label)
            if slot.is_text:
                text = slot
            else:
                parts.append(slot)
            prepositions = frozenset()
    parts += marks
    keywords = [part for part in parts if isinstance(part, Keyword)]
    return Pattern(
        form, tuple(parts), text, keywords, [part for part in parts if isinstance(part, PatternSlot)], literal
    )


def _prepositions(spellings: tuple[str, ...]) -> frozenset[str]:
    links = [word for word in spellings if word not in english.ARTICLES and word not in ("and", "is")]
    return frozenset(each for word in links for each in english.PREPOSITIONS.get(word, word).split())

"""A form's syntax as what to look for in free wording: its keywords, and its slots with the words that lead to them."""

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


class Blank(Struct, frozen=True):
    """A slot to fill from a sentence.

    `leads` are the prepositions that may stand before it. A `subject` comes before the verb. An optional number is
    taken only beside its `label`, as in `influence 3`.
    """

    name: str
    shape: Shape
    required: bool
    leads: frozenset[str] = frozenset()
    subject: bool = False
    label: Keyword | None = None

    @property
    def item(self) -> Shape:
        return self.shape.parts[0] if self.shape.sort == "list" else self.shape

    @property
    def is_number(self) -> bool:
        return self.item.sort in ("whole", "decimal")

    @property
    def is_text(self) -> bool:
        return self.shape.sort == "text" and Mark.NAME not in self.shape.marks


class Pattern(Struct, frozen=True):
    """One way to word a form. `parts` are in the order of the syntax, and `text` takes the writer's own words."""

    form: type[Form]
    parts: tuple[Keyword | Blank, ...]
    text: Blank | None
    keywords: list[Keyword]
    blanks: list[Blank]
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
        Blank(name, shape, required=False, leads=_leads(("with",) if shape.sort == "list" else ()))
        for name, shape in shapes_of(form).items()
        if name not in spelled and shape.sort in ("bool", "list")
    ]
    return [_pattern(form, steps, marks, at >= len(steps_of(form))) for at, steps in enumerate(syntaxes)]


def _pattern(form: type[Form], steps: list[Step], marks: list[Blank], literal: bool) -> Pattern:
    optional = {at for start, step in enumerate(steps) if isinstance(step, Maybe) for at in range(start, step.end)}
    parts: list[Keyword | Blank] = []
    text, leads = None, frozenset[str]()
    for at, step in enumerate(steps):
        required = at not in optional
        if isinstance(step, Word) and _FUNCTION_WORDS.intersection(step.spellings):
            leads |= _leads(step.spellings)
        elif isinstance(step, Word):
            stems = [[stem(word) for word in spelling.split("-")] for spelling in step.spellings]
            parts.append(Keyword(frozenset(each[-1] for each in stems), required, literal and required))
            leads = frozenset() if required else leads
        elif isinstance(step, Slot):
            subject = not parts and step.shape.sort == "ref"
            beside = parts[-1] if parts and isinstance(steps[at - 1], Word) and at - 1 in optional else None
            is_number = step.shape.sort in ("whole", "decimal")
            label = beside if isinstance(beside, Keyword) and is_number and not required else None
            blank = Blank(step.name, step.shape, required, leads, subject, label)
            if blank.is_text:
                text = blank
            else:
                parts.append(blank)
            leads = frozenset()
    keywords = [part for part in parts if isinstance(part, Keyword)]
    return Pattern(
        form, (*parts, *marks), text, keywords, [p for p in (*parts, *marks) if isinstance(p, Blank)], literal
    )


def _leads(spellings: tuple[str, ...]) -> frozenset[str]:
    links = [word for word in spellings if word not in english.ARTICLES and word not in ("and", "is")]
    return frozenset(each for word in links for each in english.PREPOSITIONS.get(word, word).split())

"""Writing one order through controls: which orders there are to choose, and what each control offers."""

from collections.abc import Mapping, Sequence
from inspect import cleandoc
from typing import Any

from msgspec import Struct

from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal
from turnledger.domain.orders.syntax import spell
from turnledger.domain.schema.entities import Entity
from turnledger.domain.schema.forms import Order, form_name
from turnledger.domain.schema.numbers import read_number
from turnledger.domain.schema.shapes import Mark, Ref
from turnledger.domain.schema.values import checked_number, unknown
from turnledger.projections.editor.estimates import cost_words, estimate_words
from turnledger.projections.editor.layouts import Control, Layout, Values, build_order, layouts_of
from turnledger.projections.editor.legality import Grade, LegalitySearch, Verdict
from turnledger.projections.sentences import label

SLOT = "slot."
"""Starts the name of each control in a form."""
_NAMES = {"action": "Free-form action", "ask": "Ask the GM"}
_LONGEST_LIST = 30
_SHORT_MENU = 20


class OrderChoice(Struct):
    """An order that can be chosen. `preset` has the values that it starts with, and `notes` what it costs."""

    layout: Layout
    name: str
    verdict: Verdict
    notes: list[str]
    preset: Values

    def slots(self) -> dict[str, list[str]]:
        """The preset as the editor's controls carry it."""
        return {SLOT + name: texts for name, texts in typed_values(self.preset).items()}


class Option(Struct):
    value: str
    label: str
    grade: Grade


class FilledControl(Struct):
    """A control with what is in it. A list has one for each of its items, and an empty one for the next.

    `options` is None unless it is a menu. `left_out` counts the options that are not possible yet, and not shown.
    """

    control: Control
    text: str
    options: list[Option] | None = None
    left_out: int = 0
    place: int = 0

    @property
    def is_needed(self) -> bool:
        return not (self.control.optional or self.place)


def order_choices(search: LegalitySearch, place: Entity | None = None) -> list[OrderChoice]:
    """Each order with the best of its layouts. With a `place`, only those that can name it, with it filled in."""
    choices = []
    for form in search.view.index.forms.values():
        presets = ((layout, preset) for layout in layouts_of(form) for preset in _presets(search.view, layout, place))
        best: OrderChoice | None = None
        for layout, preset in presets:
            verdict = search.best(layout, preset)
            if best is None or verdict.grade < best.verdict.grade:
                whole = layout.names(required=True) <= search.with_stand_in_text(layout, preset).keys()
                notes = estimate_words(search.view, verdict.order) if whole else []
                best = OrderChoice(layout, order_name(form), verdict, notes, preset)
            if verdict.grade == Grade.LEGAL:
                break
        choices += [best] if best else []
    return choices


def _presets(view: View, layout: Layout, place: Entity | None) -> list[Values]:
    if place is None:
        return [{}]
    kind = view.index.kinds[type(place)]
    fitting = (c for c in layout.controls if c.shape.sort == "ref" and kind in view.index.kinds_named(c.shape.kinds))
    return [{control.name: (place.id,) if control.many else place.id} for control in fitting]


def order_name(form: type[Order]) -> str:
    return _NAMES.get(form_name(form)) or label(form_name(form)).capitalize()


def typed_values(values: Values) -> dict[str, list[str]]:
    """Values as a page would send them."""
    return {name: [*map(str, value if isinstance(value, tuple) else [value])] for name, value in values.items()}


class OrderBuilder:
    """One order being written. Each control offers what is legal after the controls before it."""

    def __init__(self, search: LegalitySearch, layout: Layout, typed: Mapping[str, Sequence[str]]) -> None:
        """`typed` has the texts in the controls of each name."""
        self.search, self.view, self.layout = search, search.view, layout
        self.name, self.help = (
            order_name(layout.form),
            " ".join(cleandoc(layout.form.__doc__ or "").partition("\n\n")[0].split()),
        )
        self.texts = {
            c.name: [" ".join(t.split()) for t in typed.get(c.name, ()) if t.strip()] for c in layout.controls
        }
        self.values: dict[str, Any] = {}
        self.problem = ""
        for control in layout.controls:
            if self.texts[control.name][_LONGEST_LIST:]:
                self.problem = f"The controls take up to {_LONGEST_LIST} names in a list. Write a longer one as text."
                del self.texts[control.name][_LONGEST_LIST:]
            try:
                if items := tuple(self._read(control, text) for text in self.texts[control.name]):
                    self.values[control.name] = items if control.many else items[0]
            except Illegal as error:
                self.problem = self.problem or str(error)
        self.missing = next((c for c in layout.controls if not (c.optional or self.texts[c.name])), None)

    def _read(self, control: Control, text: str) -> Any:
        shape = control.shape
        if shape.sort in ("whole", "decimal"):
            return checked_number(shape, read_number(text, shape.sort == "whole"), control.label.capitalize())
        if shape.choice and text not in (words := self.search.candidates(self.layout, control)):
            raise unknown(control.label, text, words)
        if shape.sort == "ref":
            return self.view.identify(text, *shape.kinds)
        return True if shape.sort == "bool" else text

    def order(self) -> Order:
        """The order that the controls make. Raises `Illegal` if a control is empty, or cannot be read."""
        if self.problem or self.missing:
            raise Illegal(self.problem or f"Fill in “{self.missing and self.missing.label.capitalize()}” first.")
        return build_order(self.view, self.layout, self.values)

    def line(self) -> str:
        return spell(self.order(), self.view)

    def other_layouts(self) -> list[Layout]:
        """The ways to write this order that are open to the actor, if there is a choice."""
        layouts = layouts_of(self.layout.form)
        if len(layouts) > 1:
            layouts = [e for e in layouts if e == self.layout or self.search.best(e, {}).grade < Grade.REFUSED]
        return layouts if len(layouts) > 1 else []

    def controls(self, show_all: bool = False) -> list[FilledControl]:
        """The controls to show. The optional controls appear once the menus before them have been chosen from."""
        filled: list[FilledControl] = []
        earlier: dict[str, Any] = {}
        for control in self.layout.controls:
            unchosen = any(each.is_needed and each.options is not None and not each.text for each in filled)
            if control.optional and unchosen and not self.texts[control.name]:
                continue
            texts, value = self.texts[control.name], self.values.get(control.name)
            for place, text in enumerate([*texts, ""] if control.many else texts[:1] or [""]):
                field = FilledControl(control, text, place=place)
                if self.search.is_listed(self.layout, control):
                    self._fill_menu(field, earlier, (value or ())[:place] if control.many else (), show_all)
                elif control.optional and not (text or control.many):
                    self._drop_if_useless(field, earlier, show_all)
                if text or field.options != [] or field.is_needed or field.left_out:
                    filled.append(field)
            if value is not None:
                earlier[control.name] = value
        return filled

    def _drop_if_useless(self, field: FilledControl, earlier: Values, show_all: bool) -> None:
        """Gives an optional box or tick no options if filling it in could only spoil a legal order."""
        if self.search.best(self.layout, earlier).grade == Grade.LEGAL:
            grades = []
            for value in self.search.candidates(self.layout, field.control):
                grades.append(self.search.best(self.layout, {**earlier, field.control.name: value}).grade)
                if grades[-1] <= (Grade.WARNED if show_all else Grade.LEGAL):
                    return
            field.options, field.left_out = [], int(Grade.WARNED in grades)

    def obstacle(self) -> str:
        """Why this order cannot be given legally at all, as things stand. It is empty if it can."""
        return self.search.best(self.layout, {}).reason

    def _notes(self, values: Values, best: Verdict) -> list[str]:
        """What an option costs, and whether it is possible only once an optional control is filled in too."""
        needs_more = self.search.judge(self.layout, values).grade > best.grade
        return [*estimate_words(self.view, best.order), *["needs a choice below"] * needs_more]

    def _cost_so_far(self, values: Values) -> list[str]:
        """What an option costs while one more short menu is to come, if that is the same whatever is chosen there."""
        last, *others = (each for each in self.layout.controls if not (each.optional or each.name in values))
        if others or last.many or not self.search.is_listed(self.layout, last):
            return []
        if len(candidates := self.search.candidates(self.layout, last)) > _SHORT_MENU:
            return []
        verdicts = (self.search.judge(self.layout, {**values, last.name: each}) for each in candidates)
        costs = {cost_words(self.view, each.order) for each in verdicts if each.grade == Grade.LEGAL}
        return [*filter(None, costs)] if len(costs) == 1 else []

    def _fill_menu(self, field: FilledControl, earlier: Values, before: tuple[Any, ...], show_all: bool) -> None:
        """Offers the legal values. Those that would get a warning, such as a rival's things, must be asked for."""
        control, options = field.control, []
        written = self.search.with_stand_in_text(self.layout, earlier)
        decides = self.layout.names(required=True) <= {*written, control.name}
        for value in self.search.candidates(self.layout, control):
            chosen = (*before, value) if control.many else value
            verdict = self.search.best(self.layout, {**earlier, control.name: chosen})
            if str(value) == field.text or (verdict.grade < Grade.REFUSED and value not in before):
                values = {**written, control.name: chosen}
                notes = self._notes(values, verdict) if decides else self._cost_so_far(values)
                name = describe(self.view, value) if control.shape.sort == "ref" else str(value)
                options.append(Option(str(value), " · ".join([name, *notes]), verdict.grade))
        warned = [option for option in options if option.grade == Grade.WARNED and option.value != field.text]
        if not show_all:
            options, field.left_out = [option for option in options if option not in warned], len(warned)
        field.options = options


def describe(view: View, entity_id: str) -> str:
    """An entity's name, with enough to tell what it is: `0303 (forest, Brand)`."""
    entity = view.get(Entity, entity_id)
    if type(entity) is view.rules.actor:
        return view.state.name_of(entity_id)
    fields, actors = view.index.kinds[type(entity)].fields, {Ref.ACTOR, view.index.kinds[view.rules.actor].name}
    filled = [(fields[name].shape, value) for name, value in view.values(entity_id).items() if value]
    word = [value for shape, value in filled if shape.sort == "word" and Mark.SCRATCH not in shape.marks][:1]
    owner = [value for shape, value in filled if actors.intersection(shape.kinds)][:1]
    details = [*word, *(view.state.name_of(each) for each in owner if each != view.viewer)]
    return f"{entity.name} ({', '.join(details)})" if details else entity.name

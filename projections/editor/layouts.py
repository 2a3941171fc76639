"""The sets of controls that a form's declaration gives, and the way between their values and an order."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal
from turnledger.domain.orders.grammar import read_line
from turnledger.domain.orders.syntax import Maybe, Slot, spell, steps_of
from turnledger.domain.schema.forms import ORDER_FIELDS, Form, Order, form_name
from turnledger.domain.schema.shapes import Ref, Shape, shapes_of
from turnledger.domain.words import capitalized
from turnledger.projections.sentences import label

Values = Mapping[str, Any]
"""By control: an id, word, number, text or True, or a tuple of those. A control that is left empty has no entry."""


class Control(Struct, frozen=True):
    """One slot to fill in. That of a form inside a text slot is named `SLOT.INNER_SLOT`."""

    name: str
    label: str
    shape: Shape
    optional: bool
    many: bool = False
    """Whether it takes a list, in which case `shape` is that of one item."""

    @property
    def is_prose(self) -> bool:
        return self.shape.sort == "text" and not self.shape.marks


class Layout(Struct, frozen=True):
    """One way to write an order. The controls that must be filled in come first."""

    form: type[Order]
    key: str
    label: str
    controls: list[Control]

    def names(self, required: bool = False) -> set[str]:
        return {control.name for control in self.controls if not (required and control.optional)}

    def takes(self, names: set[str]) -> bool:
        """Whether filling in just these controls makes a whole order."""
        return self.names(required=True) <= names <= self.names()


@lru_cache(maxsize=512)
def layouts_of(form: type[Order]) -> list[Layout]:
    """The ways to write an order, leaving out each syntax that only words an earlier one differently."""
    layouts: list[Layout] = []
    for title, controls in _variants(form):
        controls = sorted([*controls, *_marks(form)], key=lambda control: control.optional)
        title = title or ", ".join(control.label for control in controls if not control.optional)
        new = Layout(form, f"{form_name(form)}.{len(layouts)}", capitalized(title), controls)
        if not any(old.takes(new.names(required=True)) and old.takes(new.names()) for old in layouts):
            layouts.append(new)
    return layouts


def _variants(form: type[Form]) -> Iterator[tuple[str, list[Control]]]:
    for controls in _syntaxes(form):
        for slot, inner in form.inner.items():
            name, outer = label(form_name(inner)), [control for control in controls if control.name != slot]
            for inside in _syntaxes(inner):
                yield name, outer + [replace(c, name=f"{slot}.{c.name}", label=f"{name} {c.label}") for c in inside]
        yield "In your own words" if form.inner else "", controls


def _syntaxes(form: type[Form]) -> Iterator[list[Control]]:
    for steps in steps_of(form):
        skipped = {at for start, step in enumerate(steps) if isinstance(step, Maybe) for at in range(start, step.end)}
        yield [_control(form, s.name, s.shape, at in skipped) for at, s in enumerate(steps) if isinstance(s, Slot)]


def _marks(form: type[Form]) -> list[Control]:
    """The ticks and lists of names that no syntax has, because the form reads and spells them itself."""
    if form.spell is Form.spell:
        return []
    taken = ORDER_FIELDS | {control.name for controls in _syntaxes(form) for control in controls}
    controls = (_control(form, name, shape, True) for name, shape in shapes_of(form).items() if name not in taken)
    return [control for control in controls if control.shape.sort == ("ref" if control.many else "bool")]


def _control(form: type[Form], name: str, shape: Shape, optional: bool) -> Control:
    many = shape.sort == "list"
    item = shape.parts[0] if many else shape
    # A slot named `at` or `custom` does not say what it takes.
    kind = f" ({label(item.kinds[0])})" if len(item.kinds) == 1 and item.kinds[0] not in name + Ref.ACTOR else ""
    return Control(name, form.slot_labels.get(name, label(name) + kind), item, optional, many)


def build_order(view: View, layout: Layout, values: Values) -> Order:
    """The order that filled controls make. Raises `Illegal` where reading it as a line would."""
    form, slots = layout.form, {name: value for name, value in values.items() if "." not in name}
    for slot, inner in form.inner.items():
        if inside := {name.partition(".")[2]: value for name, value in values.items() if name.startswith(f"{slot}.")}:
            slots[slot] = spell(msgspec.convert(inside, inner), view)
    order = msgspec.convert(slots, form).refine(view)
    if form.spell is Form.spell:
        return order
    return replace(order, **{mark.name: values[mark.name] for mark in _marks(form) if mark.name in values})


def controls_for(view: View, order: Order) -> tuple[Layout, Values] | None:
    """The layout and values that make this very order, if any do."""
    order = order.bare()
    plain = {name: getattr(order, name) for name in order.args()}
    # A form that parses its last words may keep only the result, so they are also taken from the line that it spells.
    words = spell(order, view).partition(": ")[2]
    prose = {c.name: words for each in layouts_of(type(order)) for c in each.controls if c.is_prose and not c.optional}
    candidates = [plain, prose | plain]
    for slot, inner in order.inner.items():
        with suppress(Illegal):
            inside = read_line(view, [inner], plain.get(slot, ""), suggest=False)
            outer = {name: value for name, value in plain.items() if name != slot}
            candidates.insert(0, outer | {f"{slot}.{name}": getattr(inside, name) for name in inside.args()})
    for values in candidates:
        for layout in layouts_of(type(order)):
            own = {name: value for name, value in values.items() if name in layout.names()}
            with suppress(Illegal):
                if layout.takes(set(own)) and build_order(view, layout, own) == order:
                    return layout, own
    return None

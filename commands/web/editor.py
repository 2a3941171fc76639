"""The controls that a form's declaration gives, and the line that they spell once filled in."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain.engine.view import View
from turnledger.domain.errors import Refusal
from turnledger.domain.ids import slug
from turnledger.domain.orders.syntax import Maybe, Slot, Step, Word, steps_of
from turnledger.domain.schema.forms import Form
from turnledger.domain.schema.shapes import Mark, Shape
from turnledger.projections.rulebook import FormHelp, form_help

_LONGEST_MENU = 40
_MOST_OFFERED = 2_000


class Control(Struct):
    """`sort` is `menu`, `name`, `names`, `number`, `tick` or `text`. `offers` is a key of `Editor.offers`.

    `other` marks one that only a later way of writing the order has.
    """

    field: str
    label: str
    sort: str
    optional: bool
    offers: str = ""
    other: bool = False


class Blank(Struct):
    """One order's help and controls."""

    help: FormHelp
    controls: list[Control]


class Editor:
    """Made from an actor's own view, so it offers no name that the actor does not know."""

    def __init__(self, view: View[Any, Any]) -> None:
        self.view = view
        self.offers: dict[str, list[str]] = {}
        forms = view.cast.forms.values()
        self.blanks = [
            Blank(help, list(self._controls(help.name, form)))
            for form, help in zip(forms, form_help(forms, view.tables), strict=True)
        ]

    def _controls(self, name: str, form: type[Form]) -> Iterable[Control]:
        controls: dict[str, Control] = {}
        for place, steps in enumerate(steps_of(form)):
            for control in self._controls_of(name, steps):
                controls.setdefault(control.field, replace(control, other=place > 0))
        return controls.values()

    def _controls_of(self, name: str, steps: list[Step]) -> Iterator[Control]:
        skippable = 0
        for at, step in enumerate(steps):
            if isinstance(step, Maybe):
                skippable = max(skippable, step.end)
            elif isinstance(step, Slot):
                field, many = f"{name}.{step.name}", step.shape.sort == "list"
                shape = step.shape.parts[0] if many else step.shape
                offers = self._offer(field, shape)
                if not offers:
                    sort = {"whole": "number", "decimal": "number", "bool": "tick"}.get(shape.sort, "text")
                    sort = "name" if Mark.NAME in shape.marks else sort
                else:
                    whole = len(self.offers[offers]) <= _LONGEST_MENU and Mark.UNLISTED not in shape.marks
                    sort = "menu" if whole else "name"
                yield Control(field, step.name, "names" if many else sort, at < skippable, offers)

    def _offer(self, field: str, shape: Shape) -> str:
        if shape.choice:
            self.offers[field] = list(shape.choice.words(self.view.tables))
            return field
        if shape.sort != "ref":
            return ""
        key = "-".join(shape.kinds) or "anything"
        if key not in self.offers:
            view = self.view
            known = [entity for kind in view.kinds_named(shape.kinds) for entity in view.all(kind.cls)]
            # One's own things come first, but an order seldom names the actor who gives it.
            known.sort(key=lambda entity: (entity.id == view.viewer, not view.keeps(entity)))
            self.offers[key] = [
                entity.name if view.lookup(slug(entity.name), *shape.kinds) == entity.id else entity.id
                for entity in known[:_MOST_OFFERED]
            ]
        return key


def line_of(form: type[Form], typed: Callable[[str], str]) -> str:
    """Spells an order in the first way that fits what was filled in. Whether it is legal is for the checker to say."""
    ways = [(steps, {step.name for step in steps if isinstance(step, Slot)}) for steps in steps_of(form)]
    values = {name: " ".join(typed(name).split()) for _, slots in ways for name in slots}
    filled, refusals = {name for name, value in values.items() if value}, []
    for steps, slots in ways:
        try:
            if filled <= slots:
                return _spelt(steps, values)
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0] if refusals else Refusal("Some of these stand in for each other, so fill in only one of them.")


def _spelt(steps: list[Step], values: dict[str, str]) -> str:
    line, at = "", 0
    while at < len(steps):
        step = steps[at]
        at += 1
        if isinstance(step, Maybe):
            if not any(values[inner.name] for inner in steps[at : step.end] if isinstance(inner, Slot)):
                at = step.end
        elif isinstance(step, Slot):
            if not values[step.name]:
                raise Refusal(f"Fill in “{step.name.replace('_', ' ').capitalize()}” to add this order.")
            line += " " + (step.name.replace("_", " ") if step.shape.sort == "bool" else values[step.name])
        else:
            line += f" {step.shown}" if isinstance(step, Word) else ":"
    return line.strip()


def with_line(text: str, line: str) -> str:
    """A block with one more order, before its `End`."""
    before, _, last = text.rstrip().rpartition("\n")
    if slug(last) == "end":
        return f"{before.rstrip()}\n{line}\n{last}".lstrip()
    return f"{text.rstrip()}\n{line}".lstrip()

"""What a line may say around its order: how long it stands, a condition, and what to do if it cannot be done."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain.engine.view import View
from turnledger.domain.events import standing_prefix
from turnledger.domain.orders.syntax import spell, with_names
from turnledger.domain.schema.conditional import Conditional
from turnledger.domain.schema.forms import Order

EVERY_TURN = "every"
_MOST_FIGURES = 300


class Qualifiers(Struct, frozen=True):
    """The words around an order on its line.

    `repeat` is empty, `EVERY_TURN` or a number of turns. `condition` is a formula, unless it is `in_words`.

    `fallbacks` is the text after the line's first `else`.
    """

    repeat: str = ""
    condition: str = ""
    in_words: bool = False
    fallbacks: str = ""

    @classmethod
    def of(cls, view: View, order: Order, repeat: str) -> Self:
        if not isinstance(order, Conditional):
            return cls(repeat)
        first, rest = order.alternatives[0], order.alternatives[1:]
        fallbacks = spell(replace(order.bare(), alternatives=rest), view) if rest else ""
        return cls(repeat, first.words or with_names(view, first.formula), bool(first.words), fallbacks)

    def around(self, order: str) -> str:
        """The whole line for an order's own text."""
        condition = " ".join(self.condition.split())
        if condition and self.in_words:
            condition = '"{}"'.format(condition.strip('"“”').replace('"', "'"))
        turns = int(self.repeat) if self.repeat.isdecimal() and len(self.repeat) < 5 else 0
        line = standing_prefix(self.repeat == EVERY_TURN, turns) + (condition and f"if {condition}: ") + order
        return with_fallback(line, self.fallbacks) if self.fallbacks else line


def with_fallback(line: str, fallback: str) -> str:
    """A line with a fallback added. The `else` starts a new line, because free text would swallow it."""
    return f"{line}\nelse {fallback}"


def condition_figures(view: View) -> list[str]:
    """The actors' numbers that a condition may name, the viewer's own first."""
    fields, figures = view.index.kinds[view.rules.actor].fields, []
    for actor in sorted(view.actors(), key=lambda actor: actor.id != view.viewer)[:_MOST_FIGURES]:
        name = actor.name if actor.name.isalnum() else actor.id
        figures += [f"{name}.{key}" for key in view.values(actor.id) if fields[key].shape.sort in ("whole", "decimal")]
    return figures[:_MOST_FIGURES]

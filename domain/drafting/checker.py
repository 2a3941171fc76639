"""Tries guessed orders with the engine's own reader and review, on one actor's view."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from turnledger.domain import limits
from turnledger.domain.drafting import english
from turnledger.domain.drafting.patterns import patterns_of
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal
from turnledger.domain.events import standing_prefix
from turnledger.domain.orders.filing import as_filed
from turnledger.domain.orders.reading import read_order
from turnledger.domain.orders.review import is_refusal, orders_kept, review
from turnledger.domain.orders.syntax import spell
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Form, Order

_PREFIX = re.compile(
    r"(?:(?:every|each) (?:turn|round|season|month)|standing order|for (?:the next )?(\w{1,9}) turns?)\s*[:,-]\s*",
    re.IGNORECASE,
)


def split_prefix(line: str) -> tuple[str, str]:
    """Splits a line into any standing prefix, respelled as `every turn: ` or `for N turns: `, and the rest."""
    found = _PREFIX.match(line)
    if not found:
        return "", line
    typed = (found[1] or "0").lower()
    turns = int(typed) if typed.isdecimal() else english.NUMBERS.get(typed, 0)
    if found[1] and not 1 <= turns <= limits.STANDING_TURNS:
        return "", line
    return standing_prefix(True, turns), line[found.end() :]


class Trial(Struct):
    """A line tried as the actor's only order. It is `warned` if it is legal but would fail as things stand."""

    line: str = ""
    order: Order | None = None
    refusal: str = ""
    warned: bool = False

    @property
    def is_legal(self) -> bool:
        return self.order is not None and not self.refusal

    @property
    def has_text(self) -> bool:
        return self.order is not None and any(pattern.text for pattern in patterns_of(type(self.order)))


class Checker:
    """Reads and reviews an actor's lines as `submit` would, without filing them."""

    def __init__(self, view: View, secret: bool = False) -> None:
        self.view, self.secret = view, secret
        self.actor = view.get(Actor, view.viewer)
        self.drafted: list[str] = []
        """The actor's orders so far. They can make an order legal that would not be so alone."""
        self._staying = orders_kept(view, self.actor, more=False, secret=secret)
        self._read: dict[str, Order | Illegal] = {}

    def recorded(self) -> list[str]:
        """The orders on the record that a new block would replace, as lines."""
        state = self.view.state
        return [
            given.prefix + given.text
            for given in state.orders.get(self.actor.id, ())
            if given.secret == self.secret and given.phase not in state.done and given.id not in state.lapsed
        ]

    def read(self, line: str) -> Order | Illegal:
        """The order that a line is, exactly as it is written, or else why it is none."""
        if line not in self._read:
            try:
                self._read[line] = read_order(self.view, split_prefix(line)[1], suggest=False)
            except Illegal as error:
                self._read[line] = Illegal(str(error))  # The error itself would keep every frame of the search.
        return self._read[line]

    def order_in(self, line: str) -> Order | None:
        order = self.read(line)
        return None if isinstance(order, Illegal) else order

    def spell_values(self, form: type[Form], values: Mapping[str, Any]) -> str:
        return spell(msgspec.convert(values, form), self.view)

    def try_values(self, form: type[Form], values: Mapping[str, Any]) -> Trial:
        try:
            return self.try_line(self.spell_values(form, values))
        except Illegal as error:
            return Trial(refusal=str(error))
        except (msgspec.ValidationError, ValueError):  # No syntax of the form has just these slots.
            return Trial()

    def try_line(self, line: str) -> Trial:
        order = self.read(line)
        if isinstance(order, Illegal):
            return Trial(line, refusal=str(order))
        objections = self._objections([line])
        refusals = [str(error) for error in objections if is_refusal(error)]
        if refusals and self.drafted and not self.refusal([*self.drafted, line]):
            refusals = []
        return Trial(line, order, next(iter(refusals), ""), warned=bool(objections))

    def refusal(self, lines: Sequence[str]) -> str:
        """Why these lines would be refused together. Empty if they would not."""
        if len(lines) + len(self._staying) > limits.ORDERS_PER_ACTOR:
            return f"An actor gives at most {limits.ORDERS_PER_ACTOR} orders a turn."
        return next((str(error) for error in self._objections(lines) if is_refusal(error)), "")

    def _objections(self, lines: Sequence[str]) -> list[Illegal]:
        orders = []
        for number, line in enumerate(lines, start=1):
            order = self.read(line)
            if isinstance(order, Illegal):
                return [order]
            orders.append(as_filed(order, "draft", number, self.actor, split_prefix(line)[1]))
        return [error for _, error in review(self.view, self.actor, self._staying, orders).objections]

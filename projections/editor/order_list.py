"""An actor's text of orders as a list, with what each costs and what the checker makes of it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby, islice

from msgspec import Struct

from turnledger.domain import limits
from turnledger.domain.amounts import value_of
from turnledger.domain.engine.view import View
from turnledger.domain.errors import TYPED, Illegal, Problem
from turnledger.domain.orders.blocks import Line, find_blocks
from turnledger.domain.orders.filing import as_filed
from turnledger.domain.orders.reading import read_order, split_duration
from turnledger.domain.orders.review import orders_kept, review
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Order
from turnledger.projections.editor.estimates import actions_of, estimate_of, order_notes
from turnledger.projections.editor.legality import LegalitySearch
from turnledger.projections.editor.qualifiers import EVERY_TURN

_MOST_ROWS = 2 * limits.ORDERS_PER_ACTOR
"""Room for every order and for comments. Any more stay in the text, which the checker refuses."""
_ENTRY = re.compile(r"^.*\S.*(?:\n(?:[ \t]+\S|else\b).*)*", re.MULTILINE)
"""A line, with the lines that continue it."""


class OrderRow(Struct):
    """One entry of the text. `order` is None for a comment, and for a line that cannot be read.

    `corrections` are what a refused entry may have meant.
    """

    text: str
    order: Order | None = None
    repeat: str = ""
    notes: list[str] = []
    problems: list[str] = []
    warnings: list[str] = []
    corrections: list[str] = []


class Budget(Struct):
    """What an actor's orders use of its actions and its money.

    `actions` is None where no one number says how many there are. The money is in words, with its unit.
    """

    actions_used: int
    actions: int | None
    money: str = ""
    money_left: str = ""
    overspent: bool = False


def entries_of(text: str) -> list[str]:
    return _ENTRY.findall(text)


class OrderList:
    """An actor's text of orders, read into rows.

    `recorded` is the text of the orders on record that can still be changed, and `fixed` has the others.
    """

    def __init__(self, view: View, text: str, recorded: str) -> None:
        self.view, self.text, self.recorded = view, text, recorded
        self.actor = view.get(Actor, view.viewer)
        self.fixed = orders_kept(view, self.actor, more=False)
        self.rows: list[OrderRow] = []
        self.problems: list[str] = []
        """Those that belong to no one row."""
        self._rows_at: dict[str, OrderRow] = {}
        number, read_to = 1, 0
        for entry in islice(_ENTRY.finditer(text), _MOST_ROWS):
            number, read_to = number + text.count("\n", read_to, entry.start()), entry.start()
            self.rows.append(row := OrderRow(entry[0]))
            self._rows_at |= {f"{TYPED}:{number + more}": row for more in range(entry[0].count("\n") + 1)}
        lines = (line for block in find_blocks(text, TYPED, view.viewer).blocks for line in block.lines)
        for place, (_, own) in enumerate(groupby(lines, lambda line: id(self._rows_at.get(line.where))), start=1):
            with suppress(Illegal, KeyError):
                self._read(list(own), place)

    def _read(self, lines: list[Line], place: int) -> None:
        row, view = self._rows_at[lines[0].where], self.view
        turns, words = split_duration(view, "\n".join(line.text for line in lines))
        row.order = as_filed(read_order(view, words, suggest=False), "list", place, self.actor, words)
        row.repeat = str(turns) if turns else EVERY_TURN * lines[0].standing
        row.notes = order_notes(view, row.order)

    @property
    def is_changed(self) -> bool:
        return entries_of(self.text) != entries_of(self.recorded)

    def mere_additions(self) -> list[str] | None:
        """The new entries, if the list only adds to those on record and has a reason not to replace them.

        The reason is a standing order that has run this turn, which a block that replaced the last would end.
        """
        old, new = entries_of(self.recorded), entries_of(self.text)
        return new[len(old) :] if self._standing_run() and new[: len(old)] == old else None

    def ended_standing(self) -> list[str]:
        """The standing orders that have run this turn, and that sending this list would end."""
        return self._standing_run() if self.mere_additions() is None else []

    def _standing_run(self) -> list[str]:
        state = self.view.state
        given = state.orders.get(self.actor.id, [])
        return [each.text for each in given if each.standing and each.phase in state.done and not each.secret]

    def add_problems(self, problems: Iterable[Problem], refused: bool) -> None:
        for problem in problems:
            if row := self._rows_at.get(problem.where):
                (row.problems if refused else row.warnings).append(problem.message)
            elif len(self.problems) < limits.SUGGESTIONS:
                self.problems.append(problem.message)

    def budget(self) -> Budget:
        """What the orders use. Money left counts only the costs and proceeds that are known now, and no income."""
        view, rules, orders = self.view, self.view.rules, [row.order for row in self.rows if row.order]
        used = sum(actions_of(view, order) for order in [*self.fixed, *orders])
        budget = Budget(used, rules.actions(view, self.actor) if rules.actions else None)
        if rules.treasury:
            held = getattr(self.actor, rules.treasury.field)
            left = value_of(held) - sum(value_of(estimate_of(view, order).cost or 0) for order in orders)
            budget.money, budget.money_left, budget.overspent = view.money(held), view.money(left), left < min(held, 0)
        return budget

    def search(self, replacing: int | None = None) -> LegalitySearch:
        """A search for orders that can join the list, or take the place of one row."""
        others = [r.order for at, r in enumerate(self.rows) if r.order and not r.problems and at != replacing]
        return LegalitySearch(self.view, [*self.fixed, *review(self.view, self.actor, self.fixed, others).orders])

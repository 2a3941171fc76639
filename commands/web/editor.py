"""The state of the order editor as its form carries it, and what each of its buttons does to that state."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from turnledger.commands import Refusal
from turnledger.commands.web.context import RequestContext
from turnledger.domain.errors import Illegal
from turnledger.domain.orders.alternatives import options_of
from turnledger.domain.orders.reading import read_order, split_duration
from turnledger.projections.editor.builder import SLOT, OrderBuilder, typed_values
from turnledger.projections.editor.estimates import order_notes
from turnledger.projections.editor.layouts import controls_for, layouts_of
from turnledger.projections.editor.legality import Grade
from turnledger.projections.editor.order_list import OrderList, entries_of
from turnledger.projections.editor.qualifiers import Qualifiers, with_fallback


class Preview(NamedTuple):
    """The order that the controls now make: its line, what it costs, and any objection to it."""

    line: str
    notes: list[str]
    grade: Grade
    reason: str


class Editor:
    """The order editor's state during one request. `text` is the draft, or None for the orders on record.

    `layout` is the key of the order whose controls are open, and `row` the place of the entry that it will replace.
    With `fallback_for`, it will follow the `else` of that entry instead.
    """

    def __init__(self, ctx: RequestContext, text: str | None) -> None:
        if (actor := ctx.actor()) is None:
            raise Refusal("Say whose orders to edit.", "Follow an actor's name on the Turn page.")
        self.campaign, self.actor, self.text = ctx.campaign, actor, text
        self.layout, self.row, self.fallback_for = ctx.text("layout"), ctx.number("row"), ctx.number("fallback_for")
        self.qualifiers = Qualifiers(
            ctx.text("repeat"), ctx.text("condition"), bool(ctx.text("in_words")), ctx.text("fallbacks")
        )
        self.typed = {name: ctx.texts(SLOT + name) for name in ctx.prefixed(SLOT)}
        self.show_all = bool(ctx.text("show_all"))
        self.opened = False
        """Whether the controls have just been opened, and so should get the focus."""
        self._orders: OrderList | None = None
        self.merged: list[str] = []
        """The orders that were recorded by another way since the draft was begun, and have now joined it."""
        if text is not None and "recorded" in ctx.fields and ctx.number("turn") == ctx.overview.open_turn:
            self._merge(ctx.text("recorded"))
        if text is None:
            # A link may choose an order and a place, as the map's do. It must not put sums or words into the controls.
            builder = self.builder()
            places = {c.name for c in builder.layout.controls if c.shape.sort == "ref"} if builder else set()
            self.typed = {name: texts for name, texts in self.typed.items() if name in places}
            self.row, self.fallback_for, self.qualifiers, self.opened = None, None, Qualifiers(), bool(builder)

    def _merge(self, recorded_before: str) -> None:
        """Adds to the draft the orders that have been recorded meanwhile, which sending it would otherwise replace."""
        entries = entries_of(self.text or "")
        known = {*entries, *entries_of(recorded_before)}
        self.merged = [each for each in entries_of(self.orders().recorded) if each not in known]
        if self.merged:
            self._write([*entries, *self.merged])

    def orders(self) -> OrderList:
        if self._orders is None:
            self._orders = self.campaign.order_list(self.actor, self.text)
        return self._orders

    def builder(self) -> OrderBuilder | None:
        if not self.layout:
            return None
        form = self.orders().view.index.forms.get(self.layout.rpartition(".")[0])
        layout = next((each for each in layouts_of(form) if each.key == self.layout), None) if form else None
        search = self.orders().search(self.row if self.fallback_for is None else self.fallback_for)
        return OrderBuilder(search, layout, self.typed) if layout else None

    def preview(self, builder: OrderBuilder) -> Preview | None:
        """None until every control that needs a value has one."""
        if builder.missing and not builder.problem:
            return None
        try:
            view, line = builder.view, self._line(builder)
            read_order(view, split_duration(view, line.removeprefix("every turn: "))[1])  # This checks the condition.
        except Illegal as error:
            return Preview("", [], Grade.REFUSED, str(error))
        verdict = builder.search.judge(builder.layout, builder.values)
        return Preview(line, order_notes(view, builder.order()), verdict.grade, verdict.reason)

    def _line(self, builder: OrderBuilder) -> str:
        entries = entries_of(self.text or "")
        if self.fallback_for is None or self.fallback_for >= len(entries):
            return self.qualifiers.around(builder.line())
        return with_fallback(entries[self.fallback_for], self.qualifiers.around(builder.line()))

    def has_unadded_order(self) -> bool:
        """Whether the player has filled in controls, and so would expect Send to include that order."""
        builder = self.builder()
        return builder is not None and (not builder.missing or any(builder.texts.values()))

    def may_add(self) -> bool:
        """Whether sending might add to the orders on record, and not replace them."""
        return bool(self.campaign.overview().phases_done) or "more" in (self.text or "").casefold()

    def apply(self, action: str) -> None:
        """Does what a button says, such as `open tax.0` or `up 2`. With no action, the page is only refreshed."""
        verb, _, argument = action.partition(" ")
        entries = entries_of(self.text or "")
        at = int(argument) if re.fullmatch("[0-9]{1,4}", argument) and int(argument) < len(self.orders().rows) else None
        if verb == "open":
            self._open(argument)
        elif verb == "close":
            self._open("")
        elif verb == "discard":
            self.text = self._orders = None
            self._open("")
        elif verb == "repeat":
            (receipt,) = self.campaign.check("same as last turn", self.actor).receipts
            self._write(receipt.understood)
        elif verb == "add":
            self._add(entries)
        elif verb == "else" and self.layout:
            at = min(len(entries), len(entries) if self.row is None else self.row)
            self._add(entries)
            self.fallback_for, self.opened = at, True
        elif verb == "correct" and (numbers := re.fullmatch("([0-9]{1,4}) ([0-9])", argument)):
            self._correct(entries, *map(int, numbers.groups()))
        elif verb == "edit" and at is not None:
            self._edit(at)
        elif verb in ("up", "down", "remove") and at is not None:
            self._move(entries, at, None if verb == "remove" else max(at - 1, 0) if verb == "up" else at + 1)

    def _open(self, layout: str) -> None:
        self.layout, self.typed, self.row, self.qualifiers, self.opened = layout, {}, None, Qualifiers(), bool(layout)
        self.fallback_for = self.fallback_for if layout else None

    def _add(self, entries: list[str]) -> None:
        if (builder := self.builder()) is None:
            return
        try:
            line = self._line(builder)
        except Illegal as error:
            raise Refusal(str(error)) from None
        at = next(place for place in (self.fallback_for, self.row, len(entries)) if place is not None)
        entries[at : at + 1] = [line]
        self._write(entries)
        self._open("")

    def _correct(self, entries: list[str], at: int, choice: int) -> None:
        for row in self.orders().rows[at : at + 1]:
            entries[at : at + 1] = row.corrections[choice : choice + 1] or [row.text]
            self._write(entries)

    def _edit(self, at: int) -> None:
        view, row = self.orders().view, self.orders().rows[at]
        if row.order is None or not (found := controls_for(view, options_of(view, row.order)[0])):
            raise Refusal("That line has no controls. Change it under “Edit as text”.")
        self._open(found[0].key)
        self.typed, self.row, self.fallback_for = typed_values(found[1]), at, None
        self.qualifiers = Qualifiers.of(view, row.order, row.repeat)

    def _move(self, entries: list[str], at: int, to: int | None) -> None:
        """Moves an entry, or removes it. The one that is being edited is followed to its new place."""
        places = [place for place in range(len(entries)) if place != at]
        if to is not None:
            places.insert(to, at)
        self._write([entries[place] for place in places])
        self.row, self.fallback_for = (places.index(e) if e in places else None for e in (self.row, self.fallback_for))

    def _write(self, entries: Sequence[str]) -> None:
        self.text, self._orders = "\n".join(entries), None

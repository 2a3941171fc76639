"""The state of the order editor as its form carries it, and what each of its buttons does to that state."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from turnledger.commands import Refusal
from turnledger.commands.web.context import RequestContext
from turnledger.domain.errors import Illegal
from turnledger.domain.orders.syntax import spell
from turnledger.projections.editor.builder import OrderBuilder, typed_values
from turnledger.projections.editor.estimates import action_words, estimate_words
from turnledger.projections.editor.layouts import controls_for, layouts_of
from turnledger.projections.editor.legality import Grade
from turnledger.projections.editor.order_list import OrderList, entries_of

_SLOT = "slot."
_STANDING = "every turn: "


class Preview(NamedTuple):
    """The order that the controls now make: its line, what it costs, and any objection to it."""

    line: str
    notes: list[str]
    grade: Grade
    reason: str


class Editor:
    """`text` is the draft, or None for the orders on record.

    `layout` is the key of the order whose controls are open, and `row` the place of the entry that it will replace.
    """

    def __init__(self, ctx: RequestContext, text: str | None) -> None:
        if (actor := ctx.actor()) is None:
            raise Refusal("Say whose orders to edit.", "Follow an actor's name on the Turn page.")
        self.campaign, self.actor, self.text = ctx.campaign, actor, text
        self.layout, self.row, self.standing = ctx.text("layout"), ctx.number("row"), bool(ctx.text("standing"))
        self.typed = {name.removeprefix(_SLOT): ctx.texts(name) for name in ctx.fields if name.startswith(_SLOT)}
        self.show_all = bool(ctx.text("show_all"))
        self.opened = False
        """Whether the controls have just been opened, and so should get the focus."""
        self._orders: OrderList | None = None
        if text is None:
            # A link may choose an order and a place, as the map's do. It must not put sums or words into the controls.
            builder = self.builder()
            places = {c.name for c in builder.layout.controls if c.shape.sort == "ref"} if builder else set()
            self.typed = {name: texts for name, texts in self.typed.items() if name in places}
            self.row, self.standing, self.opened = None, False, bool(builder)

    def orders(self) -> OrderList:
        if self._orders is None:
            self._orders = self.campaign.order_list(self.actor, self.text)
        return self._orders

    def builder(self) -> OrderBuilder | None:
        if not self.layout:
            return None
        form = self.orders().view.index.forms.get(self.layout.rpartition(".")[0])
        layout = next((each for each in layouts_of(form) if each.key == self.layout), None) if form else None
        return OrderBuilder(self.orders().search(self.row), layout, self.typed) if layout else None

    def preview(self, builder: OrderBuilder) -> Preview | None:
        """None until every control that needs a value has one."""
        if builder.missing and not builder.problem:
            return None
        try:
            order, view = builder.order(), builder.view
        except Illegal as error:
            return Preview("", [], Grade.REFUSED, str(error))
        verdict = builder.search.judge(builder.layout, builder.values)
        notes = [action_words(order), *estimate_words(view, order)]
        return Preview(_STANDING * self.standing + spell(order, view), notes, verdict.grade, verdict.reason)

    def has_unadded_order(self) -> bool:
        """Whether the player has filled in controls, and so would expect Send to include that order."""
        builder = self.builder()
        return builder is not None and (not builder.missing or any(builder.texts.values()))

    def may_add(self) -> bool:
        """Whether sending might add to the orders on record, and not replace them."""
        return bool(self.campaign.history().now.done) or "more" in (self.text or "").casefold()

    def apply(self, action: str) -> None:
        """Does what a button says, such as `open tax.0` or `up 2`. With no action, the page is only refreshed."""
        verb, _, argument = action.partition(" ")
        entries = entries_of(self.text or "")
        at = int(argument) if re.fullmatch("[0-9]{1,4}", argument) and int(argument) < len(entries) else None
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
        elif verb == "edit" and at is not None:
            self._edit(at)
        elif verb in ("up", "down", "remove") and at is not None:
            self._move(entries, at, None if verb == "remove" else max(at - 1, 0) if verb == "up" else at + 1)

    def _open(self, layout: str) -> None:
        self.layout, self.typed, self.row, self.standing, self.opened = layout, {}, None, False, bool(layout)

    def _add(self, entries: list[str]) -> None:
        if (builder := self.builder()) is None:
            return
        try:
            line = _STANDING * self.standing + builder.line()
        except Illegal as error:
            raise Refusal(str(error)) from None
        at = len(entries) if self.row is None else self.row
        entries[at : at + 1] = [line]
        self._write(entries)
        self._open("")

    def _edit(self, at: int) -> None:
        row = self.orders().rows[at]
        if not (found := row.order and controls_for(self.orders().view, row.order)):
            raise Refusal("That line has no controls. Change it under “Edit as text”.")
        self._open(found[0].key)
        self.typed, self.row, self.standing = typed_values(found[1]), at, row.standing

    def _move(self, entries: list[str], at: int, to: int | None) -> None:
        """Moves an entry, or removes it. The one that is being edited is followed to its new place."""
        places = [place for place in range(len(entries)) if place != at]
        if to is not None:
            places.insert(to, at)
        self._write([entries[place] for place in places])
        self.row = places.index(self.row) if self.row in places else None

    def _write(self, entries: Sequence[str]) -> None:
        self.text, self._orders = "\n".join(entries), None

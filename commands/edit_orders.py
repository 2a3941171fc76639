"""`order_form`, `order_list` and `replace_orders`: an actor's orders for the open turn, as something to edit."""

from turnledger import commands
from turnledger.commands.arguments import actor_id
from turnledger.commands.check import check
from turnledger.commands.intake import Message
from turnledger.commands.session import Session
from turnledger.commands.submit import submit
from turnledger.domain.engine.view import View
from turnledger.domain.errors import TYPED, Illegal, Refusal
from turnledger.domain.orders.filing import AUTOPLAYER
from turnledger.domain.orders.rewording import reworded
from turnledger.domain.schema.entities import Actor
from turnledger.projections.editor.order_list import OrderList, entries_of
from turnledger.projections.history import History
from turnledger.projections.orders import fates_in_turn
from turnledger.projections.receipts import Submitted
from turnledger.projections.report import form


def order_form(campaign: Session, actor: str) -> str:
    """An actor's orders for the open turn, as a block that changes nothing if it is sent back untouched."""
    history = campaign.history()
    view = _view(history, actor_id(campaign, actor))
    block = form.order_form(view, view.get(Actor, view.viewer), fates_in_turn(history, history.open_turn), [])
    # People type at the bottom of a box, and anything under an `End` would be no order.
    return block.removesuffix("End").rstrip() + "\n"


def order_list(campaign: Session, actor: str, text: str | None = None) -> OrderList:
    """Some orders as a checked list, by default those on record that have yet to run. Nothing is recorded."""
    history = campaign.history()
    view = _view(history, actor_id(campaign, actor))
    recorded = _recorded(history, view)
    listed = OrderList(view, recorded if text is None else text, recorded)
    if listed.rows and not (history.now.lock or history.now.held):
        try:
            for receipt in check(campaign, _block(campaign, view, listed.text), view.viewer).receipts:
                listed.add_problems(receipt.warnings, refused=False)
        except Refusal as refusal:
            listed.add_problems(refusal.problems, refused=True)
            unread = [row for row in listed.rows if row.problems and row.order is None]
            found = commands.draft.corrections(campaign, view.viewer, [row.text for row in unread]) if unread else {}
            for row in unread:
                row.corrections = found.get(row.text, [])
    return listed


def replace_orders(campaign: Session, actor: str, text: str, turn: int | None = None) -> Submitted:
    """Records `text` in place of all an actor's orders that have yet to run. An empty text leaves it with none."""
    history = campaign.history()
    view = _view(history, actor_id(campaign, actor))
    if history.now.done and (added := OrderList(view, text, _recorded(history, view)).mere_additions()) is not None:
        text = "\n".join([f"More orders for {view.viewer}", *added])
    return submit(campaign, _block(campaign, view, text), view.viewer, turn=turn)


def _view(history: History, actor: str) -> View:
    if actor not in history.now.record:
        raise Refusal(f"{history.now.name_of(actor)} has left the game.")
    return history.view(actor)


def _recorded(history: History, view: View) -> str:
    """The actor's own orders that have yet to run. Secret orders are a set of their own, which is left alone."""
    state, fates, lines = history.now, fates_in_turn(history, history.open_turn), []
    for given in state.orders.get(view.viewer, []):
        if not (given.secret or given.phase in state.done or fates[given.id].source == AUTOPLAYER):
            try:
                text = reworded(view, given)[1]
            except Illegal:
                text = given.text
            lines.append(given.prefix + text)
    return "\n".join(lines)


def _block(campaign: Session, view: View, text: str) -> list[Message]:
    """The text as a message with the time on it, so that older mail which is fetched later cannot replace it."""
    if all(entry.lstrip().startswith("#") for entry in entries_of(text)):
        text = f"Orders for {view.viewer}"
    return [Message(TYPED, text, sent_at=campaign.clock())]

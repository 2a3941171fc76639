"""`/orders`: a form that starts from the orders on record, and the receipt for what is sent in it."""

from hashlib import sha256

from msgspec import Struct

from turnledger.commands.discord.caller import Caller
from turnledger.commands.discord.messages import ChatMessage, message_of, refusal_message
from turnledger.commands.discord.settings import NAME
from turnledger.commands.edit_orders import order_form
from turnledger.commands.intake import Message
from turnledger.commands.submit import submit
from turnledger.domain.errors import TYPED, Refusal
from turnledger.projections.document import Document, Paragraph
from turnledger.projections.receipts import outcome_text, receipts_document

FORM_CHARACTERS = 4_000


class OrdersForm(Struct):
    """A form with one text box. `id` comes back with its text, and names the turn and the actor."""

    id: str
    title: str
    label: str
    text: str


class _RefusedOrders(Struct):
    """What a player typed, kept for the next form for as long as the orders `on_record` stay the same."""

    on_record: str
    typed: str


def orders_form(caller: Caller, as_: str = "") -> OrdersForm:
    actor, state = caller.actor(as_), caller.history.now
    if not state.takes_orders_from(actor):
        raise Refusal(f"Turn {state.turn} takes no more orders.")
    label, text = "One order a line", order_form(caller.campaign, actor)
    refused = caller.store.get(NAME, f"refused/{caller.user}/{actor}", _RefusedOrders)
    if refused and refused.on_record == text:
        label, text = "Your last try, which was not recorded", refused.typed
    elif len(text.encode("utf-16-le")) > 2 * FORM_CHARACTERS:
        label, text = "Yours are too long to show. This adds to them", f"More orders for {actor}, turn {state.turn}\n"
    return OrdersForm(f"{state.turn}/{_tag(actor)}", f"Turn {state.turn}: {state.name_of(actor)}", label, text)


def file_orders(caller: Caller, form_id: str, text: str, interaction_id: int) -> ChatMessage:
    """Records what was sent in a form. The caller's right to the actor is checked again, as it may have ended."""
    turn, _, tag = form_id.partition("/")
    allowed = [actor.id for actor in caller.history.world.actors()] if caller.gm_seat else caller.actors
    actor = next((actor for actor in allowed if _tag(actor) == tag), None)
    if actor is None:
        raise Refusal("You no longer play that actor.", "Nothing was recorded.")
    campaign, key = caller.campaign if actor in caller.actors else caller.as_gm(), f"refused/{caller.user}/{actor}"
    post = Message(TYPED, text, sent_at=campaign.clock(), id=f"discord/{interaction_id}")
    try:
        done = submit(campaign, [post], actor, turn=int(turn))
    except Refusal as refusal:
        if not campaign.history().now.takes_orders_from(actor, int(turn)):
            too_late = refusal_message(Refusal(f"Turn {turn} takes no more orders.", "Nothing was recorded."))
            return ChatMessage(too_late.text, {"not-recorded.txt": text.encode()})
        caller.store.put(NAME, key, _RefusedOrders(order_form(campaign, actor), text))
        return refusal_message(refusal, "Type /orders to correct what you wrote.")
    caller.store.delete(NAME, key)
    receipts = receipts_document(done.receipts, done.passed_over).blocks
    lead = Paragraph(outcome_text(done, to_player=True))
    return message_of(Document("", [lead, *receipts]), "receipt.txt")


def _tag(actor: str) -> str:
    """A short stand-in for an actor's id, since a form's own id holds at most 100 characters."""
    return sha256(actor.encode()).hexdigest()[:16]

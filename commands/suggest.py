"""`suggest`: the orders that the autoplayer would give."""

from turnledger.commands.arguments import actor_id
from turnledger.commands.session import Session
from turnledger.domain.errors import Refusal
from turnledger.domain.orders.filing import suggest as suggest_orders


def suggest(campaign: Session, actor: str) -> str:
    """The autoplayer's orders for an actor, as text that `submit` takes."""
    history, actor = campaign.history(), actor_id(campaign, actor)
    name = history.now.name_of(actor)
    if actor not in history.now.record:
        raise Refusal(f"{name} has left the game.")
    orders = [order.typed for order in suggest_orders(history.world, actor)]
    return "\n".join([f"Orders for {name}, turn {history.open_turn}", *orders, "End\n"])

"""`submit`: records players' orders."""

from collections.abc import Sequence

from turnledger.commands.arguments import actor_id, refuse_if_held
from turnledger.commands.intake import Message
from turnledger.commands.intake.batch import OrderBatch, last_orders
from turnledger.commands.session import Session
from turnledger.commands.unit_of_work import UnitOfWork, write
from turnledger.domain import hints
from turnledger.domain.errors import Refusal
from turnledger.domain.schema.entities import Actor
from turnledger.projections.receipts import Submitted


def submit(
    campaign: Session,
    orders: str | Sequence[Message],
    actor: str | None = None,
    skip_bad: bool = False,
    turn: int | None = None,
) -> Submitted:
    """Records orders: all of them or none, unless `skip_bad`.

    With `actor`, only that one's are taken. With `turn`, they are refused unless that is the open turn.
    """
    return write(
        campaign.expecting(turn), "submit", lambda work: file_messages(work, orders, actor, skip_bad), same_turn=True
    )


def file_messages(work: UnitOfWork, orders: str | Sequence[Message], actor: str | None, skip_bad: bool) -> Submitted:
    game = work.game
    if actor is None:
        batch = OrderBatch(orders)
    else:
        # Mail, Discord and the pages give an id, and that needs no second copy of the world to look it up in.
        only = actor if game.turn.find(Actor, actor) else actor_id(work.campaign, actor)
        batch = OrderBatch(orders, only, game.state.name_of(only))
    refuse_if_held(game.state)
    if game.state.lock:
        raise Refusal(f"Orders for turn {game.state.turn} are locked.", "Nothing was recorded.", hints.UNLOCK)
    return batch.file(game, skip_bad, last_orders(work.history, game.state.turn))

"""`submit`: records players' orders."""

from collections.abc import Sequence

from turnledger.commands.arguments import actor_id, refuse_if_held
from turnledger.commands.intake import Message
from turnledger.commands.intake.batch import OrderBatch, last_orders
from turnledger.commands.session import Session
from turnledger.commands.unit_of_work import UnitOfWork, write
from turnledger.domain import hints
from turnledger.domain.errors import Refusal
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
    batch = order_batch(campaign, orders, actor)
    return write(campaign.expecting(turn), "submit", lambda work: file_batch(batch, work, skip_bad), same_turn=True)


def order_batch(campaign: Session, orders: str | Sequence[Message], actor: str | None) -> OrderBatch:
    if actor is None:
        return OrderBatch(orders)
    only = actor_id(campaign, actor)
    return OrderBatch(orders, only, campaign.history().now.name_of(only))


def file_batch(batch: OrderBatch, work: UnitOfWork, skip_bad: bool) -> Submitted:
    game = work.game
    refuse_if_held(game.state)
    if game.state.lock:
        raise Refusal(f"Orders for turn {game.state.turn} are locked.", "Nothing was recorded.", hints.UNLOCK)
    return batch.file(game, skip_bad, last_orders(work.history, game.state.turn))

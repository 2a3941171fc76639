"""`check`: reads orders as `submit` would, and records nothing."""

from collections.abc import Sequence

from turnledger.commands.intake import Message
from turnledger.commands.session import Session
from turnledger.commands.submit import file_messages
from turnledger.commands.unit_of_work import dry_run
from turnledger.projections.receipts import Submitted


def check(
    campaign: Session, orders: str | Sequence[Message], actor: str | None = None, turn: int | None = None
) -> Submitted:
    """What `submit` would make of some orders. Nothing is recorded."""
    return dry_run(campaign.expecting(turn), lambda work: file_messages(work, orders, actor, skip_bad=False))

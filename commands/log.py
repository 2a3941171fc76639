"""`log`: the events, in words and as data."""

from turnledger.commands.arguments import check_limit
from turnledger.commands.session import Session
from turnledger.domain import hints
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.errors import Refusal
from turnledger.projections.described import EventDescription
from turnledger.projections.log import log as read_log


def log(
    campaign: Session,
    turn: int | None = None,
    actor: str | None = None,
    type: str | None = None,
    viewer: str = GM,
    limit: int | None = None,
    since: int | None = None,
) -> list[EventDescription]:
    """The events of one `turn`, or of all `since` one; by default, of the last turn resolved and the open one.

    `type` is a type of event or a kind of outcome. A `limit` keeps the last so many, and by itself
    reaches back as far as that takes.
    """
    history = campaign.history()
    last = history.open_turn if turn is None else history.turn(turn, open_too=True)
    if since is not None:
        first = history.turn(since, open_too=True)
    else:
        first = last if turn is not None else history.setup_turn if limit else history.resolved
    check_limit(limit)
    whose = None if actor is None else history.viewer(actor)
    if whose == PUBLIC:
        raise Refusal("The public is an audience, not an actor.", hints.VIEW_AS_PUBLIC)
    return read_log(history, history.viewer(viewer), first, last, whose, type, limit)

"""`why`: the changes behind a value."""

from turnledger.commands.session import Session
from turnledger.domain.audience import GM
from turnledger.projections.why import Why
from turnledger.projections.why import why as explain


def why(
    campaign: Session,
    entity: str,
    field: str | None = None,
    turn: int | None = None,
    viewer: str = GM,
    since: int | None = None,
    replays: int | None = None,
) -> Why:
    """The changes behind a value: the recent ones, or all `since` a turn, where 0 is the setup.

    `field` may be `FIELD.KEY` for a map. Without it, `entity` is `ENTITY.FIELD`. Finding what moved a computed
    value takes a replay of each turn that changed it, and `replays` is the most to make: 3, or with `since` 100.
    """
    history = campaign.history()
    view = history.view_as(viewer, None if turn == history.open_turn else turn)
    first = None if since is None else history.turn(since, open_too=True)
    return explain(history, view, entity, field, first, replays)

"""`tick`: fetches, does whatever the deadline calls for, and delivers. Any number of workers may call it."""

from msgspec import Struct

from turnledger.commands.deliveries import tell_gm
from turnledger.commands.fetch import Fetched, fetch_all
from turnledger.commands.schedule.steps import advance
from turnledger.commands.send import Retry, deliver
from turnledger.commands.session import Session
from turnledger.projections.deliveries import Delivery, delivery_lines


class Ticked(Struct):
    """The result of `tick`.

    `done` says what the schedule did, and `waiting` why it could not go on, if something was due.
    """

    fetched: Fetched
    done: list[str]
    waiting: str
    deliveries: list[Delivery]


def tick(campaign: Session, retry: Retry = "waiting") -> Ticked:
    """Takes new mail, locks or resolves the open turn if its deadline has passed, and delivers what is due.

    It plays one turn at most, and never closes a turn that has questions unanswered.
    """
    # The deadline is judged by the time before the fetch, so that no mail which came in time is locked out.
    campaign, started = campaign.on(None), campaign.clock()
    fetched = fetch_all(campaign)
    progress = advance(campaign, started, can_lock=not fetched.failures)
    if progress.needs_gm:
        tell_gm(campaign, progress.waiting)
    return Ticked(fetched, progress.done, progress.waiting, deliver(campaign, retry))


def tick_lines(ticked: Ticked) -> list[str]:
    """All that a tick did or could not do, a line each."""
    lines = [*ticked.fetched.taken, *ticked.fetched.failures, *ticked.done, ticked.waiting]
    return [*filter(None, lines), *delivery_lines(ticked.deliveries)]

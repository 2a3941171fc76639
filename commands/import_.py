"""`import`: a new ledger from an export."""

import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

from turnledger.commands.session import AnySession, Location, Session
from turnledger.commands.turn_secrets import secret_source
from turnledger.commands.unit_of_work import UnitOfWork, write
from turnledger.domain.errors import Problem, Refusal
from turnledger.ledger_store import run_end
from turnledger.ledger_store.transfer import import_lines


def import_(cls: type[AnySession], location: Location, source: Location | Iterable[bytes]) -> AnySession:
    """Creates a ledger from an export, given as a file or as its lines, with every hash unchanged.

    A branch that damage cut short between two turns gets the next one opened, and `differences` says so.
    """
    with ExitStack() as stack:
        lines = stack.enter_context(_opened(Path(source))) if isinstance(source, str | os.PathLike) else source
        campaign = cls(import_lines(location, lines))
    # A ledger whose rule set is missing or newer is still worth having, and says so when it is read.
    with suppress(Refusal), campaign.ledger.burst():
        for branch in campaign.ledger.branches():
            _refill_snapshots(campaign.on(branch))
            head = campaign.ledger.log(branch).head
            if head.seal:
                campaign.differences.append(write(campaign.on(branch), head.label, _open_turn))
    return campaign


def _open_turn(work: UnitOfWork) -> Problem:
    log, game = work.log, work.game
    game.open_next(secret_source(game.state.campaign["seed"], "" if log.is_canon else log.branch))
    # It completes the command that closed the turn, so that no undo can leave the branch between turns again.
    work.append(game.take_batches(), continues=True)
    lost = f"The export stops before turn {game.state.turn}, so that turn was opened anew."
    return Problem(f"{lost} Commitments published for it earlier may no longer hold.", log.branch)


def _refill_snapshots(campaign: Session) -> None:
    """Stores the snapshots that playing the branch would have left, each folded from the one before."""
    history = campaign.history()
    for entry in history.entries():
        if entry.seal and entry.branch == history.branch and entry.turn in (run_end(entry), history.resolved):
            campaign.ledger.keep_snapshot(entry, history.state_at(entry.position).snapshot())


def _opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise Refusal(Problem(f"This file cannot be read: {error.strerror}.", str(path))) from None

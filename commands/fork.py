"""`fork`: a new branch with dice of its own."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from turnledger.commands.session import Session
from turnledger.commands.turn_secrets import secret_source
from turnledger.commands.unit_of_work import UnitOfWork, write
from turnledger.domain import codec, limits
from turnledger.domain.errors import Refusal
from turnledger.domain.game import EventBatch, Game
from turnledger.domain.ids import slug
from turnledger.domain.words import numbered_names
from turnledger.projections.branches import baseline


def fork(campaign: Session, name: str, after: int | None = None) -> str:
    """Starts a branch that shares history through a turn, and rolls its own dice after. Returns its name.

    By default it shares every turn that is resolved.
    """
    name = new_branch_name(campaign, name)

    def act(work: UnitOfWork) -> None:
        turn = work.history.turn(after)
        game = Game(work.history.rules, work.history.state(turn))
        game.open_next(secret_source(game.state.campaign["seed"], name))
        start_branch(work, name, turn, game.take_batches(), {"how": "fork", "turn": turn, "changes": [], "fresh": True})

    write(campaign, "fork", act)
    return name


def new_branch_name(campaign: Session, name: str) -> str:
    key = slug(name)
    if not key or key == "canon" or len(key) > limits.BRANCH_NAME:
        raise Refusal(
            f'A branch\'s name has 1 to {limits.BRANCH_NAME} letters, digits and hyphens, and is not "canon".'
        )
    if key in campaign.ledger.branches():
        raise Refusal(f'There is already a branch "{key}".', "Choose another name; no branch is ever removed.")
    return key


def free_branch_name(campaign: Session, stem: str) -> str:
    """`stem`, with a number after it if a branch has that name."""
    taken = campaign.ledger.branches()
    return next(name for name in numbered_names(stem) if name not in taken)


def start_branch(
    work: UnitOfWork, name: str, after: int, batches: Iterable[EventBatch], origin: Mapping[str, Any]
) -> None:
    """Records a branch that shares history through the turn `after`.

    `origin` holds fields of its `BranchOrigin`. It is read after the batches, so making them may add to it.
    """
    base = replace(baseline(work.campaign.ledger, work.log), source=work.log.branch)
    shared = work.log.end_of(after) if after >= 0 else 0
    work.branch(name, shared, lambda: codec.encode(replace(base, **origin)), batches)

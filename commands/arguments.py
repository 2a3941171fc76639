"""Checks on the arguments that several use cases take."""

import os
from collections.abc import Sequence
from pathlib import Path

from turnledger.commands.session import Session
from turnledger.domain import limits
from turnledger.domain.audience import GM, PUBLIC, RESERVED, among
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.state import State


def checked_text(text: str, what: str) -> str:
    """Trims text that will go on the record, and refuses it if it is empty or too long. `what` names it."""
    text = text.strip()
    if not text:
        raise Refusal(f"{what} is empty.")
    if len(text) > limits.TEXT_LENGTH:
        raise Refusal(f"{what} is longer than {limits.TEXT_LENGTH:,} characters.")
    if any("\ud800" <= char <= "\udfff" for char in text):
        raise Refusal(f"{what} has bytes that are not text in this terminal's encoding.")
    return text


def audience_of(campaign: Session, public: bool, to: str | Sequence[str] | None) -> str:
    """The audience that `public` and `to` address; the GM if neither is given. `to` names one actor or several."""
    if public and to:
        raise Refusal("Address it to the public or to actors, not both.")
    if not to:
        return PUBLIC if public else GM
    return among(*map(campaign.history().viewer, [to] if isinstance(to, str) else to))


def actor_id(campaign: Session, name: str) -> str:
    """The id of the actor that a name means."""
    found = campaign.history().viewer(name)
    if found in RESERVED:
        raise Refusal(f'"{found}" is an audience, and gives no orders.', "Name an actor.")
    return found


def refuse_if_held(state: State) -> None:
    if state.held:
        raise Refusal(
            f"Turn {state.turn} has been resolved, and is held open for the GM's answers.",
            f"Nothing was recorded. Orders for turn {state.turn + 1} are taken once the GM closes it.",
        )


def check_limit(limit: int | None) -> None:
    if limit is not None and limit < 1:
        raise Refusal("A limit is at least 1.")


def unused_path(path: Path) -> Path:
    if os.path.lexists(path):
        what = "This is a folder, and a file's name is needed." if path.is_dir() else "This file already exists."
        raise Refusal(Problem(what, str(path)), "Nothing is ever overwritten. Choose another name.")
    return path

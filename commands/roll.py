"""`roll`: a free roll, on the record."""

from turnledger.commands.arguments import audience_of, checked_text
from turnledger.commands.session import Session
from turnledger.commands.unit_of_work import UnitOfWork, write
from turnledger.domain import events as ev


def roll(campaign: Session, dice: str, purpose: str, public: bool = False, to: str | None = None) -> ev.Roll:
    """Makes a free roll, such as `2d6+3`, or a check such as `2d6 + Aurel.military vs 8`, on the record."""
    purpose, audience = checked_text(purpose, "What the roll is for"), audience_of(campaign, public, to)

    def act(work: UnitOfWork) -> ev.Roll:
        work.prepare_dice()
        return work.game.ask_roll(checked_text(dice, "The roll"), purpose, audience)

    return write(campaign, "roll", act)

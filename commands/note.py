"""`note`: a piece of story in the GM's words."""

from collections.abc import Sequence

from turnledger.commands.arguments import audience_of, checked_text
from turnledger.commands.session import Session
from turnledger.commands.unit_of_work import write


def note(
    campaign: Session, text: str, public: bool = False, to: str | Sequence[str] | None = None, headline: bool = False
) -> str:
    """Adds a piece of story to the open turn, and returns its audience. A `headline` is a turning point."""
    text, audience = checked_text(text, "The note"), audience_of(campaign, public, to)
    write(campaign, "note", lambda work: work.game.note(text, audience, headline))
    return audience

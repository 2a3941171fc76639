"""`letters`: a player's correspondence."""

from turnledger.commands.session import Session
from turnledger.domain.audience import GM
from turnledger.projections.letters import Letter, letters_of


def letters(campaign: Session, viewer: str = GM, correspondent: str | None = None, since: int = 0) -> list[Letter]:
    """The letters that a viewer has sent or received from turn `since` on, oldest first. The GM reads them all."""
    history = campaign.history()
    return letters_of(history, history.viewer(viewer), correspondent and history.viewer(correspondent), since)

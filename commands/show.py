"""`show`: the entities and their fields."""

from turnledger.commands.session import Session
from turnledger.domain.audience import GM
from turnledger.projections.document import Document
from turnledger.projections.entities import EntityListing, shown, shown_document


def show(campaign: Session, entity: str | None = None, turn: int | None = None, viewer: str = GM) -> EntityListing:
    """Every entity, those of one kind, or just one: now, or as a turn left them."""
    history = campaign.history()
    return shown(history.view_as(viewer, turn), history.branch, entity)


def show_document(
    campaign: Session, entity: str | None = None, turn: int | None = None, viewer: str = GM, width: int = 100
) -> Document:
    """The same as tables, split so as to fit lines of `width` characters."""
    history = campaign.history()
    view = history.view_as(viewer, turn)
    return shown_document(view, shown(view, history.branch, entity), width)

"""Looking at where things stand."""

from typing import TYPE_CHECKING

from turnledger.commands.session import Session
from turnledger.domain.audience import GM

if TYPE_CHECKING:
    from turnledger.projections.document import Document
    from turnledger.projections.entities import Shown
    from turnledger.projections.rulebook import Rulebook
    from turnledger.projections.status import Status


class Looking(Session):
    def status(self, viewer: str = GM) -> "Status":
        """The open turn, whose orders are in, warnings, and questions waiting for the GM."""
        from turnledger.projections.status import status

        history = self.history()
        return status(history, history.viewer(viewer))

    def late(self, standing: bool = True) -> list[str]:
        """The names of the players who have sent no orders. Without `standing`, only those with none in force."""
        from turnledger.projections.status import filing_of

        history = self.history()
        wanted = ("no", "standing") if standing else ("no",)
        return [actor.name for actor in history.world.actors() if filing_of(history.now, actor) in wanted]

    def show(self, entity: str | None = None, turn: int | None = None, viewer: str = GM) -> "Shown":
        """Every entity, those of one kind, or just one: now, or as a turn left them."""
        from turnledger.projections.entities import shown

        history = self.history()
        return shown(history.view_as(viewer, turn), history.branch, entity)

    def show_document(
        self, entity: str | None = None, turn: int | None = None, viewer: str = GM, width: int = 100
    ) -> "Document":
        """The same as tables, split so as to fit lines of `width` characters."""
        from turnledger.projections.entities import shown, shown_document

        history = self.history()
        view = history.view_as(viewer, turn)
        return shown_document(view, shown(view, history.branch, entity), width)

    def rulebook(self) -> "Rulebook":
        """The rule set's reference, with this campaign's options and tables."""
        from turnledger.projections.rulebook import rulebook

        return rulebook(self.rules, self.history().now.campaign)

"""`chronicle`: the story of many turns."""

from collections.abc import Mapping

from turnledger.commands.session import Progress, Session
from turnledger.domain.audience import PUBLIC
from turnledger.projections.chronicle.layout import chronicle_document as lay_out_chronicle
from turnledger.projections.chronicle.reading import Chronicle, Reading, turns_of
from turnledger.projections.document import Document
from turnledger.projections.templates import checked_templates


def chronicle(
    campaign: Session,
    first: int | None = None,
    last: int | None = None,
    viewer: str = PUBLIC,
    templates: Mapping[str, str] | None = None,
    pictures: bool = False,
    progress: Progress | None = None,
) -> Chronicle:
    """The story of some turns, as a scene for each; by default, of all. `pictures` adds maps and rolls."""
    history = campaign.history()
    templates = templates and checked_templates(templates, campaign.rules)
    turns = turns_of(history, first, last)
    return Reading(history, turns, history.viewer(viewer), templates, pictures).chronicle(progress)


def chronicle_document(
    campaign: Session,
    first: int | None = None,
    last: int | None = None,
    viewer: str = PUBLIC,
    templates: Mapping[str, str] | None = None,
    pictures: bool = False,
    routine: bool = True,
    progress: Progress | None = None,
) -> Document:
    """`pictures` is for HTML: charts, maps and links to rolls."""
    return lay_out_chronicle(chronicle(campaign, first, last, viewer, templates, pictures, progress), pictures, routine)

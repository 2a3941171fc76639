"""`chronicle`: the story of many turns."""

from collections.abc import Mapping

from turnledger.commands.arguments import actor_id
from turnledger.commands.session import Progress, Session
from turnledger.domain.audience import PUBLIC
from turnledger.projections.chronicle.builder import ChronicleBuilder, turns_of
from turnledger.projections.chronicle.layout import chronicle_document as lay_out_chronicle
from turnledger.projections.chronicle.model import Chronicle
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
    reign: str | None = None,
    routine: bool = True,
) -> Chronicle:
    """The story of some turns, as a scene for each; by default, of all.

    `pictures` adds maps and rolls. `reign` keeps only what concerns that actor. Without `routine` it is only the story.
    """
    history = campaign.history()
    templates = templates and checked_templates(templates, campaign.rules)
    turns, actor = turns_of(history, first, last), actor_id(campaign, reign) if reign else ""
    return ChronicleBuilder(history, turns, history.viewer(viewer), templates, pictures, routine, actor).build(progress)


def chronicle_document(
    campaign: Session,
    first: int | None = None,
    last: int | None = None,
    viewer: str = PUBLIC,
    templates: Mapping[str, str] | None = None,
    pictures: bool = False,
    routine: bool = True,
    progress: Progress | None = None,
    reign: str | None = None,
) -> Document:
    """The chronicle as a document. `pictures` is for HTML: charts, maps and links to rolls."""
    return lay_out_chronicle(
        chronicle(campaign, first, last, viewer, templates, pictures, progress, reign, routine), pictures, routine
    )

"""`chronicle`: the story of many turns."""

from collections.abc import Mapping

from msgspec import Struct

from turnledger.commands.arguments import actor_id
from turnledger.commands.session import ProgressCallback, Session
from turnledger.domain.audience import PUBLIC
from turnledger.projections.chronicle.builder import ChronicleBuilder, turns_of
from turnledger.projections.chronicle.layout import chronicle_document as lay_out_chronicle
from turnledger.projections.chronicle.model import Chronicle
from turnledger.projections.document import Document
from turnledger.projections.templates import checked_templates

_PAGE_TURNS = 12


def chronicle(
    campaign: Session,
    first: int | None = None,
    last: int | None = None,
    viewer: str = PUBLIC,
    templates: Mapping[str, str] | None = None,
    pictures: bool = False,
    progress: ProgressCallback | None = None,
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
    progress: ProgressCallback | None = None,
    reign: str | None = None,
) -> Document:
    """The chronicle as a document. `pictures` is for HTML: charts, maps and links to rolls."""
    return lay_out_chronicle(
        chronicle(campaign, first, last, viewer, templates, pictures, progress, reign, routine), pictures, routine
    )


class ChroniclePage(Struct):
    """Some turns of the chronicle. `earlier` and `later` are the last turns of any pages beside it."""

    document: Document
    earlier: int | None
    later: int | None
    actors: dict[str, str]


def chronicle_page(
    campaign: Session, turn: int | None = None, viewer: str = PUBLIC, reign: str | None = None
) -> ChroniclePage:
    """The dozen turns that end with `turn`, with their pictures, to be read on a screen."""
    history = campaign.history()
    last = history.turn(turn)
    first = max(last - _PAGE_TURNS + 1, history.setup_turn + 1)
    is_first, is_last = first == history.setup_turn + 1, last == history.resolved
    span = None if is_first else first, None if is_last else last
    return ChroniclePage(
        chronicle_document(campaign, *span, viewer, pictures=True, routine=False, reign=reign),
        None if is_first else first - 1,
        None if is_last else min(last + _PAGE_TURNS, history.resolved),
        {actor.id: actor.name for actor in history.view_as(viewer).actors()},
    )

"""Things as they stand, with every value leading to the account of it."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from fastapi import APIRouter
from msgspec import Struct
from msgspec.structs import replace
from starlette.responses import Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web.context import Context, RequestContext
from turnledger.commands.web.pages.dice import roll_links
from turnledger.commands.web.pages.pictures import map_if_any
from turnledger.commands.web.rendering import render_page
from turnledger.commands.web.wording import gives_hint, with_code
from turnledger.domain import hints
from turnledger.domain.audience import GM
from turnledger.domain.engine.view import View
from turnledger.domain.schema.entities import Entity, Kind
from turnledger.domain.schema.shapes import Mark
from turnledger.projections.document import Bullets, Document, Heading
from turnledger.projections.entities import cell, entity_id
from turnledger.projections.formats.cells import cell_text
from turnledger.projections.rulebook import Rulebook, rulebook_document
from turnledger.projections.why import why_document

router = APIRouter(include_in_schema=False)
_ROWS = 100
_SMALL_WORLD = 2_000
"""With more entities than this, the map is too slow and too fine for the first page."""


class Listing(Struct):
    """Entities of one kind, each with the words for its fields. A field that is blank in all is left out."""

    kind: str
    fields: list[str]
    numbers: set[str]
    rows: list[tuple[Entity, dict[str, str]]]


def _listing(view: View[Any, Any], kind: Kind, entities: Iterable[Entity]) -> Listing:
    shapes = {
        name: field.shape
        for name, field in kind.fields.items()
        if name not in ("id", "name") and Mark.SCRATCH not in field.shape.marks
    }
    rows = []
    for entity in entities:
        values = view.values(entity.id)
        rows.append((entity, {n: cell_text(cell(shape, values.get(n), view.state)) for n, shape in shapes.items()}))
    fields = [name for name in shapes if any(cells[name] not in ("", "no") for _, cells in rows)]
    return Listing(kind.name, fields, {name for name in fields if shapes[name].sort in ("whole", "decimal")}, rows)


def _portrait(view: View[Any, Any], name: str) -> dict[str, Any]:
    """One entity, and the things that the viewer knows to name it, as their owner or otherwise."""
    subject = view.get(Entity, entity_id(view, name))
    holdings = []
    for kind in view.cast.kinds.values():
        references = [name for name, field in kind.fields.items() if field.shape.sort == "ref"]
        kept = [
            each
            for each in view.all(kind.cls)
            if each.id != subject.id and subject.id in [getattr(each, field, None) for field in references]
        ]
        holdings += [(_listing(view, kind, kept[:_ROWS]), len(kept))] if kept else []
    return {"figures": _listing(view, view.cast.kinds[type(subject)], [subject]), "holdings": holdings}


def realm_page(ctx: RequestContext) -> Response:
    campaign, actor = ctx.campaign, ctx.link.viewer
    status = campaign.status(actor)
    return render_page(
        ctx,
        "realm",
        status=status,
        filing=next(filing for filing in status.actors if filing.id == actor),
        map=map_if_any(campaign, None, actor) if len(campaign.history().now.record) <= _SMALL_WORLD else "",
        turn=None,
        **_portrait(campaign.history().view(actor), actor),
    )


@router.get("/world")
def world(ctx: Context) -> Response:
    turn = ctx.number("turn")
    view = ctx.campaign.history().view_as(ctx.viewer(), turn)
    kinds = {kind.name: kind for kind in view.cast.kinds.values() if view.all(kind.cls)}
    context = {"turn": turn, "viewer": view.viewer, "kinds": kinds}
    if name := ctx.text("entity"):
        return render_page(ctx, "entity", **context, **_portrait(view, name))
    kind = kinds.get(ctx.text("kind")) or view.cast.kinds[view.rules.actor]
    entities, start = view.all(kind.cls), ctx.number("start") or 0
    listing = _listing(view, kind, entities[start : start + _ROWS])
    return render_page(ctx, "world", **context, listing=listing, start=start, step=_ROWS, count=len(entities))


@router.get("/why")
def why(ctx: Context) -> Response:
    entity, field, turn, since = ctx.text("entity"), ctx.text("field"), ctx.number("turn"), ctx.number("since")
    if not entity:
        raise Refusal("Say what to account for.", "Follow any value on the World page.")
    ask = partial(Campaign.why, entity=entity, field=field or None, turn=turn, viewer=ctx.viewer(), since=since)
    found = ask(ctx.campaign) if since is None else ctx.run_in_subprocess(ask)
    rolls = (cause.id for step in found.changes for cause in step.causes if cause.type == "roll" and cause.id)
    document = why_document(found)
    document = replace(
        document, blocks=[each for each in document.blocks if not gives_hint(each, hints.SHOW_ALL_CHANGES)]
    )
    return render_page(ctx, "why", "/world", why=found, document=document, links=roll_links(ctx, rolls), turn=turn)


def rulebook_for(ctx: RequestContext) -> Rulebook:
    """Even the name of a field that the GM keeps to themselves is not for players."""
    book = ctx.campaign.rulebook()
    return book if ctx.viewer() == GM else replace(book, fields={}, rulings=[])


@router.get("/rules")
def rules(ctx: Context) -> Response:
    document = rulebook_document(rulebook_for(ctx))
    following = [*document.blocks[1:], None]
    blocks = [
        block
        for block, after in zip(document.blocks, following, strict=True)
        if not (isinstance(block, Heading) and isinstance(after, Bullets) and not after.items)
    ]
    return render_page(ctx, "document", document=Document(document.title, [*map(with_code, blocks)]))

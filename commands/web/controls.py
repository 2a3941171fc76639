"""Reads the controls that build a ruling: an entity, a field, and an amount or value."""

from turnledger.commands import Refusal
from turnledger.commands.web.context import RequestContext
from turnledger.commands.web.wording import with_code
from turnledger.projections.document import Document
from turnledger.projections.rulebook import forms_block

_PARTS = ("entity", "field", "value")


def effects_from(ctx: RequestContext, name: str) -> list[str]:
    """The rulings typed in the box `name`, and the one in its controls if they are filled in."""
    entity, field, value = (" ".join(ctx.text(f"{name}.{part}").split()) for part in _PARTS)
    if not (entity or field or value):
        return ctx.lines(name)
    if not (entity and field and value):
        raise Refusal("An effect needs what it changes, a field, and an amount or value. Fill in all three, or none.")
    return [*ctx.lines(name), f"{'set' if ctx.text(f'{name}.how') == 'set' else 'add'} {entity} {field} {value}"]


def ruling_help(ctx: RequestContext) -> Document:
    """How each ruling is written."""
    return Document("", [with_code(forms_block(ctx.campaign.rulebook().rulings))])

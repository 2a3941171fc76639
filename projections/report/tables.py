"""Where things stand, as one audience sees them: its own figures, the standings and the GM's own fields."""

from collections.abc import Iterator, Mapping
from typing import Any

from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.display import Sheet
from turnledger.domain.engine.view import View
from turnledger.domain.engine.world import World
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.shapes import Mark, Shape
from turnledger.projections.entities import cell
from turnledger.projections.report.model import FieldChange, Standing, Standings
from turnledger.projections.report.wording import heading, value_cell
from turnledger.projections.sentences import label
from turnledger.projections.series import as_number

Net = Mapping[tuple[str, str, str | None], tuple[Any, Any]]
LEADERS = 10
"""How many others an actor's report ranks in a large campaign."""


def comparable(world: World, viewer: str) -> list[str]:
    """The standings that a viewer sees of every actor, the one that decides the lead first."""
    fields = world.index.kinds[world.rules.actor].fields
    return [name for name in world.rules.standings if viewer == GM or fields[name].seen == PUBLIC]


def standings(view: View, net: Net) -> Standings:
    fields = comparable(view, view.viewer)
    rows = []
    for actor in view.actors() if fields else ():
        values = view.values(actor.id)
        numbers = [None if values.get(name) is None else as_number(values[name]) for name in fields]
        before, after = net.get((actor.id, fields[0], None), (None, None))
        gain = 0 if before is None else as_number(after) - as_number(before)
        rows.append(Standing(0, actor.id, actor.name, numbers, gain))
    rows.sort(key=lambda row: [-(value or 0) for value in row.values])
    for place, row in enumerate(rows):
        row.rank = rows[place - 1].rank if place and rows[place - 1].values[0] == row.values[0] else place + 1
    return Standings(fields, rows)


def own_figures(view: View, actor: Actor, net: Net) -> Iterator[FieldChange]:
    """An actor's own fields. `before` is given only for what has changed. What is and was empty is left out."""
    fields, state = view.index.kinds[type(actor)].fields, view.state
    for name, value in view.values(actor.id).items():
        shape = fields[name].shape
        before = net.get((actor.id, name, None), (value,))[0]
        empty = all(each is None or each is False or each in ("", [], {}) for each in (before, value))
        if not (empty or name in Actor.__struct_fields__ or Mark.SCRATCH in shape.marks or _needs_a_table(shape)):
            was = None if before in (value, None) else value_cell(shape, before, state)
            yield FieldChange(actor.name, label(name), was, value_cell(shape, value, state))


def _needs_a_table(shape: Shape) -> bool:
    """Whether a field holds records, or keys of free text. Only the rule set's own sheets can show those."""
    return any(part.struct for part in shape.parts) or (shape.sort == "map" and shape.parts[0].sort == "text")


def custom_sheets(view: View, only: list[str] | None = None) -> Iterator[Sheet]:
    """The fields that the GM declared: a table for each kind that has any, of all its entities or `only` some."""
    for kind in view.index.kinds.values():
        fields = [field for field in kind.fields.values() if field.origin == "custom" and not field.inert]
        if not fields:
            continue
        entities = view.all(kind.cls) if only is None else filter(None, (view.find(kind.cls, each) for each in only))
        held = [view.values(entity.id) for entity in entities]
        held = [values for values in held if any(values.get(field.name) is not None for field in fields)]
        shown = [field for field in fields if any(values.get(field.name) is not None for values in held)]
        rows = [(values["name"], *(cell(f.shape, values.get(f.name), view.state) for f in shown)) for values in held]
        yield Sheet(f"{heading(kind.name)} details", ("Name", *(heading(field.name) for field in shown)), rows)

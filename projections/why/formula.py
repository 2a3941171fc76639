"""The arithmetic behind a computed field's value."""

from typing import Any

from turnledger.domain import events as ev
from turnledger.domain.audience import sees
from turnledger.domain.codec import as_stored
from turnledger.domain.engine.computed import arithmetic_checksum
from turnledger.domain.engine.view import View
from turnledger.domain.filter import seen_by
from turnledger.domain.schema.entities import Entity
from turnledger.projections.arithmetic import workings
from turnledger.projections.history import History
from turnledger.projections.search import RawEventSearch
from turnledger.projections.why.subject import TracedValue


def formula_of(history: History, view: View, subject: TracedValue) -> str | None:
    """A computed field's arithmetic in words, if the viewer may see it.

    The record of it may lie years back, so it is computed again and compared with the recorded checksum.
    """
    world, name = view.whole, subject.field.name
    entity = world.get(Entity, subject.entity)
    kind, mark = world.index.kinds[type(entity)], world.state.record[entity.id].get(f"_{name}")
    formula = next(each for each in kind.formulas if each.name == name)
    if mark is None or not sees(view.viewer, kind.audiences[formula.working](entity)):
        return None
    result = formula.compute(world, entity)
    figure = (
        as_stored(result) if arithmetic_checksum(result) == mark else _recorded(history, view, entity.id, f"_{name}")
    )
    return next(workings(figure), None)


def _recorded(history: History, view: View, entity: str, field: str) -> Any:
    """The figure as the ledger last recorded it, for a formula that the rule set has changed since."""
    for entry in history.log.backwards(history.log.end_of(view.number)):
        for event in reversed(RawEventSearch(history, [entry]).changing(entity, field)):
            if any((change.entity, change.field) == (entity, field) for change in event.changes):
                seen = seen_by(view.viewer, event)
                return seen.figures.get("value") if isinstance(seen, ev.Outcome) else None
    return None

"""What moved a computed value. The ledger records only the new value, so this replays the turn to find out."""

from collections.abc import Iterable
from typing import Any

from turnledger.domain import events as ev
from turnledger.domain.amounts import Amount
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal
from turnledger.domain.game import load_world
from turnledger.domain.schema.facts import COMPUTED
from turnledger.domain.state import CAMPAIGN, apply
from turnledger.projections.described import with_event_ids
from turnledger.projections.history import History

Influence = tuple[str, ev.Outcome]
"""An outcome with its id, unfiltered."""


def influences_in(history: History, turn: int, entity: str, field: str) -> dict[str, list[Influence]]:
    """By the id of each outcome that records a new value in a turn, the outcomes after which its formula changed."""
    world = load_world(history.rules, history.state(turn - 1))
    found: dict[str, list[Influence]] = {}
    pending: list[Influence] = []
    value = _computed(world, entity, field)
    events = (event for entry in history.entries(turn, turn) for event in history.events_of(entry))
    for event_id, event in with_event_ids(turn, events):
        apply(world.state, [event])
        if isinstance(event, ev.TurnOpened):
            value = _computed(world, entity, field)
        elif not (isinstance(event, ev.Outcome) and event.changes):
            continue
        elif event.kind != COMPUTED.kind:
            _reload(world, event.changes)
            if value != (value := _computed(world, entity, field)):
                pending.append((event_id, event))
        elif any((change.entity, change.field) == (entity, field) for change in event.changes):
            found[event_id], pending = pending, []
    return found


def _reload(world: World, changes: Iterable[ev.Change]) -> None:
    """Brings the world's typed entities up to its state."""
    index, record = world.index, world.state.record
    for entity_id in {change.entity for change in changes if change.entity != CAMPAIGN}:
        old, new = index.entities.get(entity_id), index.load(record[entity_id]) if entity_id in record else None
        if old or new:
            index.swap(old, new)
    if any(change.entity == CAMPAIGN and change.field in ("options", "tables") for change in changes):
        index.load_settings()


def _computed(world: World, entity_id: str, field: str) -> Any:
    """None where the entity is not there, or the world is between two changes that belong together."""
    if (entity := world.index.entities.get(entity_id)) is None:
        return None
    formula = next(each for each in world.index.kinds[type(entity)].formulas if each.name == field)
    try:
        result = formula.compute(World(world.index), entity)
    except Illegal:
        return None
    return result.value if isinstance(result, Amount) else result

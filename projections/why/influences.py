"""What moved a computed value. The ledger records only the new value, so this replays the turn to find out."""

from collections.abc import Sequence
from typing import Any

from turnledger.domain import events as ev
from turnledger.domain.amounts import Amount
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal
from turnledger.domain.schema.facts import AMENDED, COMPUTED
from turnledger.domain.state import CAMPAIGN, apply
from turnledger.domain.worlds import load_world
from turnledger.projections.described import with_event_ids
from turnledger.projections.history import History

Influence = tuple[str, ev.Outcome]
"""An outcome with its id, unfiltered."""
_SETTINGS = ("options", "tables", "fields")


def influences_in(history: History, turn: int, entity: str, field: str) -> dict[str, list[Influence]]:
    """By the id of each outcome that records a new value in a turn, the outcomes after which its formula changed."""
    world = load_world(history.rules, history.state(turn - 1))
    found: dict[str, list[Influence]] = {}
    pending: list[Influence] = []
    reads: set[Any] = set()
    unloaded: list[ev.Change] = []
    value = _computed(world, entity, field, reads)
    events = (event for entry in history.entries(turn, turn) for event in history.events_of(entry))
    for event_id, event in with_event_ids(turn, events):
        apply(world.state, [event])
        if isinstance(event, ev.TurnOpened):
            _reload(world, unloaded)
            value = _computed(world, entity, field, reads)
        elif isinstance(event, ev.Outcome) and event.kind == AMENDED.kind:
            world = load_world(history.rules, world.state)
            if value != (value := _computed(world, entity, field, reads)):
                pending.append((event_id, event))
        elif not (isinstance(event, ev.Outcome) and event.changes):
            continue
        elif event.kind != COMPUTED.kind:
            unloaded += event.changes
            if any(_may_matter(world, change, reads) for change in event.changes):
                _reload(world, unloaded)
                unloaded = []
                if value != (value := _computed(world, entity, field, reads)):
                    pending.append((event_id, event))
        elif any((change.entity, change.field) == (entity, field) for change in event.changes):
            found[event_id], pending = pending, []
    return found


def _may_matter(world: World, change: ev.Change, reads: set[Any]) -> bool:
    """Whether a change is to the rules' numbers, or to an entity or a kind that the formula has read."""
    if change.entity == CAMPAIGN:
        return change.field in _SETTINGS
    return change.field == ev.KIND or change.entity in reads or type(world.index.entities.get(change.entity)) in reads


def _reload(world: World, changes: Sequence[ev.Change]) -> None:
    """Brings the typed entities up to the state."""
    index, record = world.index, world.state.record
    if any(change.entity == CAMPAIGN and change.field in _SETTINGS for change in changes):
        index.load_settings()
    for entity_id in {change.entity for change in changes if change.entity != CAMPAIGN}:
        old, new = index.entities.get(entity_id), index.load(record[entity_id]) if entity_id in record else None
        if old or new:
            index.swap(old, new)


def _computed(world: World, entity_id: str, field: str, reads: set[Any]) -> Any:
    """The formula's value, or None if it has none just now. The ids and kinds that it reads are added to `reads`."""
    reads.add(entity_id)
    entity = world.index.entities.get(entity_id)
    formulas = world.index.kinds[type(entity)].formulas if entity else ()
    if (formula := next((each for each in formulas if each.name == field), None)) is None:
        return None  # An amendment may have brought the field in since.
    dependencies: set[Any] = set()
    try:
        result = formula.compute(World(world.index, dependencies), entity)
    except Illegal:  # The world is between two changes that belong together.
        result = None
    reads.update(each[0] if isinstance(each, tuple) else each for each in dependencies)
    return result.value if isinstance(result, Amount) else result

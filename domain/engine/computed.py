"""Records the computed fields that have changed, with their arithmetic."""

from collections.abc import Iterable
from typing import Any
from zlib import crc32

from turnledger.domain import events as ev
from turnledger.domain.amounts import Amount
from turnledger.domain.audience import NOBODY
from turnledger.domain.codec import encode
from turnledger.domain.engine.changes import stored_as
from turnledger.domain.engine.dependencies import Dependents
from turnledger.domain.engine.index import EntityIndex
from turnledger.domain.engine.recorder import Recorder
from turnledger.domain.engine.world import World
from turnledger.domain.schema.entities import Entity
from turnledger.domain.schema.facts import COMPUTED


def arithmetic_checksum(result: Any) -> int | None:
    """A checksum of a result's arithmetic, since the terms can change while the value stays."""
    return crc32(encode(result)) if type(result) is Amount else None


class ComputedFields:
    """Keeps the recorded values of computed fields up to date. Only formulas whose inputs changed run again."""

    def __init__(self, index: EntityIndex, recorder: Recorder) -> None:
        self._index, self._recorder = index, recorder
        self._dependents = Dependents[str]()
        self._turn_number = 0
        self._options = self._tables = None

    def record(self) -> None:
        if self._index.rules.formulas:
            self.record_only(self._stale_ids())
        self._recorder.touched.clear()

    def record_only(self, entity_ids: Iterable[str]) -> None:
        index = self._index
        for entity_id in sorted(entity_ids):
            if (entity := index.entities.get(entity_id)) and index.kinds[type(entity)].formulas:
                self._compute(entity)

    def _stale_ids(self) -> set[str]:
        index, touched = self._index, self._recorder.touched
        new_turn, self._turn_number = self._turn_number != index.state.turn, index.state.turn
        if self._options is not index.options or self._tables is not index.tables:
            self._options, self._tables = index.options, index.tables
            return set(index.entities)
        stale = set(touched)
        if new_turn:
            stale.update(self._dependents.invalidate_turn())
        for entity_id, old in touched.items():
            stale.update(self._dependents.invalidate(old), self._dependents.invalidate(index.entities.get(entity_id)))
        return stale

    def _compute(self, entity: Entity) -> None:
        index = self._index
        reads: set[Any] = set()
        world: World = World(index, reads)
        kind, fields = index.kinds[type(entity)], index.state.record[entity.id]
        for formula in kind.formulas:
            name, result = formula.name, formula.compute(world, entity)
            value, checksum = stored_as(formula.shape, result), arithmetic_checksum(result)
            old_value, old_checksum = fields.get(name), fields.get("_" + name)
            if value == old_value and checksum == old_checksum:
                continue
            seen, working = kind.audiences[formula.seen](entity), kind.audiences[formula.working](entity)
            changes = [ev.Change(entity.id, name, None, old_value, value, seen)] if value != old_value else []
            audience = seen if changes else working
            if checksum != old_checksum:
                changes.append(ev.Change(entity.id, "_" + name, None, old_checksum, checksum, NOBODY))
            about = {"id": entity.id, "name": entity.name}
            figures = {"entity": about, "field": name, "value": value if checksum is None else result}
            actor = entity.id if kind.cls is index.rules.actor else ""
            rule = f"formula.{name}"
            self._recorder.emit(ev.Outcome(changes, COMPUTED.kind, rule, "", actor, audience, figures, working))
        self._dependents.add(entity.id, reads)

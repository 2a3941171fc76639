"""Records the computed fields that have changed, with their arithmetic."""

from typing import Any
from zlib import crc32

from turnledger.domain import events as ev
from turnledger.domain.amounts import Amount
from turnledger.domain.audience import NOBODY
from turnledger.domain.codec import encode
from turnledger.domain.engine.changes import stored_as
from turnledger.domain.engine.readers import TURN, Readers
from turnledger.domain.engine.recorder import Recorder
from turnledger.domain.engine.world import Watched
from turnledger.domain.schema.entities import Entity
from turnledger.domain.schema.facts import COMPUTED


def mark_of(result: Any) -> int | None:
    """A checksum of a result's arithmetic, since the terms can change while the value stays."""
    return crc32(encode(result)) if type(result) is Amount else None


class Computer:
    """Keeps the record of computed fields up with one live world."""

    def __init__(self, turn: Recorder[Any, Any]) -> None:
        self.turn = turn
        self.world: Watched | None = None
        self.readers = Readers[str]()
        self.number = 0

    def record(self) -> None:
        turn = self.turn
        if turn.rules.formulas:
            entities, kinds = turn.cast.entities, turn.cast.kinds
            for entity_id in sorted(self._stale()):
                if (entity := entities.get(entity_id)) and kinds[type(entity)].formulas:
                    self._compute(entity)
        turn.touched.clear()

    def _stale(self) -> set[str]:
        turn, world, readers = self.turn, self.world, self.readers
        moved_on, self.number = self.number != turn.number, turn.number
        if world is None or world.options is not turn.options or world.tables is not turn.tables:
            self.world = Watched(turn, set())
            return set(turn.cast.entities)
        stale, cast = set(turn.touched), turn.cast
        if moved_on:
            stale.update(readers.pop(TURN, ()))
        for entity_id, old in turn.touched.items():
            stale.update(readers.of(cast.indexes, old, cast.entities.get(entity_id)))
        return stale

    def _compute(self, entity: Entity) -> None:
        turn, world = self.turn, self.world
        assert world is not None
        kind, fields = turn.cast.kinds[type(entity)], turn.state.record[entity.id]
        world.reads = set()
        for formula in kind.formulas:
            name, result = formula.name, formula.compute(world, entity)
            value, mark = stored_as(formula.shape, result), mark_of(result)
            before, marked = fields.get(name), fields.get("_" + name)
            if value == before and mark == marked:
                continue
            seen, working = kind.audiences[formula.seen](entity), kind.audiences[formula.working](entity)
            changes = [ev.Change(entity.id, name, None, before, value, seen)] if value != before else []
            audience = seen if changes else working
            if mark != marked:
                changes.append(ev.Change(entity.id, "_" + name, None, marked, mark, NOBODY))
            about = {"id": entity.id, "name": entity.name}
            figures = {"entity": about, "field": name, "value": value if mark is None else result}
            actor = entity.id if kind.cls is turn.rules.actor else ""
            turn.emit(ev.Outcome(changes, COMPUTED.kind, f"formula.{name}", "", actor, audience, figures, working))
        self.readers.note(entity.id, world.reads)

"""Records the computed fields that have changed, with their arithmetic."""

from typing import Any
from zlib import crc32

from turnledger.domain import events as ev
from turnledger.domain.amounts import Amount
from turnledger.domain.audience import NOBODY
from turnledger.domain.codec import encode
from turnledger.domain.engine.changes import stored_as
from turnledger.domain.engine.recorder import Recorder
from turnledger.domain.engine.world import E, World, index_keys
from turnledger.domain.schema.entities import Actor, Entity
from turnledger.domain.schema.facts import COMPUTED

_TURN = ("turn",)


class _Watched(World[Any, Any]):
    """A world that notes what a formula reads, so that it is run again only when that changes."""

    def __init__(self, world: World[Any, Any]) -> None:
        self.share(world)
        self.reads: set[Any] = set()

    @property
    def number(self) -> int:
        self.reads.add(_TURN)
        return self.state.turn

    def find(self, cls: type[E], entity_id: str | None) -> E | None:
        self.reads.add(entity_id)
        return World.find(self, cls, entity_id)

    def all(self, cls: type[E], /, **where: Any) -> list[E]:
        self.reads.add((cls, *where.items()))
        return World.all(self, cls, **where)

    def ids(self, cls: type[Entity]) -> list[str]:
        self.reads.add((cls,))
        return World.ids(self, cls)


class Computer:
    """Keeps the record of computed fields up with one live world."""

    def __init__(self, turn: Recorder[Any, Any]) -> None:
        self.turn = turn
        self.world: _Watched | None = None
        self.readers: dict[Any, set[str]] = {}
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
            self.world = _Watched(turn)
            return set(turn.cast.entities)
        keys: list[Any] = [_TURN] if moved_on else []
        for entity_id, old in turn.touched.items():
            keys.append(entity_id)
            for version in (old, turn.cast.entities.get(entity_id)):
                if version is not None:
                    cls = type(version)
                    keys.append((cls,))
                    for field in turn.cast.indexes[cls]:
                        keys += [(cls, (field, value)) for value in index_keys(getattr(version, field))]
        return set(turn.touched).union(*(readers.pop(key) for key in keys if key in readers))

    def _compute(self, entity: Entity) -> None:
        turn, world = self.turn, self.world
        assert world is not None
        kind, fields = turn.cast.kinds[type(entity)], turn.state.record[entity.id]
        world.reads = set()
        for formula in kind.formulas:
            name, result = formula.name, formula.compute(world, entity)
            value = stored_as(formula.shape, result)
            # The terms can change while the value stays, and `why` must then show the new ones.
            mark = crc32(encode(result)) if type(result) is Amount else None
            before, marked = fields.get(name), fields.get("_" + name)
            if value == before and mark == marked:
                continue
            seen, working = kind.audience(entity, formula.seen), kind.audience(entity, formula.working)
            changes = [ev.Change(entity.id, name, None, before, value, seen)] if value != before else []
            audience = seen if changes else working
            if mark != marked:
                changes.append(ev.Change(entity.id, "_" + name, None, marked, mark, NOBODY))
            about = {"id": entity.id, "name": entity.name}
            figures = {"entity": about, "field": name, "value": value if mark is None else result}
            actor = entity.id if isinstance(entity, Actor) else ""
            turn.emit(ev.Outcome(changes, COMPUTED.kind, f"formula.{name}", "", actor, audience, figures, working))
        for key in world.reads:
            self.readers.setdefault(key, set()).add(entity.id)

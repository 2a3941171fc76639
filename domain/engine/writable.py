"""The part of a `Turn` that records outcomes and changes entities."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from itertools import compress
from operator import is_not
from typing import Any

from msgspec.structs import astuple, replace

from turnledger.domain import events as ev
from turnledger.domain.amounts import Term, tidy, value_of
from turnledger.domain.audience import GM, NOBODY, RESERVED, sees
from turnledger.domain.codec import as_stored
from turnledger.domain.engine import changes as diff
from turnledger.domain.engine.index import EntityIndex
from turnledger.domain.engine.recorder import Because, Recorder
from turnledger.domain.engine.world import E, World
from turnledger.domain.ids import slug
from turnledger.domain.schema.entities import Entity, Field, Kind
from turnledger.domain.schema.facts import ANSWERED, Fact
from turnledger.domain.schema.shapes import stored
from turnledger.domain.schema.typevars import Options, Tables
from turnledger.domain.state import State, apply


class WritableWorld(World[Options, Tables]):
    """A world that can be changed, but only inside `with turn.outcome(...)`. `recorder` is for the kernel."""

    def __init__(self, index: EntityIndex, events: list[ev.Event]) -> None:
        super().__init__(index)
        self.recorder = Recorder(self, events)

    def outcome(
        self, fact: Fact, actor: Entity | str | None = None, /, *, because: Because = None, to: str = "", **figures: Any
    ) -> AbstractContextManager[None]:
        """Records a fact, with the changes made inside the `with` block.

        Figures are numbers, text, amounts, entities or lists of them. `to` overrides the fact's audience.
        """
        self.recorder.open(fact, actor, because, to, figures)
        return self.recorder

    def tell(
        self, fact: Fact, actor: Entity | str | None = None, /, *, because: Because = None, to: str = "", **figures: Any
    ) -> None:
        """Records an outcome that changes nothing."""
        with self.outcome(fact, actor, because=because, to=to, **figures):
            pass

    def ask(
        self, fact: Fact, actor: Entity | str | None, /, *subjects: str, because: Because = None, **figures: Any
    ) -> None:
        """Records an outcome that leaves something to the GM. Its sentence is the question."""
        with self.outcome(fact, actor, because=because, **figures):
            self.raise_question(fact.kind, *subjects)

    def raise_question(self, *subjects: str) -> None:
        """Makes the open outcome a question for the GM. The subjects go into its id."""
        outcome, waiting = self.recorder.current, self.state.campaign["questions"]
        base = "/".join((str(self.number), *filter(None, [outcome.actor]), *map(slug, subjects)))
        key, repeat = base, 1
        while key in waiting:
            repeat += 1
            key = f"{base}#{repeat}"
        question = {"turn": self.number, "actor": outcome.actor, "kind": outcome.kind, "audience": outcome.audience}
        shown = all(sees(outcome.actor, each) for each in (outcome.audience, *(outcome.private or {}).values()))
        question |= {"shown": shown, "figures": as_stored(outcome.figures)}
        self.recorder.set_campaign_key("questions", key, question, GM)

    def open_questions(self, fact: Fact, actor: Entity) -> dict[str, dict[str, Any]]:
        """The figures of each question of one kind about an actor that the GM has yet to answer, by its id."""
        return {
            key: question["figures"]
            for key, question in sorted(self.state.campaign["questions"].items())
            if (question["kind"], question["actor"]) == (fact.kind, actor.id)
        }

    def close_question(self, key: str) -> None:
        """Settles an open question that a ruling has answered without naming it."""
        question = self.state.campaign["questions"][key]
        with self.outcome(ANSWERED, question["actor"], to=question["audience"], question=key, text=""):
            self.recorder.set_campaign_key("questions", key, None, GM)

    def put(self, entity: E) -> E:
        """Stores a changed copy of an entity, made with `replace`. Returns the entity as it then is."""
        old = self._entities[entity.id]
        assert entity.rev == old.rev, f"this copy of {old.id} is stale; use what `put` returned, or `get` it again"
        kind = self.index.kinds[type(entity)]
        # `replace` shares the values that it leaves alone, so identity finds the few that are worth comparing.
        return self._update(kind, old, entity, compress(kind.slots, map(is_not, astuple(old), astuple(entity))))

    def put_field(self, entity: E, field: Field, value: Any) -> E:
        """Like `put`, for one field of an entity as it now is."""
        return self._update(self.index.kinds[type(entity)], entity, replace(entity, **{field.name: value}), (field,))

    def _update(self, kind: Kind, old: E, new: E, fields: Iterable[Field]) -> E:
        index = self.index
        new, may_be_read = diff.update(kind, old, new, fields, self.recorder.current.changes)
        if may_be_read:
            self.recorder.touched.setdefault(old.id, old)
        indexed_values = index.indexed_values[kind.cls]
        if indexed_values(old) != indexed_values(new):
            index.swap(old, new)
        else:
            self._entities[old.id] = new
            index.recalled.forget(new)
        return new

    def create(self, entity: E) -> E:
        assert not self.taken(entity.id), f"the id {entity.id} is taken"
        entity = diff.create(self.index.kinds[type(entity)], entity, self.recorder.current.changes)
        self.recorder.touched.setdefault(entity.id, None)
        self.index.swap(None, entity)
        return entity

    def remove(self, entity: Entity) -> None:
        entity, changes = self._entities[entity.id], self.recorder.current.changes
        fields = stored(self.state.record.get(entity.id, {}))
        # The record lags by the open outcome, which may have changed or even created this entity.
        if pending := [change for change in changes if change.entity == entity.id]:
            now = State()
            now.record[entity.id] = fields
            apply(now, [ev.Changed(pending)])
            fields = stored(now.record[entity.id])
        changes += diff.removal(self.index.kinds[type(entity)], entity, fields)
        if not entity.recurs:
            self.recorder.set_campaign_key("retired", entity.id, entity.name, NOBODY)
        self.recorder.touched.setdefault(entity.id, entity)
        self.index.swap(entity, None)

    def taken(self, entity_id: str) -> bool:
        """Whether an id is in use, or was retired and may never be used again."""
        return entity_id in self._entities or entity_id in self.state.campaign["retired"]

    def unused(self, wanted: str) -> tuple[str, int]:
        """The first of `wanted`, `wanted-2` and so on that is free for a new entity, and its number."""
        entity_id, number = wanted, 1
        while self.taken(entity_id) or entity_id in RESERVED:
            number += 1
            entity_id = f"{wanted}-{number}"
        return entity_id, number

    def as_it_was(self, entity: E) -> E:
        """For `tidy`: an entity before the ruling, if that changed a field of it which is not `INERT`."""
        return self.recorder.touched.get(entity.id) or entity  # type: ignore[return-value]

    def earn(self, actor: E, sum_: Term) -> E:
        """Adds to an actor's treasury, and returns the actor as it then is."""
        assert self.rules.treasury
        fresh: E = self._entities[actor.id]
        name, kind = self.rules.treasury.field, self.index.kinds[type(fresh)]
        held, value = getattr(fresh, name), value_of(sum_)
        value = value if type(held) is int else tidy(value)
        return self.put_field(fresh, kind.fields[name], held + value)

    def charge(self, actor: E, sum_: Term) -> E:
        """Takes from a treasury, below zero if need be."""
        return self.earn(actor, -value_of(sum_))

    def pay(self, actor: E, cost: Term) -> E:
        """Takes from a treasury, or raises `NotNow` if the money is not in hand."""
        self.afford(actor, cost)
        return self.charge(actor, cost)

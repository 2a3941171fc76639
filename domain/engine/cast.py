"""The typed entities of a state, with their indexes."""

from bisect import bisect_left, insort
from collections.abc import Hashable
from operator import attrgetter
from typing import Any

from turnledger.domain.audience import PUBLIC
from turnledger.domain.engine.readers import Readers, index_keys
from turnledger.domain.errors import Refusal
from turnledger.domain.ids import slug
from turnledger.domain.orders.common import order_forms
from turnledger.domain.schema.entities import Entity, Kind, kind_name
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.shapes import Choice, typed
from turnledger.domain.state import CAMPAIGN, State


class Cast:
    """The typed entities and their indexes, which a world and all the views of it share."""

    def __init__(self, rules: RuleSet, state: State) -> None:
        custom = state.campaign["fields"]
        self.kinds = {cls: Kind(cls, rules.formulas, custom.get(kind_name(cls), {})) for cls in rules.entities}
        self.by_name = {kind.name: kind for kind in self.kinds.values()}
        self.unmasked = {cls for cls, kind in self.kinds.items() if not (kind.may_hide or kind.blanks[PUBLIC])}
        self.forms = order_forms(rules)
        self.entities: dict[str, Any] = {}
        self._by_id = self.entities.__getitem__
        self.members: dict[type[Entity], list[str]] = {cls: [] for cls in self.kinds}
        self.indexes: dict[type[Entity], dict[str, dict[Any, list[str]]]] = {cls: {} for cls in self.kinds}
        self.filed_under = dict.fromkeys(self.kinds, attrgetter("name"))
        """For each kind, what gives all that an entity is indexed by."""
        self.aliases: dict[type[Entity], dict[str, set[str]]] = {}
        self.vocabularies: dict[Choice, dict[str, str]] = {}
        self.orders: dict[str, Order] = {}
        self.recalled: dict[Hashable, tuple[Any, set[Any]]] = {}
        """What `World.recall` has kept, each with what it read."""
        self.readers = Readers[Hashable]()
        self.recalled_kinds: set[type[Entity]] = set()
        for entity_id in sorted(state.record.keys() - {CAMPAIGN}):
            entity = self.entities[entity_id] = self.load(state.record[entity_id])
            self.members[type(entity)].append(entity_id)

    def load(self, fields: dict[str, Any]) -> Entity:
        kind = self.by_name.get(fields["kind"])
        if kind is None or not fields.keys() <= kind.stored_names:
            stray = ", ".join(sorted(fields.keys() - kind.stored_names)) if kind else fields["kind"]
            raise Refusal(f"The ledger's {fields['id']} holds what the installed rule set does not know: {stray}.")
        return typed(kind.cls, fields)

    def index(self, cls: type[Entity], field: str) -> dict[Any, list[str]]:
        index = self.indexes[cls].get(field)
        if index is None:
            index = self.indexes[cls][field] = {}
            self.filed_under[cls] = attrgetter("name", *self.indexes[cls])
            for entity_id in self.members[cls]:
                for key in index_keys(getattr(self.entities[entity_id], field)):
                    index.setdefault(key, []).append(entity_id)
        return index

    def select(self, cls: type[Entity], where: dict[str, Any]) -> list[Any]:
        if not where:
            return list(map(self._by_id, self.members[cls]))
        (field,) = where
        ids = (self.indexes[cls].get(field) or self.index(cls, field)).get(where[field])
        return list(map(self._by_id, ids)) if ids else []

    def swap(self, old: Entity | None, new: Entity | None) -> None:
        """Adds, replaces or removes an entity."""
        entity = new or old
        assert entity is not None
        cls = type(entity)
        if new is None:
            del self.entities[entity.id]
            _discard(self.members[cls], entity.id)
        else:
            self.entities[entity.id] = new
            if old is None:
                insort(self.members[cls], entity.id)
        for field, index in self.indexes[cls].items():
            before, after = getattr(old, field, ()), getattr(new, field, ())
            if before != after:
                for key in index_keys(before):
                    _discard(index[key], entity.id)
                for key in index_keys(after):
                    insort(index.setdefault(key, []), entity.id)
        if (aliases := self.aliases.get(cls)) is not None and not (old and new and old.name == new.name):
            if old:
                aliases[slug(old.name)].discard(old.id)
            if new:
                aliases.setdefault(slug(new.name), set()).add(new.id)

    def forget(self, *versions: Entity | None) -> None:
        """Drops what was recalled from these versions of an entity."""
        for key in self.readers.of(self.indexes, *versions):
            self.recalled.pop(key, None)

    def named(self, cls: type[Entity], key: str) -> str | None:
        """The id of the entity whose present name comes to `key`. A name that two share names neither."""
        if cls not in self.aliases:
            aliases = self.aliases[cls] = {}
            for entity_id in self.members[cls]:
                aliases.setdefault(slug(self.entities[entity_id].name), set()).add(entity_id)
        ids = self.aliases[cls].get(key, ())
        return next(iter(ids)) if len(ids) == 1 else None


def _discard(ids: list[str], entity_id: str) -> None:
    del ids[bisect_left(ids, entity_id)]

"""The state of a campaign as typed entities and orders, with indexes for finding them."""

from bisect import bisect_left, insort
from collections.abc import Collection, Mapping
from functools import lru_cache
from operator import attrgetter
from typing import Any

import msgspec

from turnledger.domain.audience import PUBLIC
from turnledger.domain.engine.dependencies import RecallCache, index_keys
from turnledger.domain.errors import Illegal, Refusal
from turnledger.domain.events import OrderGiven
from turnledger.domain.ids import slug
from turnledger.domain.schema.conditional import CONDITIONAL, Conditional
from turnledger.domain.schema.entities import Entity, Kind, kind_name
from turnledger.domain.schema.forms import Form, Order
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.shapes import Choice, Ref, choices_of, typed
from turnledger.domain.schema.values import unknown, vocabulary
from turnledger.domain.state import CAMPAIGN, State


class EntityIndex:
    """The typed form of a `State`. A world and all the views of it share one, and it hides nothing."""

    def __init__(self, rules: RuleSet, state: State, forms: Mapping[str, type[Order]]) -> None:
        self.rules, self.state = rules, state
        self.forms = forms
        """Every order that may be given, by its stored name."""
        self._load_kinds()
        self.entities: dict[str, Any] = {}
        self.members: dict[type[Entity], list[str]] = {cls: [] for cls in self.kinds}
        self.by_field: dict[type[Entity], dict[str, dict[Any, list[str]]]] = {cls: {} for cls in self.kinds}
        """Ids by kind, field and value. A field is indexed when it is first searched."""
        self.indexed_values = dict.fromkeys(self.kinds, attrgetter("name"))
        """For each kind, a function that gives the values by which an entity is indexed."""
        self.orders: dict[str, Order] = {}
        self._alternatives: dict[str, tuple[Conditional, list[Order]]] = {}
        self.recalled = RecallCache()
        self._by_slug: dict[type[Entity], dict[str, set[str]]] = {}
        self._vocabularies: dict[Choice, dict[str, str]] = {}
        for entity_id in sorted(state.record.keys() - {CAMPAIGN}):
            entity = self.entities[entity_id] = self.load(state.record[entity_id])
            self.members[type(entity)].append(entity_id)
        self.load_settings()

    def _load_kinds(self) -> None:
        rules, custom = self.rules, dict(self.state.campaign["fields"])
        self._custom_fields = custom
        self.kinds = {cls: Kind(cls, rules.formulas, custom.get(kind_name(cls), {})) for cls in rules.all_entities}
        self.by_name = {kind.name: kind for kind in self.kinds.values()}
        self.unmasked = {cls for cls, kind in self.kinds.items() if not (kind.may_hide or kind.blanks[PUBLIC])}
        """The kinds that every viewer sees whole."""

    def load_settings(self) -> None:
        """Reads the options, the tables and the GM's own fields from the state."""
        rules, campaign = self.rules, self.state.campaign
        if campaign["fields"] != self._custom_fields:
            self._load_kinds()
        self.options: Any = _typed_setting(
            "options", rules.options, {**rules.options.if_unrecorded, **campaign["options"]}
        )
        self.tables: Any = _typed_setting("tables", rules.tables, campaign["tables"])
        self._vocabularies.clear()
        self.recalled.results.clear()

    def load(self, fields: dict[str, Any]) -> Entity:
        """The typed entity for a row of the state's record."""
        kind = self.by_name.get(fields["kind"])
        if kind is None or not fields.keys() <= kind.stored_names:
            stray = ", ".join(sorted(fields.keys() - kind.stored_names)) if kind else fields["kind"]
            raise Refusal(f"The ledger's {fields['id']} holds what the installed rule set does not know: {stray}.")
        return typed(kind.cls, fields)

    def load_order(self, given: OrderGiven) -> Order:
        """The typed order for a recorded one. Raises `Illegal` if an amendment has since done away with its form."""
        filed = {"id": given.id, "giver": given.actor, "typed": given.text, "when": given.phase}
        return self._typed_order(given.form, given.args, filed)

    def order(self, given: OrderGiven) -> Order:
        """Like `load_order`, but the same recorded order gives the same object for the rest of its turn."""
        if given.id not in self.orders:
            self.orders[given.id] = self.load_order(given)
        return self.orders[given.id]

    def _typed_order(self, name: str, args: dict[str, Any], filed: dict[str, str]) -> Order:
        form = self.forms.get(name, Conditional if name == CONDITIONAL else None)
        if form:
            try:
                return msgspec.convert(args | filed, form, str_keys=True)
            except msgspec.ValidationError:
                pass
        if self.rules.file:
            raise Illegal("The rules no longer have this order, or it is now written otherwise.")
        raise Refusal(f'The installed rule set does not know the stored form of the order "{filed["typed"]}".')

    def alternatives(self, line: Conditional) -> list[Order]:
        """The typed orders of an `if` or `else` line. The same line always gives the same objects."""
        known, orders = self._alternatives.get(line.id, (None, []))
        if known is not line:
            orders = []
            for each, phase in zip(line.alternatives, line.phases or [""] * len(line.alternatives), strict=True):
                filed = {"id": line.id, "giver": line.giver, "typed": each.text, "when": phase}
                orders.append(self._typed_order(each.form, each.args, filed))
            self._alternatives[line.id] = line, orders
        return orders

    def filed_orders(self, actor_id: str) -> list[Order]:
        """An actor's orders for this turn as they were filed, with `if` and `else` lines whole."""
        return [self.order(each) for each in self.state.orders.get(actor_id, ()) if each.id not in self.state.lapsed]

    def current_alternative(self, line: Order) -> list[Order]:
        """The first of a line's alternatives that the turn has not passed over, in a list that is empty if none is."""
        if not isinstance(line, Conditional):
            return [line]
        position = self.state.choices.get(line.id, (0, False))[0]
        return self.alternatives(line)[position : position + 1]

    def forget_orders(self) -> None:
        self.orders.clear()
        self._alternatives.clear()

    def index_field(self, cls: type[Entity], field: str) -> dict[Any, list[str]]:
        """The ids of a kind by the values of one field. It is kept up to date from the first call on."""
        index = self.by_field[cls].get(field)
        if index is None:
            index = self.by_field[cls][field] = {}
            self.indexed_values[cls] = attrgetter("name", *self.by_field[cls])
            for entity_id in self.members[cls]:
                for key in index_keys(getattr(self.entities[entity_id], field)):
                    index.setdefault(key, []).append(entity_id)
        return index

    def swap(self, old: Entity | None, new: Entity | None) -> None:
        """Adds, replaces or removes an entity here alone, without recording the change."""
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
        for field, index in self.by_field[cls].items():
            before, after = getattr(old, field, ()), getattr(new, field, ())
            if before != after:
                for key in index_keys(before):
                    _discard(index[key], entity.id)
                for key in index_keys(after):
                    insort(index.setdefault(key, []), entity.id)
        if (by_slug := self._by_slug.get(cls)) is not None and not (old and new and old.name == new.name):
            if old:
                by_slug[slug(old.name)].discard(old.id)
            if new:
                by_slug.setdefault(slug(new.name), set()).add(new.id)
        self.recalled.forget(old, new)

    def named(self, cls: type[Entity], key: str) -> Collection[str]:
        """The ids of the entities whose present name has the slug `key`."""
        if cls not in self._by_slug:
            by_slug = self._by_slug[cls] = {}
            for entity_id in self.members[cls]:
                by_slug.setdefault(slug(self.entities[entity_id].name), set()).add(entity_id)
        return self._by_slug[cls].get(key, ())

    def kinds_named(self, names: tuple[str, ...]) -> list[Kind]:
        """The kinds that a `Ref` names. With no names, that is all of them."""
        found = [self.kinds[self.rules.actor] if name == Ref.ACTOR else self.by_name[name] for name in names]
        return found or list(self.kinds.values())

    def label(self, *kinds: str) -> str:
        """What to call an entity of these kinds in a message."""
        return " or ".join(kind.name for kind in self.kinds_named(kinds)) if kinds else "name"

    def words(self, choice: Choice) -> Mapping[str, str]:
        if choice not in self._vocabularies:
            self._vocabularies[choice] = vocabulary(choice, self.tables)
        return self._vocabularies[choice]

    def check_words(self, form: type[Form], args: Mapping[str, Any]) -> None:
        """Raises `Illegal` if a recorded order or ruling uses a word that the tables no longer have."""
        for name, choice in choices_of(form).items():
            if given := args.get(name):
                for word in (given,) if isinstance(given, str) else given:
                    if slug(word) not in self.words(choice):
                        raise unknown(name, word, self.words(choice).values())


def _typed_setting(name: str, struct: type[msgspec.Struct], values: dict[str, Any]) -> msgspec.Struct:
    if stray := values.keys() - set(struct.__struct_fields__):
        raise Refusal(f"The ledger holds {name} that the installed rule set does not know: {min(stray)}.")
    return _decoded_setting(struct, msgspec.json.encode(values))


@lru_cache(maxsize=16)
def _decoded_setting(struct: type[msgspec.Struct], values: bytes) -> msgspec.Struct:
    """The options or the tables as typed objects.

    Worlds with equal settings share one object, and so share whatever a rule set has cached for it.
    """
    return typed(struct, msgspec.json.decode(values))


def _discard(ids: list[str], entity_id: str) -> None:
    del ids[bisect_left(ids, entity_id)]

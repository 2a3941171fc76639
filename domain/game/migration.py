"""Works out what a campaign's record must hold under new rules, and what would be lost."""

from decimal import Decimal
from typing import Any

import msgspec

from turnledger.domain import events as ev
from turnledger.domain.audience import GM, NOBODY, PUBLIC
from turnledger.domain.codec import as_stored
from turnledger.domain.engine.changes import stored_as
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal, Problem, Refusal
from turnledger.domain.rulefile.actions import WORK
from turnledger.domain.schema.entities import Entity, Field, Kind, kind_name
from turnledger.domain.schema.forms import form_name
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.shapes import Shape, stored, typed
from turnledger.domain.schema.values import read_value, vocabulary
from turnledger.domain.state import CAMPAIGN

_LISTED = 20


class RecordMigration:
    """The changes that take a world's record to new rules. `problems` say what would be lost."""

    def __init__(self, world: World[Any, Any], new: RuleSet) -> None:
        assert new.file
        self.world, self.old, self.new, self.problems = world, world.rules, new, list[str]()
        was = self.old.file.extends if self.old.file else self.old.name
        if new.file.extends != was:
            needed = f'has extends = "{was}"' if was else "extends no Python rule set"
            raise Refusal(f"An amendment of this campaign {needed}.")
        if kind_name(new.actor) != kind_name(self.old.actor):
            raise Refusal(f"The players of this campaign are each a {kind_name(self.old.actor)}, and must stay so.")
        self.changes: list[ev.Change] = []
        self.tables = typed(new.tables, self._settle_tables())
        fields = self._settle_fields()
        self.kinds = {kind_name(c): Kind(c, new.formulas, fields.get(kind_name(c), {})) for c in new.all_entities}
        self.unfilled: dict[str, set[str]] = {}
        """By entity: the fields that it had already. The others may start by a formula."""
        for _, entity in sorted(world.index.entities.items()):
            self._migrate(entity)
        self._check_work()

    def words(self, choice: Any) -> dict[str, str]:
        return vocabulary(choice, self.tables)

    def identify(self, name: str, *kinds: str) -> str:
        return self.world.identify(
            name, *(kind for kind in kinds if kind in self.world.index.by_name or kind[0] == "@")
        )

    def refuse_if_lossy(self) -> None:
        if self.problems:
            shown = [*dict.fromkeys(self.problems)][:_LISTED]
            hint = "Nothing was recorded. Keep these in the file, or first change them by rulings."
            raise Refusal(map(Problem, shown), hint)

    def _set(self, field: str, key: str, value: Any, audience: str) -> None:
        if (before := _as_recorded(self.world.state.campaign[field].get(key))) != value:
            self.changes.append(ev.Change(CAMPAIGN, field, key, before, value, audience))

    def _settle_tables(self) -> dict[str, Any]:
        """Migrates the tables. A house rule stays, unless the amendment changes that very number."""
        held = _as_recorded(self.world.state.campaign["tables"])
        before, after = (_as_recorded(rules.tables()) for rules in (self.old, self.new))
        tables = _merged(before, held, after)
        for key in sorted({*held, *tables}):
            self._set("tables", key, tables.get(key), PUBLIC)
        return dict(tables)

    def _settle_fields(self) -> dict[str, Any]:
        """Migrates the GM's own fields. One that the rule file now declares becomes the file's."""
        assert self.new.file
        held, fields = self.world.state.campaign["fields"], {}
        earlier = self.old.file.added_fields if self.old.file else {}
        for cls in self.new.all_entities:
            name, declared = kind_name(cls), Kind(cls, self.new.formulas, {}).fields
            own = {k: v for k, v in held.get(name, {}).items() if k not in earlier.get(name, ()) and k not in declared}
            fields[name] = own | self.new.file.added_fields.get(name, {})
        for name in sorted({*held, *fields}):
            self._set("fields", name, fields.get(name) or None, GM)
        return fields

    def _migrate(self, entity: Entity) -> None:
        old, record = self.world.index.kinds[type(entity)], self.world.state.record[entity.id]
        new = self.kinds.get(old.name)
        if new is None:
            self.problems.append(f"There would be no kind {old.name}, and {entity.name} is one.")
            return
        values = {name: value for name, value in stored(record).items() if name in ("id", "kind")}
        for name, field in old.fields.items():
            values |= self._carried(entity, old, field, new.fields.get(name), _as_recorded(record.get(name)))
        if missing := [name for name in new.required if name not in values]:
            self.problems.append(f"{entity.name} has no {missing[0]}, which would be required. Give it a start.")
            return
        made = typed(new.cls, values)
        self.unfilled[entity.id] = set(old.fields)
        for name, field in new.fields.items():
            if field.origin == "kept":
                values[name] = _as_recorded(stored_as(field.shape, getattr(made, name)))
            elif field.origin == "custom" and name not in old.fields:
                values[name] = field.start
        for name in sorted({*record, *values}):
            if (before := _as_recorded(record.get(name))) != values.get(name):
                kind, holder = (new, made) if name in new.fields else (old, entity)
                audience = kind.audience(holder, kind.fields[name].seen) if name in kind.fields else NOBODY
                self.changes.append(ev.Change(entity.id, name, None, before, values.get(name), audience))

    def _carried(self, entity: Entity, kind: Kind, old: Field, new: Field | None, held: Any) -> dict[str, Any]:
        """What the record keeps of one field under the new rules."""
        name, record = old.name, self.world.state.record[entity.id]
        if held is None:
            return {}
        if old.origin == "computed" and new and new.origin == "computed":
            same = (old.shape.sort, old.seen) == (new.shape.sort, new.seen)
            return {key: record[key] for key in (name, f"_{name}") if key in record} if same else {}
        if new is None or new.origin == "computed":
            if old.origin != "computed" and held != _start_of(kind, old):
                self.problems.append(f"The {name} of {entity.name} would be lost.")
            return {}
        try:
            if _sorts(old.shape) != _sorts(new.shape) and held == _start_of(kind, old):
                return {}
            if _sorts(old.shape) != _sorts(new.shape) and not {old.shape.sort, new.shape.sort} <= {"text", "word"}:
                raise Illegal("It would be of another type.")
            if old.shape == new.shape:
                return {name: held}
            return {name: read_value(new.shape, Decimal(held) if old.shape.sort == "decimal" else held, name, self)}
        except Illegal as error:
            self.problems.append(f"The {name} of {entity.name} would not fit. {error}")
            return {}

    def _check_work(self) -> None:
        forms = {form_name(form): form for form in self.new.orders}
        for work in self.world.state.campaign.get(WORK, {}).values():
            try:
                order = msgspec.convert(work["args"], forms[work["action"]])
                if order.args() != work["args"] or not getattr(order, "lasts", False):
                    raise KeyError
            except (KeyError, msgspec.ValidationError):
                name = self.world.state.name_of(work["actor"])
                self.problems.append(f'"{work["order"]}" is under way for {name}, and could not be finished.')


def _as_recorded(value: Any) -> Any:
    """A value as it is once read from a ledger. In play the record may hold tuples, and maps in any order."""
    return as_stored(stored(value))


def _sorts(shape: Shape) -> list[str]:
    return ["number" if each.sort in ("whole", "decimal") else each.sort for each in (shape, *shape.parts)]


def _start_of(kind: Kind, field: Field) -> Any:
    if field.origin == "custom":
        return field.start
    declared = next(each for each in msgspec.structs.fields(kind.cls) if each.name == field.name)
    if declared.default_factory is not msgspec.NODEFAULT:
        return _as_recorded(declared.default_factory())
    return declared.default if declared.required else _as_recorded(stored_as(field.shape, declared.default))


def _merged(before: Any, held: Any, after: Any) -> Any:
    """`after`, with the values that the campaign holds wherever the rules' own have not changed."""
    if before == after and held is not None:
        return held
    if all(isinstance(each, dict) for each in (before, held, after)):
        return {key: _merged(before.get(key), held.get(key), value) for key, value in after.items()}
    return after

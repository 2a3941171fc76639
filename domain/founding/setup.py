"""Checks a setup, and founds a campaign on it."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

from msgspec.structs import astuple

from turnledger.domain import hints, limits
from turnledger.domain.codec import as_stored
from turnledger.domain.engine.creation import checked_name, given_identity, read_entity
from turnledger.domain.errors import Illegal, Problem, Refusal
from turnledger.domain.events import Founded, RuleSource
from turnledger.domain.founding.inline import with_inline
from turnledger.domain.founding.rawsetup import RawSetup, Row
from turnledger.domain.game import Game
from turnledger.domain.ids import field_name, slug
from turnledger.domain.registry import compiled_rules, rule_set, rule_set_names
from turnledger.domain.schema import custom_fields
from turnledger.domain.schema.entities import Kind, kind_name
from turnledger.domain.schema.numbers import strip_money_format
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.shapes import Choice, Range, Ref, Shape, shapes_of, stored, typed
from turnledger.domain.schema.values import quoted, read_value, unknown, vocabulary

_KEYS = ("name", "rules", "turn", "options", "tables", "fields", "retired")


def rules_named(rules: str | RuleSet | RuleSource) -> RuleSet:
    """The rule set that a setup names. A rule file is given as its source, since the domain reads no files."""
    if isinstance(rules, RuleSource):
        return compiled_rules(rules)
    return rules if isinstance(rules, RuleSet) else rule_set(str(rules))


def columns_of(given: str | RuleSet | RuleSource) -> dict[str, list[str]]:
    """The fields that a setup may give for each kind of entity."""
    rules = rules_named(given)
    added = rules.file.added_fields if rules.file else {}
    kinds = (Kind(cls, rules.formulas, added.get(kind_name(cls), {})) for cls in rules.all_entities)
    return {kind.name: ["id", *kind.fields] for kind in kinds}


def from_mapping(setup: Mapping[str, Any], source: str = "setup") -> RawSetup:
    """A setup that was built in Python, in the shape that TOML would give it."""
    kinds = columns_of(setup["rules"]) if "rules" in setup else {}
    top: dict[str, Any] = _with_text_keys(setup)
    rows = {}
    for kind in kinds:
        given = top.pop(kind, [])
        if not isinstance(given, list) or not all(isinstance(row, dict) for row in given):
            raise Refusal(Problem(f'{kind} is a list of mappings, as in [{{"name": ...}}].', source))
        rows[kind] = [Row(row, f"{source}: {kind} {number}", {}) for number, row in enumerate(given, start=1)]
    return RawSetup(source, top, rows, {})


def _with_text_keys(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _with_text_keys(item) for key, item in value.items()}
    return list(map(_with_text_keys, value)) if isinstance(value, list | tuple) else value


def found(raw: RawSetup, seed: str | None = None) -> tuple[Game, list[Problem]]:
    """Founds a game on a setup, up to the opening of its first turn.

    Also returns each computed value in the setup that differs from what the rules give.
    """
    reader = _SetupReader(raw)
    game = Game(reader.rules)
    if problems := game.found(reader.founded(seed)):
        raise reader.refusal([Problem(str(error), reader.where(entity_id)) for entity_id, error in problems])
    return game, [*raw.notes, *reader.differences(game)]


class _SetupReader:
    """Checks a setup against its rule set, and collects every problem in it."""

    def __init__(self, raw: RawSetup) -> None:
        self.raw = raw
        if not isinstance(raw.top.get("rules"), str | RuleSet | RuleSource):
            hint = f'Add a line such as rules = "NAME", with one of: {", ".join(rule_set_names())}.'
            raise Refusal(Problem("The setup does not say which rules it uses.", raw.source), hint)
        self.rules: RuleSet = rules_named(raw.top["rules"])
        self.problems: list[Problem] = []
        self.tables: Any = self.rules.tables()
        self.kinds: dict[str, Kind] = {}
        self.known: dict[str, tuple[str, str, Row]] = {}
        self.aliases: dict[tuple[str, str], str] = {}
        self.computed: list[tuple[str, str, Any]] = []
        self.unknown_columns: set[tuple[str, str]] = set()
        self._words: dict[Choice, dict[str, str]] = {}

    def refusal(self, problems: list[Problem]) -> Refusal:
        return Refusal(problems, "Nothing was created.", hints.STARTER_SETUP.format(rules=self.rules.name))

    @property
    def suggesting(self) -> bool:
        return len(self.problems) < limits.SUGGESTIONS

    def where(self, entity_id: str) -> str:
        return self.known[entity_id][2].where if entity_id in self.known else self.raw.source

    def words(self, choice: Choice) -> Mapping[str, str]:
        if choice not in self._words:
            self._words[choice] = vocabulary(choice, self.tables)
        return self._words[choice]

    def identify(self, name: str, *kinds: str) -> str:
        wanted = [kind_name(self.rules.actor) if kind == Ref.ACTOR else kind for kind in kinds] or list(self.kinds)
        for kind in wanted:
            key = self.kinds[kind].cls.tidy_id(slug(name)) if self.kinds else ""
            if key in self.known and self.known[key][0] == kind:
                return key
            if (kind, key) in self.aliases:
                return self.aliases[kind, key]
        # A sheet whose every row is wrong must not cost a search of all names for each.
        names = [name for kind, name, _ in self.known.values() if kind in wanted] if self.suggesting else []
        raise unknown(" or ".join(wanted), name, names)

    def founded(self, seed: str | None) -> Founded:
        raw, rules = self.raw, self.rules
        for key in raw.top:
            if key not in _KEYS:
                known = [*_KEYS, *map(kind_name, rules.all_entities)]
                self.problems.append(Problem(str(unknown("key of a setup", key, known)), raw.where(key)))
        name = self.top("name", Shape("text"), "")
        if not name or len(name) > limits.NAME_LENGTH:
            message = f"The campaign needs a name, of at most {limits.NAME_LENGTH} characters."
            self.problems.append(Problem(message, raw.where("name")))
        first = self.top("turn", Shape("whole", range=Range(1, limits.FIRST_TURN)), 1)
        tables = self.settings("tables", rules.tables)
        self.tables, self._words = typed(rules.tables, tables), {}
        options = self.settings("options", rules.options)
        fields = self.custom_fields()
        self.kinds = {
            kind_name(cls): Kind(cls, rules.formulas, fields.get(kind_name(cls), {})) for cls in rules.all_entities
        }
        entities, retired = self.entities(), self.retired()
        if self.problems:
            raise self.refusal(self.problems)
        name, source = " ".join(name.split()), rules.file.source if rules.file else None
        return Founded("0/gm/setup", name, rules.name, first, seed, options, tables, fields, entities, source, retired)

    def retired(self) -> dict[str, str]:
        """By id, the names of the entities that have left the game, which no new one may take."""
        given, retired = self.raw.top.get("retired", []), {}
        try:
            if not isinstance(given, list):
                raise Illegal('retired is a list of names, as in retired = ["Old Aurel"].')
            for name in map(checked_name, given):
                if slug(name) in self.known:
                    raise Illegal(f"{quoted(name)} is retired, and is also in the game at {self.where(slug(name))}.")
                retired[slug(name)] = name
        except Illegal as error:
            self.problems.append(Problem(str(error), self.raw.where("retired")))
        return retired

    def top(self, key: str, shape: Shape, default: Any) -> Any:
        try:
            return read_value(shape, self.raw.top.get(key, default), key, self)
        except Illegal as error:
            self.problems.append(Problem(str(error), self.raw.where(key)))
            return default

    def section(self, path: str, given: Any) -> dict[str, Any]:
        if isinstance(given, dict):
            return given
        self.problems.append(Problem(f"{path} is a table, as in [{path}].", self.raw.where(path)))
        return {}

    def settings(self, key: str, struct: Any) -> dict[str, Any]:
        """The defaults, with the setup's values laid over them one by one so that every mistake is found."""
        values = dict(zip(shapes_of(struct), as_stored(stored(astuple(struct()))), strict=True))
        for name, given in self.section(key, self.raw.top.get(key, {})).items():
            try:
                values = read_value(Shape("struct", struct=struct), {name: given}, key, self, values)
            except Illegal as error:
                self.problems.append(Problem(str(error), self.raw.where(f"{key}.{name}")))
        return values

    def custom_fields(self) -> dict[str, Any]:
        columns, fields = columns_of(self.rules), deepcopy(self.rules.file.added_fields if self.rules.file else {})
        for kind, declared in self.section("fields", self.raw.top.get("fields", {})).items():
            if len(specs := self.section(f"fields.{kind}", declared)) > limits.CUSTOM_FIELDS:
                raise self.refusal([Problem(custom_fields.TOO_MANY, self.raw.where(f"fields.{kind}"))])
            for label, spec in specs.items():
                try:
                    if field_name(kind) not in columns:
                        raise unknown("kind", kind, columns)
                    name = field_name(checked_name(label))
                    custom_fields.check_free(name, kind, columns[field_name(kind)])
                    fields.setdefault(field_name(kind), {})[name] = self.custom_field(spec)
                except Illegal as error:
                    self.problems.append(Problem(str(error), self.raw.where(f"fields.{kind}.{label}")))
        return fields

    def custom_field(self, spec: Any) -> dict[str, str]:
        choices = {"type": custom_fields.TYPE_CHOICE, "audience": custom_fields.AUDIENCE_CHOICE}
        declared = {"type": "text", "audience": "owner"}
        for key, word in (spec if isinstance(spec, dict) else {"type": spec}).items():
            if field_name(key) not in choices:
                raise unknown("key of a field", key, choices)
            declared[field_name(key)] = read_value(Shape("word", choice=choices[field_name(key)]), word, key, self)
        return declared

    def entities(self) -> list[dict[str, Any]]:
        rows = [(kind, row) for name, kind in self.kinds.items() for row in self.raw.rows.get(name, [])]
        rows = with_inline(rows, self.kinds)
        if len(rows) > limits.ENTITIES:
            raise Refusal(Problem(f"A setup has at most {limits.ENTITIES:,} entities.", self.raw.source))
        if not self.raw.rows.get(actor := kind_name(self.rules.actor)):
            self.problems.append(Problem(f"The setup needs at least one {actor}.", self.raw.source))
        self.restore_ids(rows)
        for kind, row in rows:
            try:
                if identity := given_identity(kind, row.values):
                    self.claim(kind, *identity, row)
            except Illegal:
                continue  # `read_entity` reports it, in its place among the row's other problems.
        return [values for kind, row in rows if (values := self.entity(kind, row))]

    def restore_ids(self, rows: list[tuple[Kind, Row]]) -> None:
        """Lets each kind mend its ids as a whole. Other rows may still name one as it was given."""
        for kind in self.kinds.values():
            own = [row for each, row in rows if each is kind and "id" in row.values]
            given = [str(row.values["id"]).strip() for row in own]
            for row, old, new in zip(own, given, kind.cls.restore_ids(given), strict=True):
                if new != old:
                    row.values["id"] = self.aliases[kind.name, kind.cls.tidy_id(old)] = new

    def claim(self, kind: Kind, entity_id: str, name: str, row: Row) -> None:
        """Notes that a row has an id, or the problem that another row has it too."""
        if entity_id not in self.known:
            self.known[entity_id] = (kind.name, name, row)
            self.aliases.setdefault((kind.name, slug(name)), entity_id)
        elif (earlier := self.known[entity_id])[2] is not row:
            message = f"{quoted(name)} has the same id, {entity_id}, as the {earlier[0]} at {earlier[2].where}."
            self.problems.append(Problem(message, row.where))

    def entity(self, kind: Kind, row: Row) -> dict[str, Any] | None:
        def on_error(key: str, error: Illegal) -> None:
            advice = ""
            if key != "id" and field_name(key) not in kind.fields:
                # A sheet's extra column is one problem, however many rows it has.
                if (kind.name, key) in self.unknown_columns:
                    return
                self.unknown_columns.add((kind.name, key))
                advice = f' To keep it as a field of your own, put {key[:60]} = "text" under [fields.{kind.name}].'
            self.problems.append(Problem(f"{error}{advice}", row.at(key)))

        given = {key: value for key, value in row.values.items() if (key, value) != ("kind", kind.name)}
        for key, value in given.items():
            if isinstance(value, str) and key in kind.fields and kind.fields[key].shape.is_number:
                given[key] = strip_money_format(value)
        values = read_entity(kind, given, self, lambda entity_id: self.known[entity_id][1], on_error)
        if values is None:
            return None
        if "id" not in given and "name" not in given:
            self.claim(kind, values["id"], values["name"], row)
        self.computed += [(values["id"], f.name, values.pop(f.name)) for f in kind.formulas if f.name in values]
        return values

    def differences(self, game: Game) -> Iterator[Problem]:
        for entity_id, field, given in self.computed:
            _, name, row = self.known[entity_id]
            if (ours := game.state.record.get(entity_id, {}).get(field)) != given:
                yield Problem(f"{name}'s {field} is given as {given}, and the rules make it {ours}.", row.at(field))

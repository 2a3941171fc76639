"""Reads what a rule file declares before any rule: numbers, tables, kinds, named formulas and procedures."""

import re

from msgspec import Struct

from turnledger.domain import limits
from turnledger.domain.audience import OWN
from turnledger.domain.errors import Illegal
from turnledger.domain.formulas import expression  # noqa: F401 - it registers the handlers of all nodes
from turnledger.domain.formulas.functions import FUNCTIONS
from turnledger.domain.formulas.library import Definition, Library
from turnledger.domain.formulas.terms import constant
from turnledger.domain.formulas.types import NUMBER, TRUTH
from turnledger.domain.ids import field_name
from turnledger.domain.rulefile.document import Section
from turnledger.domain.rulefile.grammar import read_block, rule_parser
from turnledger.domain.rulefile.kinds import AUDIENCES, RESERVED_NAMES, KindReader, added_field, entity_class
from turnledger.domain.rulefile.program import Procedure, Program
from turnledger.domain.rulefile.tables import TableReader
from turnledger.domain.schema.entities import Kind, kind_name
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.treaties import Treaty
from turnledger.domain.schema.values import unknown

_NOT_KINDS = {"name", "rules", "options", "tables", "fields", "treaty", "number", "decimal", "flag", "text", "once"}


class Declarations(Struct):
    """All that a rule file declares before its rules.

    `added_fields` are those given to the kinds of the extended rules, as the campaign records them.
    """

    program: Program
    tables: type[Struct]
    added_fields: dict[str, dict[str, dict[str, object]]]
    secret: set[str]


def declare(top: Section, sheets: dict[str, list[list[str]]], base: RuleSet | None) -> Declarations:
    """Reads a rule file's numbers, tables, kinds and definitions, which its rules can then refer to."""
    secret = set(map(field_name, top.words("secret")))
    base_kinds = {kind_name(cls): cls for cls in base.entities} if base else {}
    outer = top.section("kinds")
    sections = {
        name: section
        for name, section in top.sections("kinds", limits.RULE_KINDS).items()
        if outer.check_name(name, _NOT_KINDS | RESERVED_NAMES)
    }
    player = _player(top, list(sections), base)
    taken = {*RESERVED_NAMES, *base_kinds, *sections, *(base.tables.__struct_fields__ if base else ())}
    tables = TableReader(sheets, secret)
    tables.read_numbers(top.section("numbers"), taken)
    tables.read_tables(top.section("tables"), taken)
    types = KindReader([*base_kinds | sections], player, tables.catalogues, top.choice("seen", AUDIENCES, OWN))
    specs, kinds, added = {}, {}, dict[str, dict[str, dict[str, object]]]()
    for name, cls in base_kinds.items():
        kinds[name] = Kind(cls, base.formulas if base else (), {})
    for name, section in sections.items():
        spec = specs[name] = types.read(name, section, set(kinds[name].fields) if name in kinds else set())
        if name not in base_kinds:
            kinds[name] = Kind(entity_class(spec, name == player), (), {})
            continue
        for field in spec.kept:
            with top.mistakes.at(field.path, field.name):
                added.setdefault(name, {})[field.name] = added_field(field)
        kinds[name] = Kind(base_kinds[name], base.formulas if base else (), added.get(name, {}))
    kinds.setdefault(kind_name(Treaty), Kind(Treaty, (), {}))
    struct = tables.struct(base.tables if base else None)
    library = Library(rule_parser(), kinds, player, struct())
    library.catalogues = tables.catalogues
    library.keepers = {name: spec.keepers for name, spec in specs.items() if name != player}
    for name, value in tables.secret_numbers.items():
        library.secret_numbers[name] = constant(TRUTH if isinstance(value, bool) else NUMBER, value)
    program = Program(top, library, types, base)
    program.kinds, program.cells = specs, tables.cells
    _read_definitions(program, taken | set(FUNCTIONS), secret)
    player_fields = {*kinds[player].fields, *(specs[player].fields if player in specs else ())}
    for section in map(top.section, ("numbers", "formulas")):
        for name in player_fields.intersection(section):
            section.report(name, f'A {player} has a field "{name}", which would hide this. Rename one of them.')
    for name in sorted(secret - {*taken, *library.definitions, *program.procedures, *top.mistakes.broken}):
        known = [*top.section("numbers"), *tables.catalogues, *library.definitions, *program.procedures]
        top.report("secret", unknown("number, table, formula or procedure", name, known))
    return Declarations(program, struct, added, secret)


def _player(top: Section, kinds: list[str], base: RuleSet | None) -> str:
    """The kind that gives orders: by default, the first."""
    if base:
        if "player" in top:
            top.report("player", "The players are those of the extended rules.")
        return kind_name(base.actor)
    player = field_name(top.get("player", str, "")) or next(iter(kinds), "")
    if not kinds:
        top.report("kinds", "A rule file needs a kind for its players, such as [kinds.realm].")
        top.mistakes.refuse_if_any()
    if player not in kinds:
        top.report("player", unknown("kind", player, kinds))
    return player if player in kinds else kinds[0]


def _read_definitions(program: Program, taken: set[str], secret: set[str]) -> None:
    """Reads `[formulas]` and `[procedures]`. A key is a name, or one with parameters, as in `"price(option)"`."""
    library = program.library
    for group in ("formulas", "procedures"):
        section = program.top.section(group)
        for key in section:
            found = re.fullmatch(r"([^\W\d][^()]*)(?:\(([\w\s,]*)\))?\s*", section.typed_key(key))
            name = field_name(section.typed_key(key).partition("(")[0])
            with section.reading(key, name):
                parameters = tuple(filter(None, map(field_name, ((found and found[2]) or "").split(","))))
                if not found or len(set(parameters) - RESERVED_NAMES) < len(parameters):
                    raise Illegal('Name it like price, or with parameters like "price(option, amount)".')
                if name in (program.procedures if group == "procedures" else {*taken, *library.definitions}):
                    raise Illegal(f'The name "{name}" is taken. Choose another.')
                if group == "procedures":
                    program.procedures[name] = Procedure(name, parameters, section.lines(key))
                    read_block(section.lines(key), program.mistakes)
                elif source := section.formula(key):
                    library.parser.parse(source)
                    library.definitions[name] = Definition(name, parameters, source, name in secret)

"""A campaign's setup, from its TOML file and the sheets that the file names."""

import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from turnledger.commands.intake.files import AnyPath, check_size, name_of, read_bytes, refuse, strip_fence, text_from
from turnledger.commands.intake.grids import file_of, read_grid
from turnledger.commands.intake.rule_files import Fetch, FileNotSent, is_rule_file, read_rule_file, rule_file_from
from turnledger.commands.intake.sheets import rows_of
from turnledger.domain import hints, limits
from turnledger.domain.errors import Problem, Refusal, did_you_mean
from turnledger.domain.events import RuleSource
from turnledger.domain.founding.rawsetup import RawSetup, Row
from turnledger.domain.founding.setup import columns_of
from turnledger.domain.ids import field_name
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.toml import KeyPath, read_toml


def read_setup(path: AnyPath) -> RawSetup:
    """Reads a setup from disk. Its sheets are found relative to it."""
    folder = Path(path).parent

    def fetch(file: str) -> bytes:
        return read_bytes(folder.absolute() / file)

    return _setup(name_of(path), read_bytes(path), fetch, lambda file: read_rule_file(folder / file))


def setup_from(name: str, data: bytes, sheets: Mapping[str, bytes], rules: str = "") -> RawSetup:
    """Reads an uploaded setup. Its sheets and rule file are found among `sheets`, and never on disk.

    `rules` are those of a setup that names none.
    """
    fetch = uploaded(sheets)
    return _setup(name, data, fetch, lambda file: rule_file_from(file, fetch(file), fetch), rules)


def uploaded(sheets: Mapping[str, bytes]) -> Fetch:
    """Finds a file among those that were sent together."""

    def base(file: str) -> str:
        return re.split(r"[/\\]", file)[-1].casefold()

    def fetch(file: str) -> bytes:
        # Browsers send a file's name without its folder.
        matches = [file] if file in sheets else [given for given in sheets if base(given) == base(file)]
        if len(matches) != 1:
            raise FileNotSent(Problem(f"Send one file of this name with the setup.{did_you_mean(file, sheets)}", file))
        return check_size(file, sheets[matches[0]])

    return fetch


def _setup(name: str, data: bytes, fetch: Fetch, rule_file: Callable[[str], RuleSet], rules: str = "") -> RawSetup:
    document, lines = read_toml(name, strip_fence(text_from(name, data)))
    problems: list[Problem] = []

    def row(table: dict[str, Any], path: KeyPath) -> Row:
        made = Row({}, f"{name}:{lines[path]}" if path in lines else name, {})
        for typed, value in table.items():
            key, place = field_name(typed) or typed, f"{name}:{lines[*path, typed]}"
            if key in made.values:
                problems.append(Problem(f'"{typed}" is already given at {made.at(key)}.', place))
            made.values[key], made.places[key] = value, place
        return made

    top = row(document, ())
    if rules:
        top.values.setdefault("rules", rules)
    if is_rule_file(top.values.get("rules")):
        compiled = rule_file(top.values["rules"].strip().replace("\\", "/")).file
        top.values["rules"] = compiled.source if compiled else None
    elif "rules" not in top.values and top.values.keys() & {"kinds", "extends"}:
        refuse(f'This is a rule file. A setup names it near the top: rules = "{name}".', name)
    kinds = _kinds(top)
    setup = RawSetup(name, {key: value for key, value in top.values.items() if key not in kinds}, {}, top.places)
    for path, line in lines.items():
        if (first := field_name(str(path[0]))) not in kinds:
            for spell in (str, field_name):
                dotted = ".".join([first, *(spell(str(key)) for key in path[1:])])
                setup.places.setdefault(dotted, f"{name}:{line}")
    for typed, value in document.items():
        if (kind := field_name(typed)) not in kinds:
            continue
        if isinstance(value, str) and value.strip():
            try:
                setup.rows[kind], notes = _sheet(value.strip(), kind, kinds[kind], top, fetch)
                setup.notes.extend(notes)
            except Refusal as refusal:
                problems += refusal.problems
        elif isinstance(value, list) and all(isinstance(item, dict) for item in value):
            setup.rows[kind] = [row(item, (typed, at)) for at, item in enumerate(value)]
        else:
            message = f'Give each {kind} under its own [[{kind}]], or name a sheet: {kind} = "{kind}.csv".'
            problems.append(Problem(message, top.at(kind)))
    if sum(map(len, setup.rows.values())) > limits.ENTITIES:
        problems.append(Problem(f"A setup holds at most {limits.ENTITIES:,} entities.", name))
    if problems:
        raise Refusal(problems)
    return setup


def _kinds(top: Row) -> Mapping[str, Collection[str]]:
    """The kinds of the rule set that the setup names."""
    rules = top.values.get("rules")
    if not isinstance(rules, str | RuleSource):
        problem = Problem('A setup names its rule set near the top: rules = "NAME".', top.at("rules"))
        raise Refusal(problem, hints.LIST_RULE_SETS)
    try:
        return columns_of(rules)
    except Refusal as refusal:
        placed = [Problem(problem.message, problem.where or top.at("rules")) for problem in refusal.problems]
        raise Refusal(placed, *refusal.hints) from None


def _own_fields(top: Row, kind: str) -> set[str]:
    """The names under `[fields.KIND]`. Whether they are well declared is checked with the other values."""
    declared = top.values.get("fields")
    tables = declared.items() if isinstance(declared, dict) else ()
    return {
        field_name(field)
        for typed, fields in tables
        if field_name(typed) == kind and isinstance(fields, dict)
        for field in fields
    }


def _sheet(named: str, kind: str, fields: Collection[str], top: Row, fetch: Fetch) -> tuple[list[Row], list[Problem]]:
    """The rows of the sheet that a setup names, and a note if some of them are hidden."""
    file = file_of(named)
    if file.lower().endswith((".xlsb", ".numbers")) or "://" in file:
        refuse(f'"{file}" cannot be read. Save it as an .xlsx, .ods or .csv file beside the setup.', top.at(kind))
    try:
        data = fetch(file.replace("\\", "/"))
    except Refusal as refusal:
        refuse(f'Cannot read "{file}". {refusal.problems[0].message}', top.at(kind))
    own = _own_fields(top, kind)
    known = {"id", "name", *fields, *own}
    grid = read_grid(named, data, known, kind)
    rows, hidden = rows_of(grid, known, own), grid.hidden_rows
    listed = ", ".join(map(str, hidden[:10])) + "…" * (len(hidden) > 10)
    note = Problem(f"Hidden rows were read like the others ({listed}). Delete any that should not count.", grid.name)
    return rows, [note] if hidden else []

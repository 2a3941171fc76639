"""Reads a rule file, with the sheets that its tables come from."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from turnledger.commands.intake.files import AnyPath, name_of, read_bytes, refuse, strip_fence, text_from
from turnledger.commands.intake.grids import Doubt, file_of, read_grid
from turnledger.domain import limits
from turnledger.domain.errors import Refusal
from turnledger.domain.events import RuleSource
from turnledger.domain.founding.setup import rules_named
from turnledger.domain.lazy import LazyModule
from turnledger.domain.registry import compiled_rules, rule_set, shipped_rule_file
from turnledger.domain.schema.ruleset import RuleSet

if TYPE_CHECKING:
    from turnledger.domain.rulefile import reading
else:
    reading = LazyModule("turnledger.domain.rulefile.reading")

Fetch = Callable[[str], bytes]
"""Gives the data of a file that a setup or a rule file names."""


class FileNotSent(Refusal):
    """A file that a setup or a rule file names is not among those that were uploaded with it."""


def is_rule_file(name: object) -> bool:
    """Whether what was given for a rule set is a file, and not the name of one that is installed."""
    return isinstance(name, Path) or (isinstance(name, str) and name.strip().lower().endswith(".toml"))


def load_rules(given: AnyPath | RuleSet | RuleSource) -> RuleSet:
    """An installed rule set by its name, or a rule file by its path."""
    if isinstance(given, RuleSet | RuleSource):
        return rules_named(given)
    return read_rule_file(given) if is_rule_file(given) else rule_set(str(given))


def read_rule_file(path: AnyPath) -> RuleSet:
    """Reads a rule file from disk. Its sheets lie in its own folder, or below it."""
    folder = Path(path).absolute().parent.resolve()

    def fetch(file: str) -> bytes:
        sheet = (folder / file.replace("\0", "")).resolve()
        if not sheet.is_relative_to(folder):
            refuse("A rule file reads nothing outside its own folder.", file)
        return read_bytes(sheet)

    return rule_file_from(name_of(path), read_bytes(path), fetch)


def rule_file_from(
    name: str, data: bytes, fetch: Fetch, recorded: Mapping[str, list[list[str]]] | None = None
) -> RuleSet:
    """Compiles a rule file, or refuses it with all its mistakes. `recorded` stands in for sheets that are missing."""
    file = re.split(r"[/\\]", name)[-1]
    text = re.sub(r"\r\r?\n|\r", "\n", strip_fence(text_from(name, data)))
    top = reading.parse(file, text)
    extended = shipped_rule_file(top.get("extends", str, "")) or ""
    sheets, left = {}, limits.RULE_FILE_LENGTH
    for named in reading.sheets_named(top):
        try:
            sheets[named] = _rows(named, fetch)
        except Refusal as refusal:
            if recorded and named in recorded and isinstance(refusal, FileNotSent):
                sheets[named] = recorded[named]
            else:
                top.report("tables", f'Cannot read "{named}". {refusal.problems[0].message}')
            continue
        left -= sum(len(row) + sum(map(len, row)) + 1 for row in sheets[named])
        if left < 0:
            refuse(f"A rule file's sheets hold at most {limits.RULE_FILE_LENGTH:,} characters in all.", named)
    top.mistakes.refuse_if_any()
    return compiled_rules(RuleSource(file, text, sheets, extended))


def _rows(named: str, fetch: Fetch) -> list[list[str]]:
    """A sheet's cells as text. Empty rows stay, so that each row keeps its number."""
    file = file_of(named)
    grid = read_grid(named, fetch(file.replace("\\", "/")), known=("name", "range"))
    rows: list[list[str]] = []
    for record in grid.records:
        if record.number > 2 * limits.LIST_ITEMS or max(record.cells, default=0) > limits.CUSTOM_FIELDS:
            refuse(f"A table has at most {limits.LIST_ITEMS:,} rows and {limits.CUSTOM_FIELDS} columns.", file)
        if doubt := next((cell for cell in record.cells.values() if isinstance(cell, Doubt)), None):
            refuse(f"Row {record.number}: {doubt.why}", file)
        rows += [[] for _ in range(record.number - 1 - len(rows))]
        rows.append([str(record.cells.get(column, "")) for column in range(max(record.cells, default=-1) + 1)])
    return rows

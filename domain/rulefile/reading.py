"""Parses a rule file's text, and lays it over that of a rule file which it extends."""

from typing import Any

from turnledger.domain import limits
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.ids import field_name
from turnledger.domain.rulefile.document import Mistakes, Section
from turnledger.domain.rulefile.tables import SHEET_FILE
from turnledger.domain.toml import read_toml

_MERGED_DEPTH = {"kinds": 2, "actions": 2, "steps": 2, "thresholds": 2, "rulings": 2}
"""How deep a section is merged: each key of an action may be replaced, for instance, but a table only whole."""


def parse(file: str, text: str, extended: str = "") -> Section:
    if len(text) > limits.RULE_FILE_LENGTH:
        raise Refusal(Problem(f"A rule file has at most {limits.RULE_FILE_LENGTH:,} characters.", file))
    document, lines = read_toml(file, text)
    if extended:
        document = _merged(read_toml(file, extended)[0], document)
    return Section(document, (), Mistakes(file, text, lines))


def sheets_named(top: Section) -> list[str]:
    """The sheets that the file's tables come from."""
    values = (value.strip() for value in top.section("tables").values.values() if isinstance(value, str))
    return list(dict.fromkeys(filter(SHEET_FILE.fullmatch, values)))


def _merged(base: dict[str, Any], own: dict[str, Any], depth: int | None = None) -> dict[str, Any]:
    """Lays `own` over `base`. Keys keep the order of `base`, and the spelling of `own`, where mistakes are found."""
    spelled = {field_name(key): key for key in own}
    merged: dict[str, Any] = {}
    for key, value in base.items():
        mine = spelled.get(field_name(key), key)
        deeper = _MERGED_DEPTH.get(key, int(key != "starter")) if depth is None else depth - 1
        if mine in own and deeper and isinstance(value, dict) and isinstance(own[mine], dict):
            merged[mine] = _merged(value, own[mine], deeper)
        elif mine == "secret" and depth is None and isinstance(own.get(mine), list):
            merged[mine] = [*value, *own[mine]]
        else:
            merged[mine] = own.get(mine, value)
    return merged | {key: value for key, value in own.items() if key not in merged}

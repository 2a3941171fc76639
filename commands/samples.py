"""Setups that come with a rule set. Each function takes its name, or the path of a rule file."""

import re
from pathlib import Path
from random import Random
from typing import Any

import tomli_w

from turnledger.commands.intake.rule_files import is_rule_file, load_rules
from turnledger.domain import limits
from turnledger.domain.errors import Refusal
from turnledger.domain.founding.samples import packaged_starter, sample_of, starter_of
from turnledger.domain.schema.ruleset import RuleSet


def starter_setup(rules: str | Path | RuleSet) -> str:
    """A small setup to copy and edit. It names a rule file as though it lay in the same folder."""
    found = load_rules(rules)
    by_file = found.file and (is_rule_file(rules) or isinstance(rules, RuleSet))
    line = tomli_w.dumps({"rules": found.file.source.file if found.file and by_file else found.name}).strip()
    if text := packaged_starter(found):
        return re.sub(r'(?m)^rules = "[^"]*"', lambda _: line, text, count=1)
    starter = starter_of(found)
    kinds = {key: starter.pop(key) for key in list(starter) if isinstance(starter[key], list)}
    parts = [f"# Give an entity any field that the rulebook lists for its kind.\n{line}\n{tomli_w.dumps(starter)}"]
    parts += [f"[[{kind}]]\n{_inline(row)}" for kind, rows in kinds.items() for row in rows]
    return "\n".join(parts)


def _inline(row: dict[str, Any]) -> str:
    """An entity's values, each on one line. `tomli_w` would spread a list or a table over several."""
    return "".join(f"{_pair(key, value)}\n" for key, value in row.items())


def _pair(key: str, value: Any) -> str:
    return tomli_w.dumps({key: 0}).removesuffix("0\n") + _inline_value(value)


def _inline_value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_pair(key, item) for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline_value, value))}]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").strip()


def sample_setup(rules: str | Path | RuleSet, actors: int = 6, seed: str = "sample") -> dict[str, Any]:
    """A made-up campaign of any size, for `Campaign.create`."""
    if not 1 <= actors <= limits.SAMPLE_ACTORS:
        raise Refusal(f"A sample campaign has 1 to {limits.SAMPLE_ACTORS:,} actors.")
    found = load_rules(rules)
    named = found.name if isinstance(rules, str) and not is_rule_file(rules) else rules
    return {"rules": named, **sample_of(found, actors, Random(seed))}

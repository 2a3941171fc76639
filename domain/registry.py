"""Finds rule sets: the packages under `rules/`, and others by the `turnledger.rules` entry point."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from turnledger.domain import rules
from turnledger.domain.errors import Refusal, did_you_mean
from turnledger.domain.schema.ruleset import RuleSet


def _plugins() -> dict[str, Any]:
    # Discovery is slow, and the rule sets that ship do not need it.
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group="turnledger.rules")}


def rule_set_names() -> list[str]:
    from pkgutil import iter_modules

    return sorted({module.name for module in iter_modules(rules.__path__)} | _plugins().keys())


@cache
def rule_set(name: str) -> RuleSet:
    name = name.strip().lower()
    module = f"{rules.__name__}.{name}"
    if name.isascii() and name.isalnum() and find_spec(module):
        found = import_module(module).RULES
    elif plugin := _plugins().get(name):
        found = plugin.load()
    else:
        names = rule_set_names()
        raise Refusal(
            f'The rule set "{name[:60]}" is not installed.{did_you_mean(name, names)}',
            f"Installed: {', '.join(names)}.",
        )
    assert isinstance(found, RuleSet), f"{name} is not a RuleSet"
    return found

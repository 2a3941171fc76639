"""Finds rule sets: the packages and rule files under `rules/`, and others by the `turnledger.rules` entry point."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from turnledger.domain import rules
from turnledger.domain.errors import Problem, Refusal, did_you_mean
from turnledger.domain.events import RuleSource
from turnledger.domain.lazy import LazyModule
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.state import CAMPAIGN, State

if TYPE_CHECKING:
    from importlib import metadata

    import tomli

    from turnledger.domain.rulefile import compiler
else:
    compiler = LazyModule("turnledger.domain.rulefile.compiler")
    metadata = LazyModule("importlib.metadata")
    tomli = LazyModule("tomli")

_SHIPPED = Path(rules.__file__).parent


def _plugins() -> dict[str, Any]:
    """The installed plug-ins. Finding them is slow, so a rule set that ships is looked for first."""
    return {entry.name: entry for entry in metadata.entry_points(group="turnledger.rules")}


def rule_set_names() -> list[str]:
    packages = (file.parent.name for file in _SHIPPED.glob("*/__init__.py"))
    return sorted({*packages, *(file.stem for file in _SHIPPED.glob("*.toml")), *_plugins()})


def shipped_rule_file(name: str) -> str | None:
    """The text of the rule file that ships under a name, if one does."""
    name = name.strip().lower()
    file = _SHIPPED / f"{name}.toml"
    is_plain_name = name.isascii() and name.isalnum() and len(name) < 40
    return file.read_text(encoding="utf-8") if is_plain_name and file.is_file() else None


def compiled_rules(source: RuleSource) -> RuleSet:
    return compiler.compile_rules(source)


def rules_in_force(state: State, known: RuleSet | None) -> RuleSet:
    """The rules that a state is under. `known` are the campaign's at some time, and will do unless it was amended."""
    campaign = state.record.get(CAMPAIGN)
    if campaign is None:
        assert known is not None
        return known
    source = msgspec.convert(campaign["source"], RuleSource) if "source" in campaign else None
    if known and source == (known.file.source if known.file else None):
        return known
    return compiled_rules(source) if source else rule_set(campaign["rules"])


def _load_plugin(name: str, plugin: Any) -> RuleSet:
    broken, hint = f'The plug-in rule set "{name}" is broken', "Repair or uninstall the package that provides it."
    try:
        found = plugin.load()
    except (Exception, SystemExit) as error:
        raise Refusal(f"{broken}: loading it raised {type(error).__name__}: {error}", hint) from error
    if not isinstance(found, RuleSet):
        raise Refusal(f"{broken}: its entry point is not a RuleSet.", hint)
    return found


class RuleSetListing(msgspec.Struct, frozen=True):
    name: str
    summary: str
    is_file: bool


def _listing(name: str) -> RuleSetListing:
    """Reads a shipped rule file's summary without compiling the file, which would double the time to list them."""
    if (text := shipped_rule_file(name)) and name not in _plugins():
        return RuleSetListing(name, tomli.loads(text)["about"], is_file=True)
    return RuleSetListing(name, rule_set(name).summary, is_file=False)


def installed_rule_sets() -> tuple[list[RuleSetListing], list[Problem]]:
    """Each rule set that loads, and what is wrong with each plug-in that does not."""
    loaded, problems = [], []
    for name in rule_set_names():
        try:
            loaded.append(_listing(name))
        except Refusal as refusal:
            problems += refusal.problems
    return loaded, problems


def _shipped_module(name: str) -> str | None:
    module = f"{rules.__name__}.{name}"
    return module if name.isascii() and name.isalnum() and find_spec(module) else None


def module_of(name: str) -> str:
    """The module that an installed Python rule set is loaded from. Any other name gives an empty one."""
    return _shipped_module(name) or getattr(_plugins().get(name), "module", "")


@cache
def rule_set(name: str) -> RuleSet:
    name = name.strip().lower()
    if module := _shipped_module(name):
        found = import_module(module).RULES
    elif plugin := _plugins().get(name):
        found = _load_plugin(name, plugin)
    elif text := shipped_rule_file(name):
        found = compiled_rules(RuleSource(f"{name}.toml", text))
    else:
        names = rule_set_names()
        raise Refusal(
            f'The rule set "{name[:60]}" is not installed.{did_you_mean(name, names)}',
            f"Installed: {', '.join(names)}.",
        )
    assert isinstance(found, RuleSet), f"{name} is not a RuleSet"
    return found

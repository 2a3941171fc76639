"""Finds the statement of a rule, and fills in a campaign's own numbers."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from turnledger.domain.schema.diplomacy_facts import TREATY_RULES
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.statements import Statement
from turnledger.domain.words import capitalized
from turnledger.projections.document import Bullets, Mono, Strong
from turnledger.projections.sentences import figure_text, label

_NAME_GAP = re.compile("(`[^`]*`)|_")
"""An underscore, unless it is in words to be typed."""
_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


def statements_behind(rules: RuleSet, cited: Iterable[str], field: str) -> list[Statement]:
    """The statements that explain a computed field, written `kind.field`, and those of some cited rule ids.

    An id with no statement of its own, such as `upkeep.court`, takes that of its parent, `upkeep`.
    """
    found = {each.id: each for each in rules.statements.values() if field in each.fields}
    stated = {**TREATY_RULES, **rules.statements}
    for rule in cited:
        while rule and rule not in stated:
            rule = rule.rpartition(".")[0]
        if rule:
            found[rule] = stated[rule]
    return list(found.values())


def with_numbers(statement: Statement, options: Struct, tables: Struct) -> Statement:
    """The statement with each placeholder replaced by its value. Braces that name no value stay as they are."""
    settings = asdict(options) | asdict(tables)

    def fill(placeholder: re.Match[str]) -> str:
        try:
            return _words(_value_at(settings, placeholder[1]))
        except KeyError:
            return placeholder[0]

    return replace(statement, text=_PLACEHOLDER.sub(fill, statement.text))


def path_in_words(path: str) -> str:
    """A dotted id or path, such as `income.land_tax`, as `Income, land tax`."""
    return capitalized(label(path).replace(".", ", "))


def statements_block(statements: Iterable[Statement], in_words: bool = False) -> Bullets:
    """Each statement under its id or, `in_words`, under a title made from that."""
    items = []
    for each in statements:
        name = Strong(path_in_words(each.id)) if in_words else Mono(each.id)
        text = _NAME_GAP.sub(lambda found: found[1] or " ", each.text) if in_words else each.text
        items.append((name, f"{' (our default)' if each.ours else ''}: {text}"))
    return Bullets(items)


def _value_at(value: Any, path: str) -> Any:
    """Follows a dotted path as a `table` ruling does, where lists count from 1."""
    for key in path.split("."):
        if isinstance(value, Struct):
            value = asdict(value)
        elif isinstance(value, tuple):
            value = {str(place): item for place, item in enumerate(value, start=1)}
        if not isinstance(value, dict):
            raise KeyError(path)
        value = value[key]
    return value


def _words(value: Any) -> str:
    if isinstance(value, Struct):
        value = asdict(value)
    if isinstance(value, dict):
        return ", ".join(f"{key} {_words(item)}" for key, item in value.items())
    if isinstance(value, tuple):
        return figure_text([_words(item) for item in value])
    return f"{value:,f}" if isinstance(value, Decimal) else figure_text(value)

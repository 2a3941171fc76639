"""Starter setups and sample campaigns, for rule sets that bring their own and for those that do not."""

import tomllib
from collections.abc import Iterator
from decimal import Decimal
from importlib.resources import files
from itertools import islice, pairwise
from random import Random
from typing import Any

from turnledger.domain.founding.setup import found, from_mapping
from turnledger.domain.ids import field_name, slug
from turnledger.domain.names import invented_names
from turnledger.domain.schema.entities import Kind, kind_name
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.values import vocabulary

Setup = dict[str, Any]
_STARTER_ACTORS = 2


def packaged_starter(rules: RuleSet) -> str | None:
    """The text of a Python rule set's `starter.toml`, unless a rule file that extends it has a starter too."""
    if not rules.package or (rules.file and rules.file.starter):
        return None
    starter = files(rules.package).joinpath("starter.toml")
    return starter.read_text(encoding="utf-8") if starter.is_file() else None


def starter_of(rules: RuleSet) -> Setup:
    """A small setup, without its `rules`. Raises a `Refusal` if the rules do not take it."""
    if text := packaged_starter(rules):
        setup = tomllib.loads(text, parse_float=Decimal)
    elif rules.sample and not (rules.file and rules.file.starter):
        setup = rules.sample(_STARTER_ACTORS, Random(0))
    else:
        setup = {field_name(key): value for key, value in (rules.file.starter if rules.file else {}).items()}
        setup.setdefault(kind_name(rules.actor), list(islice(_bare_actors(rules), _STARTER_ACTORS)))
    setup = {"name": "A new campaign"} | {key: value for key, value in setup.items() if key != "rules"}
    where = f"the starter of {rules.file.source.file if rules.file else rules.name}"
    found(from_mapping(setup | {"rules": rules}, where))
    return setup


def _bare_actors(rules: RuleSet) -> Iterator[dict[str, Any]]:
    kind, required = Kind(rules.actor, (), {}), dict[str, Any]()
    for name in kind.required:
        shape = kind.fields[name].shape
        if shape.choice:
            required[name] = next(iter(vocabulary(shape.choice, rules.tables()).values()))
        elif not shape.optional:
            required[name] = {"bool": False, "text": "none"}.get(shape.sort, shape.range.low or 0)
    return ({"name": name, **required} for name in invented_names(Random(0)))


def sample_of(rules: RuleSet, actors: int, random: Random) -> Setup:
    """A setup for any number of actors: by default the starter's world, copied under new names as often as needed."""
    if rules.sample and not (rules.file and rules.file.starter):
        return rules.sample(actors, random)
    starter, kinds = starter_of(rules), {kind_name(cls): Kind(cls, (), {}) for cls in rules.entities}
    rows = {name: [{field_name(k): v for k, v in row.items()} for row in starter.get(name, [])] for name in kinds}
    players, taken = rows[kind_name(rules.actor)], {_key(row) for each in rows.values() for row in each}
    fresh = (name for name in invented_names(random) if slug(name) not in taken)
    copies = []
    for first in range(0, actors, len(players)):
        names = {_key(row): next(fresh) if first else _name(row) for each in rows.values() for row in each}
        for row in players[actors - first :]:
            del names[_key(row)]
        copies.append(_copy(rows, kinds, names))
    for name, kind in kinds.items():
        if "neighbours" in kind.fields:
            for one, other in pairwise(copy[name] for copy in copies if copy[name]):
                one[-1]["neighbours"] = [*one[-1].get("neighbours", ()), other[-1]["name"]]
    return starter | {name: [row for copy in copies for row in copy[name]] for name in kinds}


def _name(row: dict[str, Any]) -> str:
    return str(row.get("name") or row.get("id") or "")


def _key(row: dict[str, Any]) -> str:
    return slug(_name(row))


def _copy(rows: dict[str, list[dict[str, Any]]], kinds: dict[str, Kind], names: dict[str, str]) -> Setup:
    """A copy of the rows under their new `names`. A row with no new name is left out, with whatever belongs to it."""
    while True:
        copied: Setup = {name: [] for name in rows}
        before = len(names)
        for name, each in rows.items():
            for row in each:
                if _key(row) in names and (new := _renamed(row, kinds[name], names)):
                    copied[name].append(new)
                else:
                    names.pop(_key(row), None)
        if len(names) == before:
            return copied


def _renamed(row: dict[str, Any], kind: Kind, names: dict[str, str]) -> dict[str, Any] | None:
    """A copy of a row under new names. It is None if the row needs an entity that has no new name."""
    new = {key: value for key, value in row.items() if key != "id"} | {"name": names[_key(row)]}
    for key, value in row.items():
        shape = kind.fields[key].shape if key in kind.fields else None
        if shape is None or shape.item.sort != "ref":
            continue
        if isinstance(value, dict):
            new[key] = {names[slug(each)]: item for each, item in value.items() if slug(each) in names}
        elif shape.parts:
            listed = value.split(",") if isinstance(value, str) else value
            new[key] = [names[slug(each)] for each in listed if slug(each) in names]
        elif slug(str(value)) in names:
            new[key] = names[slug(str(value))]
        elif key == "owner" or key in kind.required:
            return None
        else:
            del new[key]
    return new

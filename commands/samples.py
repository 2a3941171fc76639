"""Setups that come with a rule set."""

from importlib.resources import files
from random import Random
from typing import Any

from turnledger.domain import limits
from turnledger.domain.errors import Refusal
from turnledger.domain.registry import rule_set


def starter_setup(rules: str) -> str:
    """A small, commented setup to copy and edit."""
    return files(rule_set(rules).package).joinpath("starter.toml").read_text(encoding="utf-8")


def sample_setup(rules: str, actors: int = 6, seed: str = "sample") -> dict[str, Any]:
    """A made-up campaign of any size, for `Campaign.create`."""
    if not 1 <= actors <= limits.SAMPLE_ACTORS:
        raise Refusal(f"A sample campaign has 1 to {limits.SAMPLE_ACTORS:,} actors.")
    found = rule_set(rules)
    return {"rules": found.name, **found.sample(actors, Random(seed))}

"""`new`: founds a campaign on a setup."""

from collections.abc import Mapping
from typing import Any

from turnledger.commands.arguments import checked_text
from turnledger.commands.intake import setups
from turnledger.commands.intake.rule_files import is_rule_file, read_rule_file
from turnledger.commands.session import AnySession, Location
from turnledger.commands.turn_secrets import secret_source
from turnledger.commands.unit_of_work import write_first
from turnledger.domain.founding.rawsetup import RawSetup
from turnledger.domain.founding.setup import found, from_mapping


def create(
    cls: type[AnySession], location: Location, setup: Location | RawSetup | Mapping[str, Any], seed: str | None = None
) -> AnySession:
    """Founds a campaign on a setup file, or on a mapping shaped like one, and opens its first turn."""
    game, differences = found(read_setup(setup), seed and checked_text(seed, "The seed"))
    game.open_next(secret_source(game.state.campaign["seed"]))
    campaign = cls(write_first(location, game))
    campaign.differences = differences
    return campaign


def read_setup(setup: Location | RawSetup | Mapping[str, Any]) -> RawSetup:
    if isinstance(setup, RawSetup):
        return setup
    if not isinstance(setup, Mapping):
        return setups.read_setup(setup)
    return from_mapping(
        {**setup, "rules": read_rule_file(setup["rules"])} if is_rule_file(setup.get("rules")) else setup
    )

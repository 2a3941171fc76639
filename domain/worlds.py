"""Loads a state as a `World`. It is apart from `Game`, which commands that only read then need not import."""

from turnledger.domain.engine.index import EntityIndex
from turnledger.domain.engine.world import World
from turnledger.domain.orders.forms import order_forms
from turnledger.domain.registry import rules_in_force
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.state import State


def load_world(rules: RuleSet, state: State) -> World:
    """A state as typed entities, for reading, under the rules that it had."""
    rules = rules_in_force(state, rules)
    return World(EntityIndex(rules, state, order_forms(rules)))

"""Plays the future on throwaway dice, in this process or in one for each core."""

import pickle
import secrets
import time
from collections.abc import Generator
from functools import partial

from msgspec import Struct

from turnledger.commands.turn_secrets import use_throwaway_dice
from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.domain.audience import GM, sees
from turnledger.domain.engine.view import View
from turnledger.domain.filter import seen_by
from turnledger.domain.game import ThrowawayGame
from turnledger.domain.orders.filing import autofile
from turnledger.domain.registry import rule_set, rules_in_force
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.state import State
from turnledger.projections.dice.odds import SimulatedRun, WatchedField, leaders, values_of
from turnledger.projections.parallel import can_load_by_name, shared_out, usable_cores
from turnledger.projections.sentences import Narrator

PARALLEL_FROM_SECONDS = 0.6
"""The seconds of work below which starting other processes costs more than it saves."""
_BATCH_SECONDS = 0.15
"""Runs are handed out in batches of about this long, beside which handing them out costs little."""


class Scenario(Struct):
    """What every run starts from. `state` is pickled, so that each run gets a copy, and holds no real dice."""

    state: bytes
    viewer: str
    watching: list[WatchedField]
    turns: int


def scenario_for(state: State, viewer: str, watching: list[WatchedField], turns: int) -> Scenario:
    """The scenario that a viewer may run, without the orders hidden from them. It changes `state`."""
    state.dice, state.reserved, state.campaign["seed"] = ev.Dice(state.turn, ""), [], None
    for actor, orders in state.orders.items():
        if viewer not in (GM, actor):
            orders[:] = [order for order in orders if sees(viewer, order.audience)]
            if not orders:
                state.filed.pop(actor, None)
    return Scenario(pickle.dumps(state), viewer, watching, turns)


def play(rules: RuleSet, scenario: Scenario) -> SimulatedRun:
    game = ThrowawayGame(rules, pickle.loads(scenario.state))
    # The autoplayer's choices follow from the seed, and would otherwise be the same in every run.
    game.state.campaign["seed"] = secrets.token_hex(8)
    draw, narrator = use_throwaway_dice(game), Narrator(rules, game.state.name_of)
    notable = {kind for kind, fact in rules.facts.items() if fact.weight}
    happened: dict[tuple[str, str], str] = {}
    if game.state.held:
        game.play(draw)
    for _ in range(scenario.turns):
        autofile(game.turn, everyone=True, spelled=False)
        game.play(draw)
        outcomes = (event for event in game.take_events() if type(event) is ev.Outcome and event.kind in notable)
        news = [outcome for outcome in outcomes if (outcome.kind, outcome.actor) not in happened]
        for event in codec.decode(codec.encode(news)):
            seen = seen_by(scenario.viewer, event)
            if isinstance(seen, ev.Outcome) and seen.kind in notable and (seen.kind, seen.actor) not in happened:
                happened[seen.kind, seen.actor] = narrator.sentence(seen)
    game.record_computed_for({actor.id for actor in game.turn.actors()} | {each.entity for each in scenario.watching})
    view = View(game.turn, scenario.viewer)
    return SimulatedRun(values_of(view, scenario.watching), leaders(view), happened)


def simulate(
    rules: RuleSet, scenario: Scenario, runs: int, workers: int | None = None
) -> Generator[SimulatedRun, None, None]:
    """Plays a scenario many times. With no number of `workers`, the first run's time decides whether to start any."""
    started = time.perf_counter()
    yield play(rules, scenario)
    seconds, left = time.perf_counter() - started, runs - 1
    if not (rules.file or can_load_by_name(rules)):
        workers = 1
    elif workers is None:
        workers = usable_cores() if seconds * left > PARALLEL_FROM_SECONDS else 1
    size = 1 if workers == 1 else max(1, int(_BATCH_SECONDS / seconds))
    batches = [min(size, left - done) for done in range(0, left, size)]
    in_child = partial(_play_in_child, "" if rules.file else rules.name, scenario)
    with shared_out(batches, partial(_play_batch, rules, scenario), in_child, workers) as played:
        for batch in played:
            yield from batch


def _play_batch(rules: RuleSet, scenario: Scenario, runs: int) -> list[SimulatedRun]:
    return [play(rules, scenario) for _ in range(runs)]


def _play_in_child(name: str, scenario: Scenario, runs: int) -> list[SimulatedRun]:
    """A rule file comes with the state, so only a Python rule set is named."""
    return _play_batch(rule_set(name) if name else rules_in_force(pickle.loads(scenario.state), None), scenario, runs)

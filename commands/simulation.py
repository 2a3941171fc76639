"""Plays the future on throwaway dice, in this process or in one for each core."""

import os
import pickle
import secrets
import time
from collections.abc import Generator
from contextlib import ExitStack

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
from turnledger.projections.processes import ChildDied, ChildProcess
from turnledger.projections.sentences import Narrator

PARALLEL_FROM_SECONDS = 1.5
"""The seconds of work below which starting other processes costs more than it saves."""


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
        events = (event for batch in game.take_batches() for event in batch.events)
        news = [event for event in events if isinstance(event, ev.Outcome) and event.kind in notable]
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
    runs -= 1
    if workers is None:
        workers = _cores() if (time.perf_counter() - started) * runs > PARALLEL_FROM_SECONDS else 1
    workers = min(workers, runs)
    installed = "" if rules.file else rules.name
    with ExitStack() as stack:
        children = [stack.enter_context(ChildProcess()) for _ in range(workers)] if workers > 1 else []
        for child in children:
            child.submit(_play_in_child, installed, scenario)
        for run in range(runs):
            if not children:
                yield play(rules, scenario)
                continue
            child = children[run % workers]
            try:
                result: SimulatedRun = child.result()
            except ChildDied:
                result = play(rules, scenario)
            if run + workers < runs:
                child.submit(_play_in_child, installed, scenario)
            yield result


def _play_in_child(rules: str, scenario: Scenario) -> SimulatedRun:
    """A rule file comes with the state, so only a Python rule set is named."""
    return play(rules_in_force(pickle.loads(scenario.state), None) if not rules else rule_set(rules), scenario)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

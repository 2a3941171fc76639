"""Plays a history again from one turn, with that turn's inputs changed and every other die as it fell."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from turnledger.commands.alteration import Alteration, correction_id, make_rulings, play_altered, without_dropped
from turnledger.commands.lookahead import refuse_lookahead
from turnledger.commands.pastes import without_taken_back
from turnledger.commands.session import ProgressCallback
from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.errors import Refusal
from turnledger.domain.founding.rawsetup import RawSetup
from turnledger.domain.founding.setup import found
from turnledger.domain.game import EventBatch, Game
from turnledger.domain.game.fingerprint import rules_fingerprint
from turnledger.domain.game.readjudication import RecordedInput, recorded_inputs, replay_input
from turnledger.domain.orders.filing import STANDING
from turnledger.domain.registry import compiled_rules
from turnledger.projections.diff.lapses import LapseCollector, headlines
from turnledger.projections.history import History


class AlteredHistory:
    """Replays `history` with a change. `canon` is the history whose coming dice it must not show."""

    def __init__(self, history: History, canon: History, change: Alteration, lapses: LapseCollector) -> None:
        self.history, self.canon, self.change, self.lapses = history, canon, change, lapses
        self.superseded: list[str] = []
        """Earlier corrections of the setup, which a whole new setup replaces."""
        self.fingerprints: set[str] = set()
        """Those of the rules under which the replayed turns were first played."""
        self._questions: dict[str, dict[str, Any]] = {}

    def batches(self, progress: ProgressCallback | None = None) -> Iterator[EventBatch]:
        """The entries from the altered turn up to the present. Reading them fills `lapses` and `fingerprints`."""
        first, last = self.change.turn, self.history.open_turn
        turns = headlines(self.history, first)
        recorded = next(turns)[1]
        game = self._play_first_turn(recorded)
        self._finish_turn(game, first, recorded)
        for turn, recorded in turns:
            yield from game.take_closed_batches()
            inputs = self._under_new_rules(recorded_inputs(recorded))
            for event, orders in without_taken_back(inputs, partial(_has_other_standing_orders, game, recorded)):
                replay_input(game, (self._renewed(event, game), orders))
            self._finish_turn(game, turn, recorded)
            if progress:
                progress(turn - first, last - first)
        yield from game.take_batches()

    def _play_first_turn(self, recorded: list[ev.Stored]) -> Game:
        history, change = self.history, self.change
        is_setup = change.turn == history.setup_turn
        if is_setup and (change.orders or change.throws):
            raise Refusal("The setup has no orders or dice to change.", hints.CORRECT_SETUP)
        if change.setup and not is_setup:
            raise Refusal("Another setup goes with turn 0.")
        (opening, _), *inputs = recorded_inputs(recorded)
        kept = without_dropped(inputs, change)
        corrections = list(takewhile(lambda each: each[0].id.startswith(correction_id(change.turn)), kept))
        if change.setup:
            game = _refounded(history, change.setup)
            self.superseded = [act.text for each, _ in corrections if isinstance(each, ev.Ruled) for act in each.acts]
        else:
            game = Game(history.rules, None if is_setup else history.state(change.turn - 1))
            # Earlier corrections stand at the turn's start too, and the new one must have the last word.
            for each in [(self._renewed(opening, game), []), *corrections]:
                replay_input(game, each)
        if change.rules:
            game.amend(ev.Amended(f"{change.turn}/gm/amendment/tried", change.rules, "A correction of the rules"))
        make_rulings(game, change, {event.id for event, _ in inputs})
        play_altered(game, self._under_new_rules(kept[len(corrections) :]), change, history)
        return game

    def _under_new_rules(self, inputs: Iterable[RecordedInput]) -> list[RecordedInput]:
        """The recorded inputs, adapted to another rule file.

        Other rules replace later amendments. A resolve through a phase that they lack is left to the next one.
        """
        inputs = list(inputs)
        if self.change.rules is None:
            return inputs
        stops = [phase.name for phase in compiled_rules(self.change.rules).phases[:-1]]
        resolves = [event for event, _ in inputs if isinstance(event, ev.ResolveAsked)]
        was_closed = bool(resolves) and int(resolves[-1].id.partition("/")[0]) < self.history.open_turn
        kept: list[RecordedInput] = []
        for event, orders in inputs:
            if isinstance(event, ev.ResolveAsked) and event.through:
                if event.hold or (was_closed and event is resolves[-1]):
                    event = replace(event, through="")
                elif event.through not in stops:
                    continue
                else:
                    stops = stops[stops.index(event.through) + 1 :]
            if not isinstance(event, ev.Amended):
                kept.append((event, orders))
        return kept

    def _renewed(self, event: ev.Input, game: Game) -> ev.Input:
        """An input with what it says of its surroundings brought up to date for this history."""
        if type(event) is ev.TurnOpened:
            return replace(event, code=rules_fingerprint(game.rules))
        if type(event) is ev.RollAsked:
            success, failure = (stake and self._renewed(stake, game) for stake in (event.success, event.failure))
            return replace(event, success=success, failure=failure)
        if type(event) is ev.Ruled and event.lapsed:
            earlier = {key: asked for key, asked in event.lapsed.items() if asked["turn"] < self.change.turn}
            arisen = {key: self._questions[key] for key in event.lapsed if key in self._questions}
            return replace(event, lapsed=earlier | arisen)
        return event

    def _finish_turn(self, game: Game, turn: int, recorded: list[ev.Stored]) -> None:
        events = game.unsaved()
        if turn >= self.canon.open_turn:
            refuse_lookahead(turn, events, self.history, self.canon)
        self.lapses.add(turn, recorded, events)
        self.fingerprints.update(event.code for event in recorded if type(event) is ev.TurnOpened)
        self._questions.update(game.state.campaign["questions"])


def _has_other_standing_orders(game: Game, recorded: list[ev.Stored], actor: str) -> bool:
    """Whether the turn that is about to open gives an actor other standing orders than the recorded one did."""
    block = f"{game.state.turn + 1}/{actor}/{STANDING}"
    was = [(e.text, e.secret, e.turns) for e in recorded if isinstance(e, ev.OrderGiven) and e.block == block]
    return was != [(e.text, e.secret, max(e.turns - 1, 0)) for e in game.state.standing if e.actor == actor]


def _refounded(history: History, setup: RawSetup) -> Game:
    game, _ = found(setup, history.now.campaign["seed"])
    founded = next(event for event in history.inputs_of(next(history.entries())) if isinstance(event, ev.Founded))
    was, now = founded.source, game.rules.file and game.rules.file.source
    if (game.rules.name, now and now.text, game.state.turn) != (founded.rules, was and was.text, history.setup_turn):
        raise Refusal("A corrected setup keeps the rules that the campaign was founded on, and its first turn.")
    return game

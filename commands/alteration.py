"""Plays a history again from one turn, with that turn's inputs changed and every other die as it fell."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turnledger.commands.intake.batch import OrderBatch, file_screened, last_orders
from turnledger.commands.intake.screening import Screening
from turnledger.commands.lookahead import refuse_lookahead
from turnledger.commands.session import ProgressCallback
from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.audience import GM
from turnledger.domain.errors import Refusal, did_you_mean
from turnledger.domain.founding.rawsetup import RawSetup
from turnledger.domain.founding.setup import found
from turnledger.domain.game import EventBatch, Game
from turnledger.domain.game.fingerprint import rules_fingerprint
from turnledger.domain.game.readjudication import RecordedInput, recorded_inputs, replay_input
from turnledger.domain.orders.verdicts import conditions_named
from turnledger.domain.registry import compiled_rules
from turnledger.domain.table_dice import TableRolls
from turnledger.projections.diff.lapses import LapseCollector, headlines
from turnledger.projections.history import History

_DROPPABLE = (ev.BlockFiled, ev.Ruled, ev.Noted, ev.RollAsked, ev.TableDice, ev.Judged, ev.Amended)


class Alteration(Struct):
    """What a what-if changes in its turn. With `in_place_of`, the one block of `orders` replaces that recorded one."""

    turn: int
    reason: str
    orders: OrderBatch | None = None
    throws: TableRolls | None = None
    rulings: Sequence[str] = ()
    drop: Sequence[str] = ()
    setup: RawSetup | None = None
    rules: ev.RuleSource | None = None
    in_place_of: str = ""
    verdicts: Mapping[str, bool] = {}

    def described(self) -> list[str]:
        return [
            *(["another setup"] if self.setup else ()),
            *([f"the rules of {self.rules.file}"] if self.rules else ()),
            *(f"orders for {block.actor}" for block in (self.orders.blocks if self.orders else ())),
            *(["table dice"] if self.throws else ()),
            *(["verdicts"] if self.verdicts else ()),
            *self.rulings,
            *(f"without {event}" for event in self.drop),
        ]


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
            for event, orders in self._under_new_rules(recorded_inputs(recorded)):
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
        kept = _without(inputs, change)
        corrections = list(takewhile(lambda each: each[0].id.startswith(_correction(change.turn)), kept))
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
        _rule(game, change, {event.id for event, _ in inputs})
        _play_altered(game, self._under_new_rules(kept[len(corrections) :]), change, history)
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


def _refounded(history: History, setup: RawSetup) -> Game:
    game, _ = found(setup, history.now.campaign["seed"])
    founded = next(event for event in history.inputs_of(next(history.entries())) if isinstance(event, ev.Founded))
    was, now = founded.source, game.rules.file and game.rules.file.source
    if (game.rules.name, now and now.text, game.state.turn) != (founded.rules, was and was.text, history.setup_turn):
        raise Refusal("A corrected setup keeps the rules that the campaign was founded on, and its first turn.")
    return game


def _correction(turn: int) -> str:
    return f"{turn}/gm/correction"


def _rule(game: Game, change: Alteration, taken: set[str]) -> None:
    if not change.rulings:
        return
    with _reserved(game, taken):
        ruling_id = game.state.next_id(_correction(change.turn))
    game.rule(change.rulings, change.reason, GM, None, ruling_id)


@contextmanager
def _reserved(game: Game, ids: set[str]) -> Iterator[None]:
    """Keeps new inputs from taking the ids of recorded ones that are still to be replayed."""
    to_come = ids - game.state.used
    game.state.used |= to_come
    yield
    game.state.used -= to_come


def _without(inputs: list[RecordedInput], change: Alteration) -> list[RecordedInput]:
    drop = {event.strip() for event in change.drop}
    known = [each.id for event, orders in inputs if isinstance(event, _DROPPABLE) for each in (event, *orders)]
    if stray := sorted(drop.difference(known)):
        raise Refusal(
            f'Turn {change.turn} has no input "{stray[0][:80]}" that can be dropped.{did_you_mean(stray[0], known)}',
            hints.LIST_INPUTS.format(turn=change.turn),
        )
    return [(event, [o for o in orders if o.id not in drop]) for event, orders in inputs if event.id not in drop]


def _replace_block(
    game: Game, inputs: list[RecordedInput], change: Alteration, screening: Screening
) -> list[RecordedInput]:
    """Plays up to the block that is replaced, and files the new one there. Returns the inputs that follow it.

    A block of standing orders is no input, and is replaced at the turn's start.
    """
    ids = [event.id for event, _ in inputs]
    place = ids.index(change.in_place_of) if change.in_place_of in ids else -1
    for recorded in inputs[: max(place, 0)]:
        replay_input(game, recorded, change.throws)
    if place >= 0 and isinstance(old := inputs[place][0], ev.BlockFiled):
        # The ledger must still remember the old block's message, or it could be filed again.
        screening.candidates[0].key, screening.candidates[0].sent = old.message, old.sent
    with _reserved(game, set(ids[place + 1 :])):
        file_screened(game, screening, remember=False)
    return inputs[place + 1 :]


def _play_altered(game: Game, inputs: list[RecordedInput], change: Alteration, history: History) -> None:
    """New blocks follow their actor's last, or replace it. If there is none, they go in just before orders are run."""
    waiting: dict[tuple[str, bool], Screening] = {}
    if change.orders:
        screening = change.orders.screen(game, last_orders(history, change.turn))
        if problems := [*screening.problems, *screening.unread]:
            raise Refusal(problems)
        if not screening.candidates:
            raise Refusal(screening.passed_over)
        for each in screening.candidates:
            waiting.setdefault((each.actor, each.block.secret), Screening()).candidates.append(each)
    if change.in_place_of:
        inputs = _replace_block(game, inputs, change, waiting.popitem()[1])
    last = {(event.actor, event.secret): event for event, _ in inputs if isinstance(event, ev.BlockFiled)}
    judged: set[str] = set()

    def file_the_rest() -> None:
        for key in [key for key in waiting if key not in last]:
            file_screened(game, waiting.pop(key), remember=False)

    for event, orders in inputs:
        if isinstance(event, ev.BlockFiled) and (key := (event.actor, event.secret)) in waiting and last[key] is event:
            # The ledger must still remember the replaced block's message, or it could be filed again.
            if waiting[key].candidates[0].block.more or event.message:
                replay_input(game, (event, orders))
            file_screened(game, waiting.pop(key), remember=False)
            continue
        if isinstance(event, ev.ResolveAsked) and game.runs_orders(event.through):
            file_the_rest()
            judged |= _judge(game, change.verdicts)
        replay_input(game, (event, orders), change.throws)
    file_the_rest()
    if change.throws:
        change.throws.settle()
    if unused := sorted(change.verdicts.keys() - judged):
        raise Refusal(f'No order that is resolved in turn {change.turn} has the condition "{unused[0][:80]}".')


def _judge(game: Game, verdicts: Mapping[str, bool]) -> set[str]:
    """Gives those verdicts whose conditions are still to be decided, and returns the names that they were given by."""
    state = game.state
    named = {name: conditions_named(state, name) for name in verdicts}
    new = {key: verdicts[name] for name in named for key in named[name] if state.verdicts.get(key) != verdicts[name]}
    if new:
        game.emit(ev.Judged(state.next_id(f"{state.turn}/gm/verdicts/tried"), new))
    return {name for name, keys in named.items() if keys}

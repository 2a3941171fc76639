"""Runs today's rules on the recorded inputs, and names the first result that differs."""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from typing import Any

from msgspec.structs import replace

from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.domain.errors import Illegal, Refusal
from turnledger.domain.game import Game
from turnledger.domain.game.fingerprint import is_fingerprinted, rules_fingerprint
from turnledger.domain.game.readjudication import recorded_inputs, replay_input
from turnledger.domain.schema.facts import ORDER_FAILED
from turnledger.ledger_store import Entry
from turnledger.projections.arithmetic import is_amount, working
from turnledger.projections.described import Describer
from turnledger.projections.history import History
from turnledger.projections.parallel import TurnRange, can_load_by_name, on_ranges, turn_ranges
from turnledger.projections.sentences import figure_text


def rules_have_changed(history: History, first: int, fingerprints: Collection[str]) -> bool:
    """Whether today's rules give other results than the recorded ones, in any turn from `first` on.

    `fingerprints` are those that the turns recorded. If they are all today's, the rules need not be run to know.
    """
    installed = history.installed
    is_covered = installed is None or (can_load_by_name(installed) and is_fingerprinted(installed))
    if is_covered and set(fingerprints) == {rules_fingerprint(history.rules)}:
        return False
    with on_ranges(history, first_difference, rerun_ranges(history, first)) as differences:
        return any(differences)


def rerun_ranges(history: History, first: int) -> list[TurnRange]:
    """The turns from `first` on, as ranges that can be run again each by itself."""
    if first > history.setup_turn:
        return turn_ranges(history, first, history.open_turn)
    # The setup closes only when the first turn opens, so the two stay together.
    start, *rest = turn_ranges(history, first + 1, history.open_turn)
    return [TurnRange(first, start.last), *rest]


def entries_in(history: History, turns: TurnRange) -> Iterator[Entry]:
    """A range's entries. The one that has the setup starts at the ledger's first, whatever turn that claims."""
    return history.entries(0 if turns.first == history.setup_turn else turns.first, turns.last)


def first_difference(history: History, turns: TurnRange) -> str | None:
    """Runs a range of turns again from the recorded state at its start, and describes the first result that differs."""
    return Rerun(history, turns).run()


class Rerun:
    """A range of turns, played again under today's rules and compared with the record."""

    def __init__(self, history: History, turns: TurnRange) -> None:
        self.history, self.turns = history, turns
        self.game = Game(history.rules, None if turns.first == history.setup_turn else history.state(turns.first - 1))
        self.describer = Describer(history.rules, self.game.state.name_of)
        self.exact = True
        """Whether every event and every seal so far is the recorded one to the byte."""
        # The two need not be cut into entries alike: the setup closes only when the first turn opens.
        self._recorded: deque[tuple[int, ev.Event]] = deque()
        self._made: deque[tuple[int, ev.Event]] = deque()

    def run(self, on_made: Callable[[list[ev.Event]], None] = lambda events: None) -> str | None:
        """Describes the first result that differs, if any does. `on_made` is given the events that the rules make."""
        recorded_seals, made_seals, made_count = [], [], 0
        for entry in entries_in(self.history, self.turns):
            try:
                for move in recorded_inputs(self.history.inputs_of(entry)):
                    replay_input(self.game, move)
            except (Refusal, Illegal) as error:
                return f"In turn {entry.turn}, today's rules refuse what the ledger has: {error}"
            batches = self.game.take_batches()
            made = [event for batch in batches for event in batch.events]
            if difference := self._compare(entry, codec.encode(made)):
                return difference
            on_made(made)
            # A seal is of the state after its entry, so each is noted with the number of events that it follows.
            for batch in batches:
                made_count += len(batch.events)
                made_seals += [(made_count, batch.seal, self.history.version)] if batch.seal else []
            recorded_count = made_count + len(self._recorded) - len(self._made)
            recorded_seals += [(recorded_count, entry.seal, entry.schema)] if entry.seal else []
        self.exact = self.exact and recorded_seals == made_seals
        if self._recorded:
            return self._difference(*self._recorded[0], None)
        return self._difference(self._made[0][0], None, self._made[0][1]) if self._made else None

    def _compare(self, entry: Entry, made: bytes) -> str | None:
        if made == entry.payload and not (self._recorded or self._made):  # Equal bytes spare a fifth of the time.
            return None
        self._recorded += ((entry.turn, event) for event in self.history.events_of(entry))
        self._made += ((entry.turn, event) for event in codec.decode(made))
        while self._recorded and self._made:
            (turn, was), (_, now) = self._recorded.popleft(), self._made.popleft()
            if was != now and _unworded(was) != _unworded(now):
                return self._difference(turn, was, now)
            self.exact = self.exact and codec.encode(was) == codec.encode(now)
        return None

    def _difference(self, turn: int, was: ev.Event | None, now: ev.Event | None) -> str:
        phase = getattr(was, "phase", "") or getattr(now, "phase", "")
        old, new = self._told(was), self._told(now)
        if old == new:
            detail = next(((a, b) for a, b in self._details(was, now) if a != b), ("", ""))
            old, new = f"{old} ({detail[0]})", f"{new} ({detail[1]})"
        where = f"turn {turn}" + f", {phase} phase" * bool(phase)
        return f"Today's rules first differ in {where}.\n  The ledger has: {old}\n  The rules give: {new}"

    def _told(self, event: ev.Event | None) -> str:
        if event is None:
            return "nothing more"
        if not isinstance(event, ev.Outcome):
            return self.describer.text(event) + (f" [{event.id}]" if isinstance(event, ev.Roll | ev.Input) else "")
        known = event.kind in self.describer.narrator.facts
        return f"{self.describer.text(event) if known else event.kind} [{event.rule}]"

    def _details(self, was: Any, now: Any) -> Iterator[tuple[str, str]]:
        """Pairs of details in which two events with the same sentence may differ, the most useful first."""
        if isinstance(was, ev.Outcome):
            for name in was.figures | now.figures:
                yield _figure(name, was.figures.get(name)), _figure(name, now.figures.get(name))
            for n in range(max(len(was.changes), len(now.changes))):
                yield self._change(was.changes[n : n + 1]), self._change(now.changes[n : n + 1])
        # The fields of an input may hold the seed or a secret.
        if not isinstance(was, ev.Founded | ev.TurnOpened | ev.DiceSet):
            for name in was.__struct_fields__:
                yield f"{name}: {getattr(was, name)}", f"{name}: {getattr(now, name)}"

    def _change(self, one_or_none: list[ev.Change]) -> str:
        for c in one_or_none:
            place = " ".join(filter(None, [self.describer.name_of(c.entity), c.field, c.key]))
            return f"{place}: {figure_text(c.before)} → {figure_text(c.after)}, seen by {c.audience or 'no one'}"
        return "no further change"


def _figure(name: str, figure: Any) -> str:
    return f"{name}: {(is_amount(figure) and working(figure)) or figure_text(figure)}"


def _unworded(event: ev.Event) -> ev.Event:
    """An event without the sentence that says why it failed, which a later version may word differently."""
    if isinstance(event, ev.Lapsed):
        return replace(event, reason="")
    if isinstance(event, ev.Outcome) and event.kind == ORDER_FAILED.kind:
        return replace(event, figures=event.figures | {"reason": ""})
    return event

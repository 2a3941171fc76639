"""The flow of a campaign: founding it, opening a turn, resolving its phases and closing it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.audience import GM
from turnledger.domain.beacons import beacon_for
from turnledger.domain.engine.computed import ComputedFields
from turnledger.domain.engine.creation import create_entities, rule_violations
from turnledger.domain.engine.turn import Turn
from turnledger.domain.errors import Illegal, Refusal
from turnledger.domain.game.batches import EventBatch, UnsavedEvents
from turnledger.domain.game.fingerprint import rules_fingerprint
from turnledger.domain.game.phases import expire, run_phase
from turnledger.domain.ids import slug
from turnledger.domain.lazy import LazyModule
from turnledger.domain.orders.filing import autofile, file_standing
from turnledger.domain.registry import rules_in_force
from turnledger.domain.rulings.apply import apply_ruling
from turnledger.domain.schema import facts
from turnledger.domain.schema.conditional import phases_of
from turnledger.domain.schema.forms import Ruling
from turnledger.domain.schema.ruleset import Phase, RuleSet
from turnledger.domain.schema.values import unknown
from turnledger.domain.state import State, apply
from turnledger.domain.table_dice import TableRolls
from turnledger.domain.worlds import load_world

if TYPE_CHECKING:
    from turnledger.domain.game import amendments, free_rolls
else:
    amendments = LazyModule("turnledger.domain.game.amendments")
    free_rolls = LazyModule("turnledger.domain.game.free_rolls")

SecretSource = Callable[[int], ev.Dice]
"""Draws the secret of the turn with a given number."""
Hold = bool | Literal["questions"]
"""Whether to keep a turn open after its last phase: always, never, or only if it has raised questions."""


class Game:
    """A state and its rule set. Each method takes an input and collects the events that follow from it.

    After a `Refusal` the game may be half changed, and must be thrown away.
    """

    def __init__(self, rules: RuleSet, state: State | None = None) -> None:
        self.state = state or State()
        self.rules = rules_in_force(self.state, rules)
        self._unsaved = UnsavedEvents(self.state)

    @cached_property
    def turn(self) -> Turn:
        return Turn(load_world(self.rules, self.state).index, self._unsaved.open)

    @cached_property
    def computed(self) -> ComputedFields:
        return ComputedFields(self.turn.index, self.turn.recorder)

    def load_rules(self) -> None:
        """Takes up the rules that the state has just been given."""
        self.rules = rules_in_force(self.state, self.rules)
        for built_on_them in ("turn", "computed"):
            vars(self).pop(built_on_them, None)

    def amend(self, amended: ev.Amended) -> None:
        """Puts new rules in force, and fills in what the event says of them."""
        amendments.amend(self, amended)

    def emit(self, *events: ev.Event) -> None:
        """Records inputs that no rule acts on."""
        self._unsaved.open += events
        apply(self.state, events)

    def take_batches(self) -> list[EventBatch]:
        """Hands over the events made since the last call."""
        if self._unsaved.open:
            self._unsaved.end_batch()
        return self.take_closed_batches()

    def take_closed_batches(self) -> list[EventBatch]:
        """Hands over only whole turns, so that long work makes one entry a turn."""
        batches, self._unsaved.batches = self._unsaved.batches, []
        return batches

    def unsaved(self) -> list[ev.Event]:
        """The events that have not been handed over yet."""
        return [event for batch in self._unsaved.batches for event in batch.events] + self._unsaved.open

    def found(self, founded: ev.Founded) -> list[tuple[str, Illegal]]:
        """Records the setup as the turn before the first. Returns the id of each entity that breaks a rule, and why."""
        self.emit(founded)
        self.load_rules()
        problems = list(create_entities(self.turn, founded.entities, facts.SET_UP))
        problems = problems or list(rule_violations(self.turn, [row["id"] for row in founded.entities]))
        if not problems:
            if self.rules.tidy:
                self.rules.tidy(self.turn)
            self._record_computed()
        return problems

    def open(self, opened: ev.TurnOpened) -> None:
        if self.state.used:
            self._close()  # The setup stays open until now, so that a what-if can add rulings to it.
        self.emit(opened)
        file_standing(self.turn)
        self._record_computed()

    def open_next(self, draw: SecretSource, reserved: list[ev.Dice] | None = None) -> None:
        """Opens the next turn. A secret that was drawn for it before an undo is in `reserved`, and is used again."""
        number, reserved = self.state.turn + 1, reserved or []
        dice = next((dice for dice in reserved if dice.turn == number), None) or draw(number)
        later = [each for each in reserved if each.turn > number]
        self.open(ev.TurnOpened(f"{number}/gm/open", dice, later, rules_fingerprint(self.rules)))

    def phases_through(self, through: str = "") -> list[Phase]:
        """The phases still to run, up to and including one."""
        left = [phase for phase in self.rules.phases if phase.name not in self.state.done]
        names = [phase.name for phase in left]
        if not through:
            return left
        if slug(through) in self.state.done:
            raise Refusal(f"The {slug(through)} phase of turn {self.state.turn} has been resolved already.")
        if slug(through) not in names:
            raise Refusal(str(unknown("phase", through, names)))
        return left[: names.index(slug(through)) + 1]

    def runs_orders(self, through: str) -> bool:
        """Whether resolving through a phase would reach one that has orders."""
        ordered = {form.phase or self.rules.action_phase for form in self.turn.index.forms.values()}
        return any(phase.name in ordered for phase in self.phases_through(through))

    def play(
        self,
        draw: SecretSource,
        through: str = "",
        beacon: str = "",
        throws: TableRolls | None = None,
        hold: Hold = False,
    ) -> None:
        """A GM's request to resolve: files for `npc` actors, runs the phases, and opens the next turn if it may."""
        state, phases, reserved = self.state, self.phases_through(through), self.state.reserved
        if hold and state.held:
            raise Refusal(f"Turn {state.turn} is held already.", hints.CLOSE_TURN)
        beacon = beacon_for(state, phases, beacon)
        if self.runs_orders(through):
            autofile(self.turn, everyone=False)
        self.resolve(ev.ResolveAsked(state.next_id(f"{state.turn}/gm/resolve"), slug(through), beacon), throws, hold)
        if throws:
            throws.settle()
        if not state.open:
            self.open_next(draw, reserved)

    def resolve(self, asked: ev.ResolveAsked, throws: TableRolls | None = None, hold: Hold = False) -> None:
        """Runs phases, and closes the turn after the last unless it is held. `hold` is written into `asked`."""
        state, mark = self.state, len(self._unsaved.open)
        phases = self.phases_through(asked.through)
        beacon = asked.beacon or next(filter(None, reversed(state.done.values())), "")
        self.emit(asked)
        self._run_phases(phases, beacon, throws)
        if throws and throws.bound:
            # Only now is it known which rolls the lines matched, but the input belongs before them.
            entered = ev.TableDice(state.next_id(f"{state.turn}/gm/dice"), throws.bound)
            self._unsaved.open.insert(mark, entered)
            apply(state, [entered])
            throws.bound = {}
        finished = len(state.done) == len(self.rules.phases)
        if finished and hold:
            raised = any(question["turn"] == state.turn for question in state.campaign["questions"].values())
            asked.hold = raised or hold != "questions"
            apply(state, [asked])
        if state.held or not finished:
            self._record_computed()
        else:
            expire(self.turn)
            self._close()

    def _run_phases(self, phases: list[Phase], beacon: str, throws: TableRolls | None) -> None:
        state, recorder, roller = self.state, self.turn.recorder, self.turn.roller
        orders: defaultdict[str, list[ev.OrderGiven]] = defaultdict(list)
        for actor in sorted(state.orders):
            for given in state.orders[actor]:
                if given.id not in state.lapsed:
                    for name in set(phases_of(given)):
                        orders[name].append(given)
        roller.table_rolls = throws
        for phase in phases:
            recorder.phase, roller.beacon = phase.name, state.dice.beacons.get(phase.name, beacon)
            run_phase(self.turn, phase, orders[phase.name])
            self.emit(ev.PhaseResolved(phase.name, roller.beacon))
        recorder.phase, roller.beacon, roller.table_rolls = "", "", None

    def _close(self) -> None:
        self._record_computed()
        self.emit(ev.TurnClosed(self.state.turn))
        self.turn.index.forget_orders()
        self._end_closed_batch()

    def _record_computed(self) -> None:
        self.computed.record()

    def _end_closed_batch(self) -> None:
        self._unsaved.end_batch(closes_turn=True)

    def rule(
        self,
        lines: Sequence[str | Ruling],
        reason: str,
        audience: str = GM,
        answers: str | None = None,
        ruling_id: str = "",
        lapsed: dict[str, dict[str, Any]] | None = None,
        plain_words: bool = True,
        rolls: dict[str, str] | None = None,
    ) -> ev.Ruled:
        ruling_id = ruling_id or self.state.next_id(f"{self.state.turn}/gm/ruling/{audience}")
        ruled = ev.Ruled(ruling_id, [], reason, audience, answers, lapsed=lapsed or {}, rolls=rolls or {})
        apply_ruling(self.turn, ruled, lines, plain_words)
        self._record_computed()
        return ruled

    def note(self, text: str, audience: str, headline: bool = False) -> None:
        self.emit(ev.Noted(self.state.next_id(f"{self.state.turn}/gm/note/{audience}"), text, audience, headline))

    def ask_roll(self, notation: str, purpose: str, audience: str) -> ev.Roll:
        """Makes a free roll, or a check."""
        asked = ev.RollAsked(free_rolls.free_roll_id(self.state, audience), notation, purpose, audience)
        try:
            roll = free_rolls.roll_freely(self.turn, asked).roll
        except Illegal as error:
            raise Refusal(str(error), "Nothing was recorded.") from None
        assert roll is not None
        return roll

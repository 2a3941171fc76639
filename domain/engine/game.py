"""The turn engine: takes inputs, runs the rules on them, and hands back the events."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from hashlib import sha256
from itertools import chain, groupby
from operator import attrgetter
from typing import Any

from msgspec import Raw, Struct

from turnledger.domain import events as ev
from turnledger.domain.audience import GM
from turnledger.domain.dice import face_total, read_notation
from turnledger.domain.engine.computed import Computer
from turnledger.domain.engine.early import carry_out_together
from turnledger.domain.engine.turn import Turn
from turnledger.domain.errors import Illegal, Refusal
from turnledger.domain.founding.drafting import enter, illegalities
from turnledger.domain.ids import slug
from turnledger.domain.orders.filing import autofile, file_standing
from turnledger.domain.schema import facts
from turnledger.domain.schema.ruleset import Phase, RuleSet
from turnledger.domain.schema.values import unknown
from turnledger.domain.state import State, apply
from turnledger.domain.table_dice import Throws

Draw = Callable[[int], ev.Dice]
"""Draws the secret of a turn."""


class Page(Struct):
    """Events of one turn, which make one entry. One that closes the turn has the state's snapshot and digest."""

    turn: int
    events: list[ev.Event]
    seal: str = ""
    snapshot: bytes | None = None


class Game:
    """A state and its rule set. After a `Refusal` it may be half changed, and is to be thrown away."""

    def __init__(self, rules: RuleSet, state: State | None = None) -> None:
        self.rules = rules
        self.state = state or State()
        self._events: list[ev.Event] = []
        self._pages: list[Page] = []
        self._rows: dict[str, Raw] = {}

    @cached_property
    def turn(self) -> Turn[Any, Any]:
        return Turn(self.rules, self.state, self._events)

    @cached_property
    def computer(self) -> Computer:
        return Computer(self.turn)

    def emit(self, *events: ev.Event) -> None:
        """Records inputs that no rule acts on."""
        self._events += events
        apply(self.state, events)

    def pages(self) -> list[Page]:
        """Hands over the events made since the last call."""
        if self._events:
            self._end_page(self.state.turn)
        return self.closed_pages()

    def closed_pages(self) -> list[Page]:
        """Hands over only whole turns, so that long work makes one entry a turn."""
        pages, self._pages = self._pages, []
        return pages

    def unsaved(self) -> list[ev.Event]:
        """The events that have not been handed over yet."""
        return list(chain(*(page.events for page in self._pages), self._events))

    def _end_page(self, turn: int, closes: bool = False) -> None:
        page = Page(turn, self._events[:])
        for entity in {change.entity for e in page.events if type(e) is ev.Outcome for change in e.changes}:
            self._rows.pop(entity, None)
        if closes:
            page.snapshot = self.state.snapshot(self._rows)
            page.seal = sha256(page.snapshot).hexdigest()
        self._pages.append(page)
        self._events.clear()

    def found(self, founded: ev.Founded) -> list[tuple[str, Illegal]]:
        """Records the setup as the turn before the first. Returns the entities that break a rule, and which."""
        self.emit(founded)
        problems = list(enter(self.turn, founded.entities, facts.SET_UP))
        problems = problems or list(illegalities(self.turn, [row["id"] for row in founded.entities]))
        if not problems:
            if self.rules.tidy:
                self.rules.tidy(self.turn)
            self.computer.record()
        return problems

    def open(self, opened: ev.TurnOpened) -> None:
        if self.state.used:
            self._close()  # The setup stays open until now, so that a what-if can add rulings to it.
        self.emit(opened)
        file_standing(self.turn)
        self.computer.record()

    def open_next(self, draw: Draw, reserved: list[ev.Dice] | None = None) -> None:
        """Opens the next turn. Its secret is drawn only if it never was."""
        number, reserved = self.state.turn + 1, reserved or []
        dice = next((dice for dice in reserved if dice.turn == number), None) or draw(number)
        self.open(ev.TurnOpened(f"{number}/gm/open", dice, [later for later in reserved if later.turn > number]))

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
        ordered = {form.phase or self.rules.action_phase for form in self.turn.cast.forms.values()}
        return any(phase.name in ordered for phase in self.phases_through(through))

    def play(self, draw: Draw, through: str = "", beacon: str = "", throws: Throws | None = None) -> None:
        """A GM's request to resolve: files for `npc` actors, runs the phases, and opens the next turn if it may."""
        state, phases, reserved = self.state, self.phases_through(through), self.state.reserved
        self._check_beacon(phases, beacon)
        if self.runs_orders(through):
            autofile(self.turn, everyone=False)
        self.resolve(ev.ResolveAsked(state.next_id(f"{state.turn}/gm/resolve"), slug(through), beacon), throws)
        if throws:
            throws.settle()
        if not state.open:
            self.open_next(draw, reserved)

    def _check_beacon(self, phases: list[Phase], beacon: str) -> None:
        state = self.state
        fixed = [state.dice.beacons[phase.name] for phase in phases if phase.name in state.dice.beacons]
        if beacon and any(earlier != beacon for earlier in fixed):
            was = f'the beacon "{fixed[0]}"' if fixed[0] else "no beacon"
            raise Refusal(f"Turn {state.turn} was first rolled with {was}, and its dice stand.", "Leave out --beacon.")
        known = beacon or any(state.done.values()) or len(fixed) == len(phases)
        if state.lock and state.lock.beacon_from and not known:
            raise Refusal(f"The lock promised a beacon from: {state.lock.beacon_from}", "Give it with --beacon.")

    def resolve(self, asked: ev.ResolveAsked, throws: Throws | None = None) -> None:
        """Runs phases, and closes the turn after the last."""
        turn, state, mark = self.turn, self.state, len(self._events)
        phases = self.phases_through(asked.through)
        beacon = asked.beacon or next(filter(None, reversed(state.done.values())), "")
        self.emit(asked)
        turn.throws = throws
        orders: defaultdict[str, list[ev.OrderGiven]] = defaultdict(list)
        for actor in sorted(state.orders):
            for given in state.orders[actor]:
                if given.id not in state.lapsed:
                    orders[given.phase].append(given)
        for phase in phases:
            turn.phase, turn.beacon = phase.name, state.dice.beacons.get(phase.name, beacon)
            self._run(phase, orders[phase.name])
            self.emit(ev.PhaseResolved(phase.name, turn.beacon))
        turn.phase, turn.beacon, turn.throws = "", "", None
        if throws and throws.bound:
            # Only now is it known which rolls the lines matched, but the input belongs before them.
            entered = ev.TableDice(state.next_id(f"{state.turn}/gm/dice"), throws.bound)
            self._events.insert(mark, entered)
            apply(state, [entered])
            throws.bound = {}
        if len(state.done) < len(self.rules.phases):
            self.computer.record()
        else:
            self._expire()
            self._close()

    def _run(self, phase: Phase, orders: list[ev.OrderGiven]) -> None:
        """Orders that the rule set does not take up itself run at the end of their phase, so none is dropped."""
        turn, state = self.turn, self.state
        due = [turn.cast.orders.get(given.id) or turn.order_from(given) for given in orders]
        turn.agenda = {giver: list(own) for giver, own in groupby(due, attrgetter("giver"))}
        carry_out_together(turn, [order for order in due if order.early])
        try:
            phase.run(turn)
        except Illegal as error:
            hint = "Nothing was recorded. A ruling may have left something that the rules need missing."
            raise Refusal(f"The {phase.name} phase of turn {state.turn} cannot be resolved. {error}", hint) from None
        for order in due:
            if order.id not in turn.handled:
                turn.carry_out(order)
        turn.agenda, turn.handled = {}, set()

    def _expire(self) -> None:
        turn, campaign = self.turn, self.state.campaign
        for key in sorted(key for key, modifier in campaign["modifiers"].items() if modifier["until"] <= turn.number):
            with turn.outcome(facts.MODIFIER_ENDED, rolls=campaign["modifiers"][key]["rolls"]):
                turn.keep("modifiers", key, None, GM)
        turns = turn.options.question_turns
        for key in sorted(key for key, asked in campaign["questions"].items() if asked["turn"] + turns <= turn.number):
            asked = campaign["questions"][key]
            with turn.outcome(facts.UNANSWERED, asked["actor"], to=asked["audience"], question=key, turns=turns):
                turn.keep("questions", key, None, GM)

    def _close(self) -> None:
        self.computer.record()
        self.emit(ev.TurnClosed(self.state.turn))
        self.turn.cast.orders.clear()
        self._end_page(self.state.turn, closes=True)

    def rule(
        self, lines: Sequence[str], reason: str, audience: str = GM, answers: str | None = None, ruling_id: str = ""
    ) -> ev.Ruled:
        from turnledger.domain.rulings.decree import decree

        ruling_id = ruling_id or self.state.next_id(f"{self.state.turn}/gm/ruling/{audience}")
        ruled = ev.Ruled(ruling_id, [], reason, audience, answers)
        decree(self.turn, ruled, lines)
        self.computer.record()
        return ruled

    def note(self, text: str, audience: str) -> None:
        self.emit(ev.Noted(self.state.next_id(f"{self.state.turn}/gm/note/{audience}"), text, audience))

    def ask_roll(self, notation: str, purpose: str, audience: str) -> ev.Roll:
        asked_id = self.state.next_id(f"{self.state.turn}/gm/asked/{audience}")
        return self.roll_freely(ev.RollAsked(asked_id, notation, purpose, audience))

    def roll_freely(self, asked: ev.RollAsked) -> ev.Roll:
        """A free roll's id counts the turn's free rolls for its audience, so that no wording can fish for faces."""
        dice, roll_id = read_notation(asked.notation), asked.id.replace("/asked/", "/free/", 1)
        faces, source = self.turn.throw(roll_id, asked.audience, dice.sides, dice.count)
        total, modifiers = (face_total(faces, dice.keep) + dice.bonus, {"bonus": dice.bonus} if dice.bonus else {})
        roll = ev.Roll(roll_id, "", GM, "free", asked.audience, dice.sides, faces, total, modifiers, asked.audience)
        roll.luck, roll.source, roll.keep, roll.note = 0, source, dice.keep, asked.purpose
        self.emit(asked, roll)
        return roll

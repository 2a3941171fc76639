"""One branch of a ledger, read as a game: its events, and its state at any turn."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import Any

import msgspec
from msgspec.structs import replace

from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.domain.audience import GM, RESERVED
from turnledger.domain.engine.view import View
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal, Refusal
from turnledger.domain.filter import seen_by
from turnledger.domain.ids import slug
from turnledger.domain.registry import rules_in_force
from turnledger.domain.schema.entities import kind_name
from turnledger.domain.schema.ruleset import Date, RuleSet
from turnledger.domain.schema.shapes import Ref
from turnledger.domain.state import State, apply
from turnledger.domain.worlds import load_world
from turnledger.ledger_store import BranchLog, Entry

ProgressCallback = Callable[[int, int], None]
"""A callback for long work. It is given how much is done, and how much there is."""


class History:
    """One branch as it stood when this was made. Reading it applies recorded changes, and runs no rule.

    `installed` is the rule set whose stored names the events have. A rule file that extends none has no need of one.
    """

    def __init__(self, log: BranchLog, installed: RuleSet | None) -> None:
        self.log = log
        self.installed = installed
        self.version, self._upcast = (installed.version, installed.upcast) if installed else (1, None)
        self._unused_state: State | None = None
        self.branch = log.branch
        self.open_turn = log.head.turn
        self.resolved = self.open_turn - 1

    @cached_property
    def rules(self) -> RuleSet:
        """The rules in force at the head.

        Finding them loads the state, which is kept for the next call of `state_at`.
        """
        if "now" in vars(self):
            return rules_in_force(self.now, self.installed)
        self._unused_state = self.state_at()
        return rules_in_force(self._unused_state, self.installed)

    def events_of(self, entry: Entry) -> list[ev.Event]:
        """An entry's events, unfiltered and under today's stored names."""
        events: list[ev.Event] = self._decoded(entry, codec.decode)
        if entry.schema != self.version and self._upcast:
            return [self._upcast(event, entry.schema) for event in events]
        return events

    def events_for(self, viewer: str, entry: Entry) -> list[ev.Event]:
        """An entry's events, unfiltered, less the figures that `seen_by` would keep from a viewer anyway."""
        if viewer == GM:
            return self.events_of(entry)
        events: list[ev.Event] = self._decoded(self.upcast(entry), partial(codec.decode_for, viewer))
        return events

    def inputs_of(self, entry: Entry) -> Sequence[ev.Stored]:
        """An entry's events, with its rolls and outcomes possibly left unread."""
        current = entry.schema == self.version
        return self._decoded(entry, codec.decode_inputs) if current else self.events_of(entry)

    def headlines_of(self, entry: Entry) -> Sequence[ev.Stored]:
        """An entry's inputs, and a `Headline` for each outcome."""
        headlines: Sequence[ev.Stored] = self._decoded(self.upcast(entry), codec.decode_headlines)
        return headlines

    def events_without_details(self, entry: Entry) -> Sequence[ev.Event]:
        """An entry's events, with the changes and figures of its outcomes left unread."""
        events: Sequence[ev.Event] = self._decoded(self.upcast(entry), codec.decode_without_details)
        return events

    def unparsed(self, entry: Entry) -> Iterator[bytes]:
        """The JSON of each of an entry's events."""
        return map(bytes, self._decoded(self.upcast(entry), codec.split))

    def upcast(self, entry: Entry) -> Entry:
        """An entry as the installed rule set would have stored it."""
        if entry.schema == self.version:
            return entry
        return replace(entry, schema=self.version, payload=codec.encode(self.events_of(entry)))

    def _decoded(self, entry: Entry, decode: Any) -> Any:
        if entry.schema > self.version:
            name = self.installed.name if self.installed else "recorded"
            raise Refusal(
                f"The ledger was written by version {entry.schema} of the {name} rules, "
                f"and version {self.version} is installed.",
                "Upgrade to open it.",
            )
        try:
            return decode(entry.payload)
        except msgspec.DecodeError as error:
            problem = f"Entry {entry.position} of {entry.branch} holds an event that this version does not know"
            raise Refusal(f"{problem}: {error}", "Upgrade Turnledger to open it.") from None

    def fold(self, state: State, entries: Iterable[Entry]) -> State:
        """Applies some entries' events to a state, and returns it."""
        for entry in entries:
            is_current = entry.schema == self.version
            apply(state, self._decoded(entry, codec.decode_to_fold) if is_current else self.events_of(entry))
        return state

    def state_at(self, position: int | None = None) -> State:
        """A new copy of the state after an entry, by default the head."""
        if position is None and self._unused_state:
            state, self._unused_state = self._unused_state, None
            return state
        found = self.log.snapshot(position)
        if found and found[0].schema == self.version:
            return self.fold(State.restore(found[1]), self.log.entries(found[0].position, position))
        return self.fold(State(), self.log.entries(0, position))

    @cached_property
    def now(self) -> State:
        """The state at the head, shared by all who read this history. Do not change it."""
        return self.state_at()

    @cached_property
    def world(self) -> World:
        return load_world(self.rules, self.now)

    @property
    def setup_turn(self) -> int:
        """The turn under which the setup is stored: 0, unless a running game moved in."""
        return int(self.now.campaign["first_turn"]) - 1

    @cached_property
    def founding_actors(self) -> list[str]:
        """The ids of the actors in the setup."""
        kind = kind_name(self.rules.actor)
        return sorted(key for key, fields in self.state(self.setup_turn).record.items() if fields.get(ev.KIND) == kind)

    def turn(self, given: int | None, open_too: bool = False) -> int:
        """The turn that a user means by `--turn`, where 0 is the setup. By default, the last one resolved."""
        if given is None:
            return self.resolved
        turn = given or self.setup_turn
        if turn > self.resolved + open_too:
            last = f"the last was turn {self.resolved}" if self.resolved > self.setup_turn else "none has been"
            raise Refusal(f"Turn {turn} has not been resolved; {last}.")
        if turn < self.setup_turn:
            raise Refusal(f"The ledger starts at turn {self.setup_turn + 1}.", "Turn 0 is the setup.")
        return turn

    def state(self, turn: int | None = None) -> State:
        """A new copy of the state as a turn left it, by default as it is now."""
        return self.state_at(None if turn is None else self.log.end_of(turn))

    def view(self, viewer: str, turn: int | None = None) -> View:
        return View(self.world if turn is None else load_world(self.rules, self.state(turn)), viewer)

    def view_as(self, viewer: str, turn: int | None = None) -> View:
        """The view that a user means by `--as` and `--turn`."""
        return self.view(self.viewer(viewer), None if turn is None else self.turn(turn))

    def entries(self, first: int = 0, last: int | None = None) -> Iterator[Entry]:
        """The entries in effect of a range of turns, both ends included."""
        after = self.log.end_of(first - 1) if first > 0 else 0
        return self.log.entries(after, None if last is None else self.log.end_of(last))

    def events(self, first: int = 0, last: int | None = None) -> Iterator[ev.Event]:
        """The unfiltered events of a range of turns."""
        return chain.from_iterable(map(self.events_of, self.entries(first, last)))

    def inputs(self, first: int = 0, last: int | None = None) -> Iterator[ev.Stored]:
        """The same, with the rolls and outcomes possibly left unread."""
        return chain.from_iterable(map(self.inputs_of, self.entries(first, last)))

    def seen(self, viewer: str, first: int = 0, last: int | None = None) -> Iterator[tuple[Entry, ev.Event]]:
        """What a viewer may see of the events of a range of turns."""
        for entry in self.entries(first, last):
            for event in self.events_of(entry):
                if (visible := seen_by(viewer, event)) is not None:
                    yield entry, visible

    def viewer(self, name: str) -> str:
        """The audience that a user means by `--as` or `--to`. An actor who has left can still be read as."""
        key = slug(name)
        if key in RESERVED or (key in self.now.campaign["retired"] and self.world.lookup(key) is None):
            return key
        try:
            return self.world.identify(name, Ref.ACTOR)
        except Illegal as error:
            raise Refusal(str(error), "An audience is an actor's name, `public` or `gm`.") from None

    def date(self, turn: int) -> Date:
        return self.rules.date(self.world.options, turn)

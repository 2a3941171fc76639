"""The one write path. Every use case that records something calls `write`, or for a new ledger, `write_first`."""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import TypeVar

from msgspec.structs import replace

from turnledger.commands.session import Location, Session
from turnledger.commands.turn_secrets import secret_source, set_dice, use_throwaway_dice
from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.domain.errors import Refusal
from turnledger.domain.game import EventBatch, Game, SecretSource
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.ledger_store import BranchLog, Conflict, Ledger, NewEntry

T = TypeVar("T")
_RETRY_SECONDS = 60.0


class UnitOfWork:
    """One attempt at a command: the branch as it stood when the attempt began, who is calling, and the time."""

    def __init__(self, campaign: Session, label: str) -> None:
        self.campaign = campaign
        self.label = label
        self.caller = campaign.caller
        self.now = campaign.clock()
        self.history = campaign.history()
        self.log = self.history.log
        self.recorded: BranchLog | None = None
        """The branch that was written to, once something has been."""
        self._game: Game | None = None
        self._check_expectation()

    def _check_expectation(self) -> None:
        turn, head, open_turn = self.campaign.expected_turn, self.campaign.expected_head, self.history.open_turn
        if turn is not None and turn != open_turn:
            how = "has been resolved already" if turn < open_turn else "is not open yet"
            raise Refusal(f"Turn {turn} {how}. The open turn is {open_turn}.")
        if head is not None and head != self.log.head.hash:
            raise Refusal("The campaign has changed since you last looked.", "Nothing was recorded. Look again.")

    @property
    def game(self) -> Game:
        """The game at the branch's head, for this attempt alone to change."""
        if self._game is None:
            cached = self.campaign.game_cache.pop(self.log.head.hash, None)
            self._game = cached or Game(self.history.rules, self.history.state())
        return self._game

    def prepare_dice(self, throwaway: bool = False) -> SecretSource:
        """Gives the source of later turns' secrets. A branch first gets its own dice, so as not to show canon's future.

        `throwaway` dice say nothing of the real ones, and are for previews.
        """
        if throwaway:
            return use_throwaway_dice(self.game)
        log, state = self.log, self.game.state
        draw = secret_source(state.campaign["seed"], "" if log.is_canon else log.branch)
        if not log.is_canon and state.dice.stand_in != log.branch:
            # A beacon in use keeps its source.
            set_dice(self.game, replace(draw(state.turn), sources=state.dice.sources))
        return draw

    def rehearsal(self) -> Game:
        """Another game at the branch's head, with throwaway dice, on which to try a command first."""
        game = Game(self.history.rules, self.history.state())
        use_throwaway_dice(game)
        return game

    def append(
        self, batches: Iterable[EventBatch], returns_to: int | None = None, continues: bool = False
    ) -> BranchLog:
        """Records batches on this branch, and returns the branch with them.

        `returns_to` is the position that an undo goes back to. `continues` makes them part of the last command.
        """
        entries = self._entries(batches, returns_to)
        if continues:
            entries = (replace(entry, starts=False) for entry in entries)
        self.recorded = self.campaign.ledger.append(self.log, entries)
        if self._game and returns_to is None:
            self.campaign.game_cache.clear()
            self.campaign.game_cache[self.recorded.head.hash] = self._game
        return self.recorded

    def branch(self, name: str, shared: int, about: Callable[[], bytes], batches: Iterable[EventBatch]) -> None:
        """Records batches on a new branch, which shares this one's entries up to the position `shared`."""
        entries = encode_batches(self._attributed(batches, at_end=True), self.label, self._rules)
        self.recorded = self.campaign.ledger.branch(name, self.log, shared, about, entries)

    def promote(self, leaving: Iterable[EventBatch], successor: BranchLog, arriving: Iterable[EventBatch]) -> None:
        """Records `leaving` on this branch and `arriving` on `successor`, which takes its place as canon."""
        self.recorded = self.campaign.ledger.promote(
            self.log, self._entries(leaving), successor, self._entries(arriving)
        )

    @property
    def _rules(self) -> RuleSet:
        """The game's rules if it is loaded, since the history would load the state again to find them."""
        return self._game.rules if self._game else self.history.rules

    def _entries(self, batches: Iterable[EventBatch], returns_to: int | None = None) -> Iterator[NewEntry]:
        return encode_batches(self._attributed(batches), self.label, self._rules, returns_to)

    def _attributed(self, batches: Iterable[EventBatch], at_end: bool = False) -> Iterable[EventBatch]:
        """The batches with the caller's name at their start or, if they start by replaying the past, at their end."""
        if not self.caller:
            return batches

        def name_in(turn: int) -> ev.Attributed:
            return ev.Attributed(f"{turn}/gm/by/{self.log.head.hash[:8]}", self.caller, self.label)

        def named() -> Iterator[EventBatch]:
            batch = None
            for number, batch in enumerate(batches):
                yield batch if number or at_end else replace(batch, events=[name_in(batch.turn), *batch.events])
            if batch and at_end:
                yield EventBatch(batch.turn, [name_in(batch.turn)])

        return named()


def write(campaign: Session, label: str, act: Callable[[UnitOfWork], T], same_turn: bool = False) -> T:
    """Runs a command and records all that it made, or nothing. `label` is the command's stored name.

    `act` changes `work.game`, whose events are then appended, unless it has recorded something itself. If another
    writer gets in first, `act` is run again on the new state, after the caller's expectation is checked again.
    With `same_turn`, that retry is refused if the other writer has moved on to another turn.
    """
    deadline, pause = time.monotonic() + _RETRY_SECONDS, 0.004
    while True:
        work = UnitOfWork(campaign, label)
        try:
            result = act(work)
            if work.recorded is None:
                work.append(work.game.take_batches())
            return result
        except Conflict:
            if time.monotonic() > deadline:
                raise
        if same_turn:
            campaign = campaign.expecting(turn=work.history.open_turn)
        time.sleep(pause * secrets.randbelow(100) / 100)
        pause = min(pause * 2, 0.25)


def write_first(location: Location, game: Game) -> Ledger:
    """Creates a ledger that holds a newly founded game. With no history yet, there is no head to check or race for."""
    about = codec.encode({"rules": game.rules.file.extends if game.rules.file else game.rules.name})
    return Ledger.create(location, encode_batches(game.take_batches(), "new", game.rules), about)


def dry_run(campaign: Session, act: Callable[[UnitOfWork], T]) -> T:
    """Runs a command on `work.game` as `write` would, and throws its events away."""
    return act(UnitOfWork(campaign, ""))


def encode_batches(
    batches: Iterable[EventBatch], label: str, rules: RuleSet, returns_to: int | None = None
) -> Iterator[NewEntry]:
    """One command's batches of events, as entries for the store."""

    def encode(number: int, batch: EventBatch) -> NewEntry:
        payload = codec.encode(batch.events)
        return NewEntry(batch.turn, label, payload, rules.version, number == 0, returns_to, batch.seal, batch.snapshot)

    # A loop would hold each batch's events until the next was made, and two would not fit the processor's cache.
    return map(encode, count(), batches)

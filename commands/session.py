"""What every use case stands on: an open ledger, a branch of it, and one way to append a command."""

import os
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from hashlib import sha256
from itertools import count
from typing import Any, Self, TypeVar

import msgspec

from turnledger.domain import codec, limits
from turnledger.domain import events as ev
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.engine.game import Draw, Game, Page
from turnledger.domain.errors import Problem, Refusal, did_you_mean
from turnledger.domain.founding.rawsetup import RawSetup
from turnledger.domain.ids import slug
from turnledger.domain.registry import rule_set
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.ledger_store import MAIN, Conflict, Draft, Ledger, Line
from turnledger.projections.history import History

T = TypeVar("T")
Location = str | os.PathLike[str]
Progress = Callable[[int, int], None]
"""Told how much of some long work is done, and how much there is."""
_PATIENCE = 60.0


def drafts_of(pages: Iterable[Page], label: str, rules: RuleSet, returns_to: int | None = None) -> Iterator[Draft]:
    """One command's pages, ready for the store."""

    def draft(number: int, page: Page) -> Draft:
        payload = codec.encode(page.events)
        return Draft(page.turn, label, payload, rules.version, number == 0, returns_to, page.seal, page.snapshot)

    # A loop would hold each page's events until the next was made, and two would not fit the processor's cache.
    return map(draft, count(), pages)


def drawer(seed: str | None, stand_in: str = "") -> Draw:
    """Draws turn secrets: at random, or from a seed. `stand_in` names a branch that is not canon."""

    def draw(turn: int) -> ev.Dice:
        secret = secrets.token_hex(32) if seed is None else sha256(codec.encode([seed, stand_in, turn])).hexdigest()
        return ev.Dice(turn, secret, stand_in)

    return draw


def checked_text(text: str, what: str) -> str:
    """Words that will go on the record."""
    text = text.strip()
    if not text:
        raise Refusal(f"{what} is empty.")
    if len(text) > limits.TEXT_LENGTH:
        raise Refusal(f"{what} is longer than {limits.TEXT_LENGTH:,} characters.")
    if any("\ud800" <= char <= "\udfff" for char in text):
        raise Refusal(f"{what} has bytes that are not text in this terminal's encoding.")
    return text


def retrying(attempt: Callable[[], T]) -> T:
    """Tries again, from fresh state, for as long as others keep appending first."""
    deadline, pause = time.monotonic() + _PATIENCE, 0.004
    while True:
        try:
            return attempt()
        except Conflict:
            if time.monotonic() > deadline:
                raise
            time.sleep(pause * secrets.randbelow(100) / 100)
            pause = min(pause * 2, 0.25)


class Session:
    """With no `branch` it follows canon, whichever branch that is at the time."""

    def __init__(self, ledger: Ledger, branch: str | None = None) -> None:
        self.ledger = ledger
        self.branch = None if branch is None else self.branch_named(branch)
        self.differences: list[Problem] = []
        """After `create`: the setup's computed values that are not what the rules give."""
        self._games: dict[str, Game] = {}

    @classmethod
    def open(cls, location: Location, branch: str | None = None) -> Self:
        ledger = Ledger.open(location)
        try:
            return cls(ledger, branch)
        except BaseException:
            ledger.close()
            raise

    @classmethod
    def create(
        cls, location: Location, setup: Location | RawSetup | Mapping[str, Any], seed: str | None = None
    ) -> Self:
        """Founds a campaign on a setup file, or on a mapping shaped like one, and opens its first turn."""
        from turnledger.domain.founding.setup import found

        game, differences = found(read_setup(setup), seed and checked_text(seed, "The seed"))
        game.open_next(drawer(game.state.campaign["seed"]))
        about = codec.encode({"rules": game.rules.name})
        campaign = cls(Ledger.create(location, drafts_of(game.pages(), "new", game.rules), about))
        campaign.differences = differences
        return campaign

    def close(self) -> None:
        self.ledger.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def on(self, branch: str | None) -> Self:
        """The same open ledger, on another branch."""
        return type(self)(self.ledger, branch)

    def branch_named(self, name: str) -> str:
        """The branch that a user means. `canon` is whichever is."""
        branches = self.ledger.branches()
        if slug(name) == "canon":
            return self.ledger.canon()
        if slug(name) not in branches:
            raise Refusal(
                f'There is no branch "{name[:60]}".{did_you_mean(name, branches)}', "`turnledger branches` lists them."
            )
        return slug(name)

    @cached_property
    def rules(self) -> RuleSet:
        return rule_set(msgspec.json.decode(self.ledger.branches()[MAIN].about)["rules"])

    def history(self) -> History:
        """The branch as it stands now."""
        return History(self.ledger.line(self.branch), self.rules)

    @property
    def head(self) -> str:
        """The hash that vouches for everything on the branch so far."""
        return self.ledger.line(self.branch).head.hash

    def _audience(self, public: bool, to: str | None) -> str:
        if public and to:
            raise Refusal("Address it to the public or to one actor, not both.")
        return PUBLIC if public else self.history().viewer(to) if to else GM

    def _game(self, line: Line) -> Game:
        """A game at the line's head, for one caller alone: the one that the last command left, if it still is."""
        return self._games.pop(line.head.hash, None) or Game(self.rules, History(line, self.rules).state())

    def _draw(self, game: Game, line: Line) -> Draw:
        """Readies a game to roll. Off canon it gets other dice, or a branch would show canon's future."""
        draw = drawer(game.state.campaign["seed"], "" if line.is_canon else line.branch)
        if not line.is_canon and game.state.dice.stand_in != line.branch:
            game.emit(ev.DiceSet(game.state.next_id(f"{game.state.turn}/gm/dice"), draw(game.state.turn)))
        return draw

    def _write(
        self, label: str, act: Callable[[Game, Line], T], pages: Callable[[Game], Iterable[Page]] = Game.pages
    ) -> T:
        """Runs a command on the head's state and appends all that it made, or nothing."""

        def attempt() -> T:
            line = self.ledger.line(self.branch)
            game = self._game(line)
            result = act(game, line)
            line = self.ledger.append(line, drafts_of(pages(game), label, self.rules))
            self._games = {line.head.hash: game}
            return result

        return retrying(attempt)


def read_setup(setup: Location | RawSetup | Mapping[str, Any]) -> RawSetup:
    from turnledger.commands import intake
    from turnledger.domain.founding.setup import columns_of, from_mapping

    if isinstance(setup, RawSetup):
        return setup
    return from_mapping(setup) if isinstance(setup, Mapping) else intake.read_setup(setup, columns_of)

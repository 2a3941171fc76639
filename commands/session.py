"""`Session`: an open ledger, the branch to work on, and who is working. Every use case takes one."""

from collections.abc import Callable
from copy import copy
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Self, TypeVar

import msgspec

from turnledger.domain import hints
from turnledger.domain.errors import Problem, Refusal, did_you_mean
from turnledger.domain.ids import slug
from turnledger.domain.registry import rule_set
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.ledger_store import MAIN, Ledger
from turnledger.ledger_store.locations import Location as Location
from turnledger.projections.history import History
from turnledger.projections.history import ProgressCallback as ProgressCallback

if TYPE_CHECKING:
    from turnledger.domain.game import Game

Clock = Callable[[], datetime]
AnySession = TypeVar("AnySession", bound="Session")


def system_clock() -> datetime:
    return datetime.now(UTC)


class Session:
    """An open ledger and one branch of it. With no `branch` it follows canon, whichever branch that is at the time."""

    def __init__(self, ledger: Ledger, branch: str | None = None) -> None:
        self.ledger = ledger
        self.branch = None if branch is None else self.branch_named(branch)
        self.differences: list[Problem] = []
        """After `create`: the setup's computed values that are not what the rules give."""
        self.caller = ""
        self.clock: Clock = system_clock
        self.expected_turn: int | None = None
        self.expected_head: str | None = None
        self.game_cache: dict[str, Game] = {}
        """The game that the last write left, by head hash, so that the next write need not load it."""

    @classmethod
    def open(cls, location: Location, branch: str | None = None) -> Self:
        """Opens a ledger: a file, or a `postgresql://` URL."""
        ledger = Ledger.open(location)
        try:
            return cls(ledger, branch)
        except BaseException:
            ledger.close()
            raise

    def close(self) -> None:
        self.ledger.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def on(self, branch: str | None) -> Self:
        """The same open ledger, on another branch."""
        other = type(self)(self.ledger, branch).acting_as(self.caller, self.clock)
        return other.expecting(self.expected_turn, self.expected_head)

    def acting_as(self, caller: str = "", clock: Clock | None = None) -> Self:
        """The same campaign, with writes made by a named caller and timed by `clock`."""
        other = copy(self)
        other.caller, other.clock = caller, clock or self.clock
        return other

    def expecting(self, turn: int | None = None, head: str | None = None) -> Self:
        """The same campaign, with every write refused unless `turn` is the open turn and `head` the head hash."""
        other = copy(self)
        other.expected_turn = self.expected_turn if turn is None else turn
        other.expected_head = head or self.expected_head
        return other

    def branch_named(self, name: str) -> str:
        """The branch that a user means. `canon` means whichever branch is canon now."""
        branches = self.ledger.branches()
        if slug(name) == "canon":
            return self.ledger.canon()
        if slug(name) not in branches:
            raise Refusal(f'There is no branch "{name[:60]}".{did_you_mean(name, branches)}', hints.LIST_BRANCHES)
        return slug(name)

    @cached_property
    def installed(self) -> RuleSet | None:
        """The Python rule set that the campaign needs, if any. A rule file is in the ledger."""
        name = msgspec.json.decode(self.ledger.branches()[MAIN].about)["rules"]
        return rule_set(name) if name else None

    @property
    def rules(self) -> RuleSet:
        """The rules that are in force on this branch."""
        return self.history().rules

    @rules.setter
    def rules(self, rules: RuleSet) -> None:
        self.installed = rules

    def history(self) -> History:
        """The branch as it stands now."""
        return History(self.ledger.log(self.branch), self.installed)

    @property
    def head(self) -> str:
        """The hash that vouches for everything on the branch so far."""
        return self.ledger.log(self.branch).head.hash

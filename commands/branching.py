"""Forks, what-ifs and their differences."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from turnledger.commands.collector import collecting_seldom
from turnledger.commands.ordering import Post
from turnledger.commands.playing import ruling_lines
from turnledger.commands.session import Location, Progress, Session, checked_text, drafts_of, drawer, read_setup
from turnledger.domain import codec, limits
from turnledger.domain.audience import GM
from turnledger.domain.engine.game import Game, Page
from turnledger.domain.errors import Refusal
from turnledger.domain.founding.rawsetup import RawSetup
from turnledger.domain.ids import slug
from turnledger.domain.table_dice import Throws
from turnledger.projections.history import History

if TYPE_CHECKING:
    from turnledger.commands.intake import Message
    from turnledger.projections.branches import BranchInfo
    from turnledger.projections.diff import Comparison


class Branching(Session):
    def branches(self) -> "list[BranchInfo]":
        from turnledger.projections.branches import branches

        return branches(self.ledger)

    def fork(self, name: str, after: int) -> str:
        """Starts a branch that shares history through a turn, and rolls its own dice after. Returns its name."""
        history, name = self.history(), self._new_name(name)
        turn = history.turn(after)
        game = Game(self.rules, history.state(turn))
        game.open_next(drawer(game.state.campaign["seed"], name))
        self._branch(name, history, turn, game.pages(), how="fork", turn=turn, changes=[], fresh=True)
        return name

    @collecting_seldom()
    def whatif(
        self,
        name: str,
        turn: int,
        orders: "str | Sequence[Message] | None" = None,
        dice: str = "",
        rulings: str | Sequence[str] = (),
        options: Mapping[str, Any] | None = None,
        drop: Sequence[str] = (),
        setup: Location | RawSetup | Mapping[str, Any] | None = None,
        dice_source: str = "dice",
        viewer: str = GM,
        progress: Progress | None = None,
    ) -> "Comparison":
        """Alters one turn on a new branch, replays every later input on unchanged dice, and compares."""
        from turnledger.commands.whatif import Alteration, replayed
        from turnledger.projections.diff import compare
        from turnledger.projections.diff.lapses import Lapses

        history, name = self.history(), self._new_name(name)
        lapses = Lapses(history.viewer(viewer))
        settings = [checked_text(_setting(key, value), "The option") for key, value in (options or {}).items()]
        change = Alteration(
            turn=history.turn(turn, open_too=True),
            reason=f"A correction, tried as the what-if {name}",
            orders=Post(orders) if orders else None,
            throws=Throws(dice, dice_source, overrule=True) if dice else None,
            rulings=[*settings, *(ruling_lines(rulings) if rulings else ())],
            drop=[checked_text(event, "The id to drop") for event in drop],
            setup=None if setup is None else read_setup(setup),
        )
        pages = replayed(history, change, lapses, progress)
        self._branch(name, history, change.turn - 1, pages, how="whatif", turn=turn, changes=change.described())
        return compare(history, self.on(name).history(), None, lapses.viewer, lapses=lapses)

    def diff(self, a: str, b: str, turn: int | None = None, viewer: str = GM, whole: bool = False) -> "Comparison":
        """How branch `b` differs from branch `a`: now, or as a turn left them."""
        from turnledger.projections.diff import compare

        ours, theirs = self.on(a).history(), self.on(b).history()
        return compare(ours, theirs, turn, ours.viewer(viewer), whole)

    def _new_name(self, name: str) -> str:
        key = slug(name)
        if not key or key == "canon" or len(key) > limits.BRANCH_NAME:
            raise Refusal(
                f'A branch\'s name has 1 to {limits.BRANCH_NAME} letters, digits and hyphens, and is not "canon".'
            )
        if key in self.ledger.branches():
            raise Refusal(f'There is already a branch "{key}".', "Choose another name; no branch is ever removed.")
        return key

    def _branch(self, name: str, source: History, after: int, pages: Iterable[Page], **origin: Any) -> None:
        from turnledger.projections.branches import baseline

        about = replace(baseline(self.ledger, source.line), source=source.branch, **origin)
        shared = source.line.end_of(after) if after >= 0 else 0
        self.ledger.branch(name, source.line, shared, codec.encode(about), drafts_of(pages, about.how, self.rules))


def _setting(key: str, value: Any) -> str:
    key = key.strip().removeprefix("options.")
    return f"table {key.removeprefix('tables.')} {value}" if key.startswith("tables.") else f"option {key} {value}"

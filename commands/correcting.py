"""Undo and promotion: the two ways in which canon is corrected, both by appending."""

from typing import TYPE_CHECKING

from turnledger.commands.session import Session, checked_text, drafts_of, retrying
from turnledger.domain import events as ev
from turnledger.domain.engine.game import Page
from turnledger.domain.errors import Refusal

if TYPE_CHECKING:
    from turnledger.commands.undo import Undoable
    from turnledger.projections.promoted import Promoted


class Correcting(Session):
    def undoable(self) -> "Undoable":
        """The command that `undo` would take back. Raises `Refusal` where it would refuse."""
        from turnledger.commands.undo import last_command

        return last_command(self.history())

    def undo(self, reason: str, entry: str | None = None) -> "Undoable":
        """Takes back the GM's last command. With `entry` from `undoable`, it refuses to take back any other."""
        from turnledger.commands.undo import last_command, undo_page

        reason = checked_text(reason, "The reason")

        def attempt() -> "Undoable":
            nonlocal entry
            history = self.history()
            undone = last_command(history)
            if entry not in (None, undone.entry):
                raise Refusal(f"The last command has changed, and is now {undone.what}.", "Nothing was undone.")
            entry = undone.entry
            page = undo_page(history, undone, reason)
            self.ledger.append(history.line, drafts_of([page], "undo", self.rules, undone.position - 1))
            return undone

        return retrying(attempt)

    def promote(self, name: str, reason: str, reroll: bool = False) -> "Promoted":
        """Makes a branch canon, in public. Orders, notes and free rolls that canon has taken since come along."""
        from turnledger.commands.promotion import promotion
        from turnledger.projections.branches import baseline

        reason = checked_text(reason, "The reason")

        def attempt() -> "Promoted":
            canon, branch = self.on(None).history(), self.on(name).history()
            if branch.branch == canon.branch:
                raise Refusal(f'"{branch.branch}" is canon already.')
            done, page = promotion(canon, branch, baseline(self.ledger, branch.line), reason, reroll)
            notice = ev.Notice(canon.now.next_id(f"{canon.open_turn}/gm/demotion"), "demotion", reason, {})
            leaving = drafts_of([Page(canon.open_turn, [notice])], "promote", self.rules)
            self.ledger.promote(canon.line, leaving, branch.line, drafts_of([page], "promote", self.rules))
            return done

        return retrying(attempt)

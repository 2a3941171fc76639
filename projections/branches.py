"""The branches of a ledger, and how each came to be."""

from bisect import bisect_left

import msgspec
from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.ledger_store import BranchLog, Entry, Ledger
from turnledger.projections.document import Document, Table
from turnledger.projections.history import History


class BranchOrigin(Struct, omit_defaults=True):
    """How a branch was made, as the catalogue stores it. `how` is `new`, `fork` or `whatif`.

    `canon` and `canon_position` name the last entry of canon that the branch takes into account.

    `fresh` is set if it descends from a fork, and so did not replay canon's inputs. `control` is set if it descends
    from a what-if on turns that today's rules do not give, and names the branch that replays those with no other
    change.
    """

    rules: str = ""
    how: str = "new"
    source: str = ""
    turn: int = 0
    changes: list[str] = []
    canon: str = ""
    canon_position: int = 0
    fresh: bool = False
    control: str = ""


class BranchInfo(Struct):
    name: str
    canon: bool
    how: str
    parent: str | None
    turn: int
    changes: list[str]
    open_turn: int
    created_at: str
    head: str
    was_canon: bool = False
    stale: str = ""
    """Why it can no longer be promoted, if it cannot."""


def origin_of(ledger: Ledger, branch: str) -> BranchOrigin:
    return msgspec.json.decode(ledger.branches()[branch].about, type=BranchOrigin)


def baseline(ledger: Ledger, log: BranchLog) -> BranchOrigin:
    """A branch's origin, for promotion. A former canon takes its successor into account up to the promotion."""
    if log.is_canon:
        return BranchOrigin(canon=log.branch, canon_position=log.head.position)
    for promotion in reversed(ledger.promotions()):
        if promotion.old == log.branch:
            return BranchOrigin(canon=promotion.new, canon_position=promotion.new_position)
    return origin_of(ledger, log.branch)


def last_notice(history: History, entry: Entry) -> ev.Notice:
    """The notice of an undo's or a promotion's entry, which follows any that it carried over."""
    notices = [event for event in history.inputs_of(entry) if isinstance(event, ev.Notice)]
    return notices[-1] if notices else ev.Notice("", "", "none given", {})


def first_unshared_turn(a: BranchLog, b: BranchLog) -> int:
    """The earliest turn in which two branches can differ."""
    turns = range(min(a.head.turn, b.head.turn))

    def differs(turn: int) -> bool:
        end = a.end_of(turn)
        return end != b.end_of(turn) or (end > 0 and a.at(end).hash != b.at(end).hash)

    return bisect_left(turns, True, key=differs)


def branches(ledger: Ledger) -> list[BranchInfo]:
    listed, former = [], {promotion.old for promotion in ledger.promotions()}
    for name, branch in ledger.branches().items():
        log, origin = ledger.log(name), msgspec.json.decode(branch.about, type=BranchOrigin)
        listed.append(
            BranchInfo(
                name=name,
                canon=log.is_canon,
                how=origin.how,
                parent=branch.parent,
                turn=origin.turn,
                changes=origin.changes,
                open_turn=log.head.turn,
                created_at=branch.created_at,
                head=log.head.hash,
                was_canon=name in former and not log.is_canon,
            )
        )
    return listed


def branches_document(listed: list[BranchInfo]) -> Document:
    def made(branch: BranchInfo) -> str:
        if branch.how == "fork":
            return f"forked from {branch.parent} after turn {branch.turn}"
        changes = "; ".join(branch.changes) or "no change"
        return f"what-if on turn {branch.turn} of {branch.parent}: {changes}" if branch.parent else "from the setup"

    def mark(branch: BranchInfo) -> str:
        marks = {"canon": branch.canon, "former canon": branch.was_canon, "stale": branch.stale}
        return ", ".join(word for word, applies in marks.items() if applies)

    rows = [(b.name, mark(b), b.open_turn, b.head[:12], made(b)) for b in listed]
    return Document("", [Table(("Branch", "", "Open turn", "Head", "Made"), rows)])

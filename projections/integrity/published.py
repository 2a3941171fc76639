"""Checks a ledger against a hash that was published from it."""

from collections.abc import Iterator

from turnledger.ledger_store import MAIN, BranchLog, Entry, Ledger
from turnledger.projections.branches import last_notice
from turnledger.projections.history import History
from turnledger.projections.integrity.findings import Correction, PublishedHash


def published(ledger: Ledger, history: History, typed: str) -> PublishedHash | str:
    """Where the hash lies and what has been corrected since, or else what is wrong."""
    typed = "".join(typed.split()).strip("`'\"“”‘’.…")
    entry = ledger.find(typed)
    if entry is None:
        return f"No entry has the hash {typed}. If it is of this campaign, the ledger was rewritten or cut short since."
    since = _on_canon(ledger, history, entry)
    if since is None and _holds(history.log, entry, history.log.head.position):
        since = list(_undos(history, history.log, entry.position, history.log.head.position))
    if since is None:
        return f'The hash {typed} is from the branch "{entry.branch}", and that entry was never canon.'
    in_effect = _holds(history.log, entry, history.log.head.position) and history.log.in_effect(entry.position)
    return PublishedHash(entry.hash, entry.branch, entry.turn, entry.recorded_at, in_effect, since)


def _on_canon(ledger: Ledger, history: History, entry: Entry) -> list[Correction] | None:
    """The corrections since an entry, across every branch that has been canon. None if it never was canon."""
    promotions = ledger.promotions()
    since: list[Correction] | None = None
    for began, ended in zip([None, *promotions], [*promotions, None], strict=True):
        log = ledger.log(began.new if began else MAIN)
        start, end = began.new_position if began else 0, ended.old_position if ended else log.head.position
        after = 0
        if since is None:
            if not _holds(log, entry, end):
                continue
            since, after = [], entry.position
        if began and after < start:
            what = f"{began.new} became canon in place of {began.old}"
            since.append(Correction("promotion", began.recorded_at, what, last_notice(history, log.at(start)).reason))
        since += _undos(history, log, max(after, start), end)
    return since


def _holds(log: BranchLog, entry: Entry, through: int) -> bool:
    return entry.position <= through and log.at(entry.position).hash == entry.hash


def _undos(history: History, log: BranchLog, after: int, through: int) -> Iterator[Correction]:
    for position, _ in log.undos:
        if after < position <= through:
            entry = log.at(position)
            notice = last_notice(history, entry)
            what = f"the {notice.details.get('command', 'last command')} of turn {entry.turn} was undone"
            yield Correction("undo", entry.recorded_at, what, notice.reason)

"""`replay`: rebuilds the state from the events alone."""

from turnledger.commands.session import ProgressCallback, Session
from turnledger.commands.verify import Unsound
from turnledger.domain import hints
from turnledger.projections.integrity.findings import ReplayResult
from turnledger.projections.integrity.replay import Replay, cached_positions
from turnledger.projections.sql.locations import drop_cache


def replay(campaign: Session, turn: int | None = None, progress: ProgressCallback | None = None) -> ReplayResult:
    """Rebuilds the state from the events alone. Drops caches that disagree, and refills missing snapshots."""
    history = campaign.history()
    rebuild = Replay(history, turn)
    found = rebuild.run(progress)
    if found.dropped:
        campaign.ledger.drop_snapshots()
        drop_cache(campaign.ledger)
    if found.problems:
        raise Unsound(found, "The caches were dropped.", hints.VERIFY_SEALS)
    for entry, snapshot in rebuild.missing:
        campaign.ledger.keep_snapshot(entry, snapshot)
    if rebuild.missing:
        cached = cached_positions(history.log)
        found.refilled = sum(entry.position in cached[entry.branch] for entry, _ in rebuild.missing)
    return found

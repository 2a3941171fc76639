"""`backup`: a safe copy of the ledger."""

from turnledger.commands.arguments import unused_path
from turnledger.commands.session import Location, Session
from turnledger.ledger_store import ChainCheck, Ledger
from turnledger.ledger_store.locations import file_at


def backup(campaign: Session, path: Location) -> list[str]:
    """Copies the ledger into a new file, even while it is in use. Returns the damage that was copied with it."""
    campaign.ledger.backup(unused_path(file_at(path)))
    with Ledger.open(path) as copy:
        return damage_of(copy.verify())


def damage_of(verified: ChainCheck) -> list[str]:
    return [fault.message for fault in (*verified.damage.values(), *verified.faults)]

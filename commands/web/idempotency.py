"""Makes a form take effect once, however often it is sent."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from turnledger.commands.access import digest_of
from turnledger.commands.web.errors import AlreadySent
from turnledger.ledger_store import Ledger
from turnledger.ledger_store.errors import Unconfirmed

_RELEASED = b"released"


@contextmanager
def only_once(ledger: Ledger, form_id: str) -> Iterator[None]:
    """Claims a form's id, or raises `AlreadySent`. If the work is refused, the form may be sent again.

    The claim is kept in the store, because the second click may reach another worker.
    """
    stream, claim = f"once/{digest_of(form_id)[:32]}", secrets.token_bytes(8)
    ledger.side_append(stream, claim)
    records = ledger.side_records(stream)
    place = records.index(claim)
    if place and records[place - 1] != _RELEASED:
        raise AlreadySent
    try:
        yield
    except Exception as error:
        if not isinstance(error, Unconfirmed):
            ledger.side_append(stream, _RELEASED)
        raise

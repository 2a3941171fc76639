from uuid import uuid4

import pytest

from tests.ledger_store.helpers import note
from turnledger.ledger_store import Ledger


@pytest.fixture(params=["sqlite", "postgres"])
def fresh(request, tmp_path):
    """Makes unused locations, on each back end in turn."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres")
    return lambda: str(tmp_path / f"{uuid4().hex}.ledger")


@pytest.fixture
def location(fresh):
    return fresh()


@pytest.fixture
def ledger(location):
    """Six entries, of turns 0, 1, 1, 2, 2 and 3."""
    entries = (note(n // 2, f"entry {n}") for n in range(1, 7))
    with Ledger.create(location, entries, b'{"name": "Vale"}') as ledger:
        yield ledger

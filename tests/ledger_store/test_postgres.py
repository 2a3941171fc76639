"""URLs, and what only a server can do wrong."""

import socket
import traceback
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.ledger_store.helpers import notes
from turnledger.ledger_store import Ledger, StoreError

SECRET = "hunter2"


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://gm:{secret}@{server}/db",
        "postgresql://gm@{server}/db?password={secret}",
        "postgresql://gm:{secret}%zz@{server}/db",
        "postgresql://gm:a@{secret}@{server}/db",
        "postgresql://gm:{secret}/a@{server}/db",
        "postgresql://gm:{secret}@{server}/db?colour=red",
        "postgresql://gm:{secret}@{server}/db?campaign=a%22b",
        "postgresql://gm:{secret}@[{server}/db",
        "postgresql:/gm:{secret}@{server}/db",
        "postgresql+psycopg://gm:{secret}@{server}/db",
        "mysql://gm:{secret}@{server}/db",
    ],
)
def test_a_bad_url_is_refused_without_showing_its_password(url):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = url.format(secret=SECRET, server=f"127.0.0.1:{closed.getsockname()[1]}")
        for location in (url, Path(url)):
            with pytest.raises(StoreError) as refusal:
                Ledger.open(location)
            assert SECRET not in "".join(traceback.format_exception(refusal.value)) + refusal.value.hint


def test_options_pass_through_and_the_location_is_safe_to_print(postgres):
    url = postgres()
    with Ledger.create(f"{url}&application_name=vale", notes(1), b"{}") as ledger:
        assert ledger.line().store.rows.query("SHOW application_name") == [("vale",)]
        assert (ledger.path, urlsplit(ledger.location).password) == (None, None)
        assert ledger.location.endswith(url[url.index("campaign=") :])


def test_a_commit_whose_reply_was_lost_is_not_repeated_or_reported_as_failed(postgres, monkeypatch):
    with Ledger.create(postgres(), notes(1), b"{}") as ledger:
        line = ledger.line()
        write = line.store.rows.write

        def write_and_lose_the_reply(*rows):
            write(*rows)
            raise StoreError("The connection was lost.")

        monkeypatch.setattr(line.store.rows, "write", write_and_lose_the_reply)
        assert ledger.append(line, notes(2)).head == ledger.line().head
        assert ledger.line().head.position == 3

"""URLs, and what only a server can do wrong."""

import os
import socket
import traceback
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import pytest

from tests.ledger_store.helpers import notes
from turnledger.ledger_store import Ledger, StoreError
from turnledger.ledger_store.errors import DiskFull, Unconfirmed

SECRET = "hunter2"


@pytest.fixture
def admin(postgres):
    """A connection of the test's own, to set the server up."""
    import psycopg

    with psycopg.connect(os.environ["TURNLEDGER_TEST_POSTGRES"], autocommit=True) as connection:
        yield connection


@pytest.fixture
def database(admin, postgres):
    """Makes an empty database in an encoding, and gives a campaign's URL in it."""
    name = f"test_{uuid4().hex}"

    def make(encoding):
        admin.execute(f"CREATE DATABASE {name} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
        return f"{postgres()}&dbname={name}"

    yield make
    admin.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


def at_commit(ledger, statement):
    """Has the server run a statement while it commits any entry."""
    rows = ledger.log().store.rows
    with rows.transaction() as cursor:
        for sql in (
            f"CREATE FUNCTION stored_fault() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {statement}; END $$",
            "CREATE CONSTRAINT TRIGGER fault AFTER INSERT ON stored_events INITIALLY DEFERRED "
            "FOR EACH ROW EXECUTE FUNCTION stored_fault()",
        ):
            cursor.execute(rows.dialect(sql))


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
        "postgresql://gm:{secret}@a..b/db",
        "postgresql:/gm:{secret}@{server}/db",
        "postgresql+psycopg://gm:{secret}@{server}/db",
        "mysql://gm:{secret}@{server}/db",
        "jdbc:postgresql://{server}/db?user=gm&password={secret}",
        "user=gm password = {secret} host={server}",
        "Server={server};User Id=gm;Password={secret}",
        "'postgresql://gm:{secret}@{server}/db'",
        "DATABASE_URL=postgresql://gm:{secret}@{server}/db",
        "gm:{secret}@{server}/db",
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
        assert ledger.log().store.rows.query("SHOW application_name") == [("vale",)]
        assert (ledger.path, urlsplit(ledger.location).password) == (None, None)
        assert ledger.location.endswith(url[url.index("campaign=") :])


def test_a_commit_whose_reply_was_lost_is_not_repeated_or_reported_as_failed(postgres, monkeypatch):
    with Ledger.create(postgres(), notes(1), b"{}") as ledger:
        log = ledger.log()
        write = log.store.rows.write

        def write_and_lose_the_reply(*rows):
            write(*rows)
            raise StoreError("The connection was lost.")

        monkeypatch.setattr(log.store.rows, "write", write_and_lose_the_reply)
        assert ledger.append(log, notes(2)).head == ledger.log().head
        assert ledger.log().head.position == 3


def test_a_connection_lost_during_commit_is_not_reported_as_nothing_recorded(postgres):
    with Ledger.create(postgres(), notes(1), b"{}") as ledger:
        at_commit(ledger, "PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(5)")
        with pytest.raises(Unconfirmed):
            ledger.append(ledger.log(), notes(1))


def test_a_full_disk_on_the_server_is_named_and_records_nothing(postgres):
    with Ledger.create(postgres(), notes(1), b"{}") as ledger:
        at_commit(ledger, "RAISE disk_full")
        with pytest.raises(DiskFull):
            ledger.append(ledger.log(), notes(1))
        assert ledger.log().head.position == 1


def test_the_first_read_after_a_restart_works_though_every_pooled_connection_is_dead(postgres, admin):
    from turnledger.ledger_store.postgres import CONNECTIONS

    name = uuid4().hex
    with Ledger.create(f"{postgres()}&application_name={name}", notes(1), b"{}") as ledger:
        rows = ledger.log().store.rows
        with ExitStack() as held:
            for _ in range(CONNECTIONS):
                held.enter_context(rows.transaction())
        end = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = %s"
        assert admin.execute(end, [name]).rowcount == CONNECTIONS
        while admin.execute(end, [name]).rowcount:
            pass
        assert ledger.log().head.position == 1


def test_a_database_with_no_encoding_holds_a_ledger(database):
    url = database("SQL_ASCII").replace("campaign=", "campaign=漢")
    Ledger.create(url, notes(2), b"{}").close()
    with Ledger.open(url) as ledger:
        assert ledger.log().head.position == 2


def test_a_name_that_the_databases_encoding_lacks_is_refused(database):
    with pytest.raises(StoreError, match="LATIN1") as refusal:
        Ledger.create(database("LATIN1").replace("campaign=", "campaign=漢"), notes(1), b"{}")
    assert "UTF8" in refusal.value.hint


def test_a_user_who_may_not_create_schemas_is_told_which_right_is_missing(postgres):
    with pytest.raises(StoreError) as refusal:
        Ledger.create(f"{postgres()}&options=-crole%3Dpg_monitor", notes(1), b"{}")
    assert "CREATE on the database" in refusal.value.hint


def test_no_statement_is_prepared_since_a_pooler_may_swap_the_session(postgres):
    with Ledger.create(postgres(), notes(1), b"{}") as ledger:
        rows = ledger.log().store.rows
        assert {rows.query("SELECT COUNT(*) FROM pg_prepared_statements")[0] for _ in range(30)} == {(0,)}


def test_a_write_is_flushed_even_on_a_server_tuned_to_skip_that(postgres):
    url = f"{postgres()}&options=-csynchronous_commit%3Doff"
    with Ledger.create(url, notes(1), b"{}") as ledger, ledger.log().store.rows.transaction() as cursor:
        assert cursor.execute("SHOW synchronous_commit").fetchall() == [("on",)]


def test_a_backup_holds_nothing_written_after_it_began(postgres, tmp_path, monkeypatch):
    with Ledger.create(postgres(), notes(1), b"{}") as ledger:
        rows = ledger.log().store.rows
        stream = rows._stream

        def stream_then_write(*arguments):
            yield from stream(*arguments)
            ledger.append(ledger.log(), notes(1))

        monkeypatch.setattr(rows, "_stream", stream_then_write)
        rows.backup(tmp_path / "copy.ledger")
        with Ledger.open(tmp_path / "copy.ledger") as copy:
            assert copy.log().head.position == 1 < ledger.log().head.position

"""A ledger in PostgreSQL: one schema for each campaign."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote

import psycopg
from eventsourcing.persistence import PersistenceError, StoredEvent
from eventsourcing.postgres import PostgresDatastore
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict

from . import sqlite
from .entries import FORMAT, check_format
from .errors import CommandHint, Conflict, DiskFull, StoreError, Unconfirmed, already_exists, busy, no_ledger
from .recorder import APPEND_ONLY, GUARD, HISTORY, LOCK_SECONDS, TABLES, LedgerRecorder, TableRows, values

CONNECTIONS = 8
# The pool doubles its pause after each failure. Left to try for minutes, it would sleep on once the server was back.
_RECONNECT_SECONDS = 5

_TABLE = """CREATE TABLE {table} (
    originator_id text NOT NULL, originator_version bigint NOT NULL, topic text, state bytea,
    PRIMARY KEY (originator_id, originator_version))"""
# A server tuned to skip the flush would lose what a command reported as done.
_SETTINGS = f"""SELECT set_config('lock_timeout', '{LOCK_SECONDS}s', true), CASE
    WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'on', true)
    END"""


def _parse(url: str) -> tuple[dict[str, Any], str]:
    """The connection's options, and the campaign. No error quotes the URL."""
    bad = StoreError(
        "The PostgreSQL URL cannot be read.",
        "Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE?campaign=NAME, with %40 for @, %2F for / "
        "and %25 for % in a password, and only options that PostgreSQL knows.",
    )
    parts = re.fullmatch(r"(\w+://(?:[^@/]*@)?[^@?]*)(?:\?(.*))?", url)
    if not parts:
        raise bad
    pairs = [pair for pair in (parts[2] or "").split("&") if pair]
    named = [unquote(pair.partition("=")[2]) for pair in pairs if pair.startswith("campaign=")]
    passed = "&".join(pair for pair in pairs if not pair.startswith("campaign="))
    try:
        options: dict[str, Any] = conninfo_to_dict(f"{parts[1]}?{passed}" if passed else parts[1])
    except (psycopg.Error, UnicodeError):
        raise bad from None
    if len(named) > 1 or not re.fullmatch(r"[0-9,]*", options.get("port", "")):
        raise bad
    campaign = named[0] if named else "campaign"
    # PostgreSQL cuts a schema's name at 63 bytes, which would merge two campaigns.
    if not re.fullmatch(r"[\w-]+", campaign) or len(campaign.encode()) > 50:
        raise StoreError("A campaign's name in a URL is up to 50 bytes of letters, digits, - and _.")
    # The encoding would otherwise be the database's, and from SQL_ASCII the driver returns text as bytes.
    # A prepared statement belongs to one session, which a pooler such as PgBouncer may swap for another.
    return {"connect_timeout": 10, **options, "client_encoding": "UTF8", "prepare_threshold": None}, campaign


def _is_alive(connection: psycopg.Connection[Any]) -> bool:
    try:
        connection.execute("")
    except psycopg.Error:
        return False
    return True


class PostgresRecorder(LedgerRecorder):
    """The tables of a ledger on a server. Get one from `open` or `create`."""

    def __init__(self, url: str) -> None:
        options, campaign = _parse(url)
        user = f"{options['user']}@" if "user" in options else ""
        port = f":{options['port']}" if "port" in options else ""
        host, database = options.get("host", ""), options.get("dbname", "")
        self.location = f"postgresql://{user}{host}{port}/{database}?campaign={campaign}"
        self.address = url
        self._schema = f'"turnledger_{campaign}"'
        # The pool retries in silence until it times out; a direct connection says at once what is wrong.
        try:
            with self._explained():
                psycopg.connect(**options).close()
        except UnicodeError:
            raise StoreError(f'"{host}" cannot be the name of a host.', "Check the PostgreSQL URL.") from None
        self._datastore = PostgresDatastore(
            "", "", "", "", "", connect_timeout=LOCK_SECONDS, max_overflow=CONNECTIONS - 1
        )
        # The library takes five options by name, and a URL may hold any.
        self._datastore.pool.kwargs = options
        self._datastore.pool.reconnect_timeout = _RECONNECT_SECONDS

    @classmethod
    def open(cls, url: str) -> Self:
        recorder = cls(url)
        try:
            ((recorder.format,),) = recorder.query("SELECT COALESCE(MAX(version), 0) FROM stored_format")
            check_format(recorder.format, recorder.location)
        except BaseException:
            recorder.close()
            raise
        return recorder

    @classmethod
    def create(cls, url: str, batch: TableRows) -> Self:
        recorder = cls(url)
        try:
            with recorder.transaction() as cursor:
                recorder._define(cursor)
                for table, rows in batch:
                    recorder.insert(cursor, table, rows)
        except BaseException:
            recorder.close()
            raise
        return recorder

    def _define(self, cursor: Any) -> None:
        schema = self._schema
        try:
            cursor.execute(f"CREATE SCHEMA {schema}")
        except (errors.DuplicateSchema, errors.UniqueViolation):
            raise already_exists(self.location) from None
        cursor.execute(f"CREATE TABLE {schema}.stored_format AS SELECT {FORMAT} AS version")
        for table in TABLES:
            self.create_table(cursor, table)

    def create_table(self, cursor: Any, table: str) -> None:
        schema = self._schema
        cursor.execute(f"DROP TABLE IF EXISTS {schema}.{table}")
        cursor.execute(_TABLE.format(table=f"{schema}.{table}"))
        if table in APPEND_ONLY:
            cursor.execute(
                f"CREATE OR REPLACE FUNCTION {schema}.refuse() RETURNS trigger LANGUAGE plpgsql "
                f"AS $$ BEGIN RAISE EXCEPTION '{GUARD}'; END $$"
            )
            cursor.execute(
                f"CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {schema}.{table} "
                f"FOR EACH STATEMENT EXECUTE FUNCTION {schema}.refuse()"
            )

    def write_format(self, cursor: Any) -> None:
        cursor.execute(self.dialect(f"UPDATE stored_format SET version = {FORMAT} WHERE version < {FORMAT}"))

    def lock_tables(self, cursor: Any) -> None:
        cursor.execute(self.dialect(f"LOCK TABLE {', '.join(TABLES)} IN EXCLUSIVE MODE"))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (psycopg.Error, PersistenceError) as error:
            cause = error.__cause__ if isinstance(error, PersistenceError) else error
            reason = str(error).partition("\n")[0].rstrip(".")
            message, hint = f"Cannot use {self.location}: {reason}.", "Check the URL, and that the server is running."
            match cause:
                case errors.UniqueViolation() | errors.DeadlockDetected() | errors.SerializationFailure():
                    raise Conflict from None
                case errors.UndefinedTable() | errors.InvalidSchemaName():
                    raise no_ledger(self.location) from None
                case errors.LockNotAvailable():
                    raise busy(self.location) from None
                case errors.DiskFull():
                    raise DiskFull(message, "Free some space on the database's server and try again.") from None
                case errors.InsufficientPrivilege():
                    hint = "A new campaign needs CREATE on the database. Use an existing one as the user who made it."
                case errors.UntranslatableCharacter():
                    hint = "Use a name that the database's encoding can hold, or a database in UTF8."
            raise StoreError(message, hint) from None

    @contextmanager
    def _connection(self) -> Iterator[psycopg.Connection[Any]]:
        """A live connection. A restart of the server ends all that are pooled.

        The pool's own check pauses longer after each dead one, and runs out of time before it has tried six.
        """
        with self._explained():
            for untried in reversed(range(CONNECTIONS + 1)):
                with self._datastore.get_connection() as connection:
                    if not untried or _is_alive(connection):
                        yield connection
                        return

    def dialect(self, sql: str) -> str:
        return sql.replace("?", "%s").replace(" stored_", f" {self._schema}.stored_")

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._connection() as connection:
            return connection.execute(self.dialect(sql), values, binary=True).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[Any]:
        committing = False
        with self._connection() as connection:
            try:
                with connection.transaction():
                    yield connection.execute(_SETTINGS)
                    committing = True
            except psycopg.Error:
                if not (committing and connection.broken):
                    raise
                message = f"The connection to {self.location} was lost before the server confirmed the last write."
                raise Unconfirmed(message, CommandHint.CHECK_SERVER) from None

    def insert(self, cursor: Any, table: str, rows: Iterable[StoredEvent]) -> None:
        with cursor.copy(self.dialect(f"COPY {table} FROM STDIN (FORMAT BINARY)")) as copy:
            copy.set_types(["text", "bigint", "text", "bytea"])
            for row in values(rows):
                copy.write_row(row)

    def backup(self, path: Path) -> None:
        with self._connection() as connection, connection.transaction():
            connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            sqlite.create(path, ((table, self._stream(connection, table)) for table in HISTORY), as_backup=True)

    def _stream(self, connection: Any, table: str) -> Iterator[StoredEvent]:
        with connection.cursor(name=table, binary=True) as cursor:
            for row in cursor.execute(self.dialect(f"SELECT * FROM {table} ORDER BY 1, 2")):
                yield StoredEvent(*row)

    def close(self) -> None:
        self._datastore.close()

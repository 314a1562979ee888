"""Transactions on Postgres, which replicas share."""

import re
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

import sqlalchemy as sa

from facespan.errors import Invalid
from facespan.store.database import CONNECTIONS, TIMEOUT_SECONDS, Database
from facespan.store.encryption import keys_in_use
from facespan.store.encryption.keyring import Keyring

MIGRATION_LOCK = 0x66616365  # Any number that all replicas agree on.
WRITE_LOCK = MIGRATION_LOCK + 1  # Every write shares it.
# Postgres ends a transaction after this much silence. A replica whose host has vanished would
# otherwise keep a gallery locked for hours.
IDLE_TRANSACTION_SECONDS = 120
# libpq's options, where the URL does not set them.
DEFAULTS = {
    # A host that falls silent must become a 503 within seconds, not after TCP's minutes.
    "connect_timeout": "5",
    "keepalives_idle": "3",
    "keepalives_interval": "1",
    "keepalives_count": "3",
    "tcp_user_timeout": "6000",
}


class Postgres(Database):
    def __init__(self, url: str, keyring: Keyring) -> None:
        options = DEFAULTS | _parse(url)
        if "," in options.get("host", ""):
            options.setdefault("target_session_attrs", "read-write")  # Pass over a standby.
        self.address = " ".join(options.get(key, "") for key in ("user", "host", "port", "dbname"))
        # Writers that wait for a gallery's lock must leave connections for matching.
        self._writers = threading.Semaphore(CONNECTIONS - 2)
        super().__init__(
            sa.URL.create("postgresql+psycopg"),
            keyring,
            options
            | {
                "autocommit": True,
                # A pooler in transaction mode gives each statement to any server connection.
                "prepare_threshold": None,
                # From a SQL_ASCII database, psycopg would otherwise return bytes for text.
                "client_encoding": "utf8",
            },
            pool_pre_ping=True,
        )

    def snapshot(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        with self._locked(f"pg_advisory_xact_lock_shared({WRITE_LOCK})") as connection:
            keys_in_use.check_writable(connection)
            yield connection

    @contextmanager
    def write_alone(self) -> Iterator[sa.Connection]:
        with self.write() as connection:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            yield connection

    def write_at_start(self) -> AbstractContextManager[sa.Connection]:
        return self._locked(f"pg_advisory_xact_lock({MIGRATION_LOCK})")

    def write_between_others(self) -> AbstractContextManager[sa.Connection]:
        return self._locked(
            f"pg_advisory_xact_lock({WRITE_LOCK}), pg_advisory_xact_lock({MIGRATION_LOCK})"
        )

    @contextmanager
    def _locked(self, locks: str) -> Iterator[sa.Connection]:
        begin = (
            f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '{TIMEOUT_SECONDS}s';"
            f"SET LOCAL idle_in_transaction_session_timeout = '{IDLE_TRANSACTION_SECONDS}s';"
            f"SELECT {locks}"
        )
        with self._writers, self._transaction(begin) as connection:
            yield connection

    def ping(self) -> None:
        """A replica whose keys have fallen behind is not ready either."""
        with self.read() as connection:
            keys_in_use.check_writable(connection)

    def note_growth(self) -> None:
        # While the planner believes a gallery to be small, it reads all of it for each batch.
        with self.read() as connection:
            connection.exec_driver_sql(
                "ANALYZE (SKIP_LOCKED) samples (subject_id, public_id), "
                "subjects (gallery_id, number, version, draw, enrolled_at, folded_checksum)"
            )


def _parse(url: str) -> dict[str, str]:
    """The options of a libpq URL. No message repeats any of it, since it may hold a password."""
    import psycopg  # It takes 0.1 s, which a server on SQLite can save.

    with suppress(psycopg.ProgrammingError):
        options = {key: str(value) for key, value in psycopg.conninfo.conninfo_to_dict(url).items()}
        # A password with a bare '@' or '/' spills into the host, port or name.
        spilled = "@" in options.get("host", "") + options.get("dbname", "")
        if not spilled and re.fullmatch(r"[0-9,]*", options.get("port", "")):
            return options
    raise Invalid(
        "FACESPAN_DATABASE_URL is not a URL like postgresql://USER@HOST/NAME. In a password, "
        "write @ as %40, / as %2F and % as %25."
    )

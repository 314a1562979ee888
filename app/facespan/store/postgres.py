"""Transactions on Postgres, which replicas share."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import sqlalchemy as sa

from facespan.store.database import CONNECTIONS, TIMEOUT_SECONDS, Database

MIGRATION_LOCK = 0x66616365  # Any number that all replicas agree on.
# Seconds of silence after which Postgres ends a transaction. A replica whose host has vanished
# would otherwise keep a gallery locked for hours.
ABANDONED = 120


class Postgres(Database):
    def __init__(self, url: sa.URL) -> None:
        # A host that falls silent must become a 503 within seconds, not after TCP's minutes.
        timeouts = {"connect_timeout": 5, "keepalives_idle": 5, "tcp_user_timeout": 10_000}
        unset = {name: value for name, value in timeouts.items() if name not in url.query}
        url = url.set(drivername="postgresql+psycopg")
        # Writers that wait for a gallery's lock must leave connections for matching.
        self._writers = threading.Semaphore(CONNECTIONS - 2)
        super().__init__(url, {"autocommit": True, **unset}, pool_pre_ping=True)

    def snapshot(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        begin = (
            f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '{TIMEOUT_SECONDS}s';"
            f"SET LOCAL idle_in_transaction_session_timeout = '{ABANDONED}s'"
        )
        with self._writers, self._transaction(begin) as connection:
            yield connection

    @contextmanager
    def write_alone(self) -> Iterator[sa.Connection]:
        with self.write() as connection:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            yield connection

    def note_growth(self) -> None:
        # While it takes a gallery for small, it reads all of it for each batch of an import.
        with self.read() as connection:
            connection.exec_driver_sql(
                "ANALYZE (SKIP_LOCKED) subjects (gallery_id, number, version, draw, enrolled_at)"
            )

"""Transactions on SQLite, and the scrub that clears erased bytes from its log."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import filelock
import sqlalchemy as sa

from facespan.errors import Conflict, DatabaseUnavailable, StorageFull
from facespan.store.database import TIMEOUT_SECONDS, Database
from facespan.store.encryption.keyring import Keyring


class Sqlite(Database):
    """One file, owned by one server.

    SQLite before 3.51.3 can corrupt its log when connections write and checkpoint at once, so one
    lock covers both, and a second server is refused.
    """

    def __init__(self, url: sa.URL, keyring: Keyring) -> None:
        self._owner = filelock.FileLock(f"{url.database}.lock", thread_local=False)
        try:
            self._owner.acquire(blocking=False)
        except filelock.Timeout:
            raise Conflict(
                f"Another Facespan server is using {url.database}. Stop it, choose another "
                "FACESPAN_DATA, or use Postgres to run replicas."
            ) from None
        Path(str(url.database)).touch(mode=0o600)
        self._writer, self._writes = threading.Lock(), 0
        super().__init__(url, keyring, {"isolation_level": None, "timeout": TIMEOUT_SECONDS})
        sa.event.listen(self.engine, "connect", self._configure)

    @staticmethod
    def _configure(connection: sqlite3.Connection, _record: object) -> None:
        # Small pages keep the spacer small; see tables.py.
        connection.executescript(
            "PRAGMA page_size=1024; PRAGMA wal_autocheckpoint=4000;"
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
            "PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON;"
        )

    @property
    def writes(self) -> int | None:
        return None if self._writer.locked() else self._writes

    def snapshot(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction("BEGIN")

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        with self._writer:
            try:
                with self._transaction("BEGIN IMMEDIATE") as connection:
                    yield connection
            finally:
                self._writes += 1

    def scrub(self) -> None:
        unfinished = "The change is made, but its old bytes are still in SQLite's files"
        try:
            with self._writer, self.read() as connection:
                busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
        except StorageFull as error:
            raise StorageFull(f"{unfinished}. {error.detail}") from error
        if busy:
            raise DatabaseUnavailable(f"{unfinished}, held by a reader. Send the request again.")

    def compact(self) -> None:
        """Only a rewrite of the file reaches every stale cell. Reading goes on meanwhile."""
        self.scrub()  # The log is about to hold a whole copy, and needs the room.
        with self._writer, self.read() as connection:
            connection.exec_driver_sql("VACUUM")
        self.scrub()

    def close(self) -> None:
        super().close()
        self._owner.release()

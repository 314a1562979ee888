"""Connections and transactions: all that differs between SQLite and Postgres."""

import sqlite3
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock
import orjson
import sqlalchemy as sa

from facespan.errors import Conflict, DatabaseUnavailable, Invalid, StorageFull
from facespan.settings import Settings

CONNECTIONS = 8  # Transactions are short, so a few connections serve many requests.
PATIENCE = 30  # Seconds to wait for a connection or a lock.
MIGRATION_LOCK = 0x66616365  # Any number that all replicas agree on.
# Seconds of silence after which Postgres ends a transaction. A replica whose host has vanished
# would otherwise keep a gallery locked for hours.
ABANDONED = 120
# Postgres's code, then SQLite's. A quota or a limit on file sizes reaches SQLite as a failed write.
DISK_FULL = ("53100", "SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
# Postgres counts a read-only standby and an ended transaction among its internal errors.
OUTAGES = (
    sa.exc.OperationalError,
    sa.exc.InterfaceError,
    sa.exc.InternalError,
    sa.exc.TimeoutError,
)


class Database(ABC):
    """Connections are in autocommit, so a single read costs one round trip."""

    def __init__(self, url: sa.URL, connect_args: dict[str, Any], **options: Any) -> None:
        self.engine = sa.create_engine(
            url,
            connect_args=connect_args,
            pool_size=CONNECTIONS,
            max_overflow=0,
            pool_timeout=PATIENCE,
            pool_use_lifo=True,
            hide_parameters=True,
            json_serializer=lambda value: orjson.dumps(value).decode(),
            json_deserializer=orjson.loads,
            **options,
        )

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """A connection on which each statement sees all that was committed before it."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except OUTAGES as error:
            raise _outage(getattr(error, "orig", error)) from error
        except sa.exc.IntegrityError as error:
            raise Conflict("Another request changed the same thing just now. Try again.") from error

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        with self.read() as connection:
            connection.exec_driver_sql(begin)
            yield connection
            connection.commit()

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[sa.Connection]:
        """A connection on which all statements see one state. Erasures wait, so keep it short."""

    @abstractmethod
    def write(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that is durable when the block ends."""

    def write_alone(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that replicas take in turn."""
        return self.write()

    def ping(self) -> None:
        with self.read() as connection:
            connection.exec_driver_sql("SELECT 1")

    def scrub(self) -> None:  # noqa: B027
        """Remove what was deleted from the files too, where the database allows it."""

    def note_growth(self) -> None:  # noqa: B027
        """Tell the query planner that a gallery has many more subjects than it knew of."""

    def close(self) -> None:
        self.engine.dispose()


class Sqlite(Database):
    """One file, owned by one server.

    SQLite before 3.51.3 can corrupt its log when connections write and checkpoint at once, so one
    lock covers both, and a second server is turned away.
    """

    def __init__(self, url: sa.URL) -> None:
        self._owner = filelock.FileLock(f"{url.database}.lock", thread_local=False)
        try:
            self._owner.acquire(blocking=False)
        except filelock.Timeout:
            raise Conflict(
                f"Another Facespan server is using {url.database}. Stop it, choose another "
                "FACESPAN_DATA, or use Postgres to run replicas."
            ) from None
        Path(str(url.database)).touch(mode=0o600)
        self._writer = threading.Lock()
        super().__init__(url, {"isolation_level": None, "timeout": PATIENCE})
        sa.event.listen(self.engine, "connect", self._configure)

    @staticmethod
    def _configure(connection: sqlite3.Connection, _record: object) -> None:
        # Small pages keep the spacer small; see tables.py.
        connection.executescript(
            "PRAGMA page_size=1024; PRAGMA wal_autocheckpoint=4000;"
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
            "PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON;"
        )

    def snapshot(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction("BEGIN")

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        with self._writer, self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    def scrub(self) -> None:
        unfinished = "The change is made, but its old bytes are still in SQLite's files"
        try:
            with self._writer, self.read() as connection:
                busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
        except StorageFull as error:
            raise StorageFull(f"{unfinished}. {error.detail}") from error
        if busy:
            raise DatabaseUnavailable(f"{unfinished}, held by a reader. Send the request again.")

    def close(self) -> None:
        super().close()
        self._owner.release()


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
            f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '{PATIENCE}s';"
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


def connect(settings: Settings) -> Database:
    """The database of the settings. The operator, unlike a caller, is told why it will not open."""
    try:
        database = _choose(settings)
    except OSError as error:
        raise Invalid(f"Cannot use {error.filename}: {error.strerror}.") from error
    try:
        database.engine.connect().close()
    except sa.exc.DBAPIError as error:
        database.close()
        raise DatabaseUnavailable(f"Cannot open the database: {error.orig}") from error
    return database


def _choose(settings: Settings) -> Database:
    if settings.database_url is None:
        settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        return Sqlite(sa.URL.create("sqlite", database=str(settings.data / "facespan.db")))
    text = settings.database_url.get_secret_value()
    with suppress(ValueError):  # Its message could quote a password.
        if text.startswith(("postgres://", "postgresql://", "postgresql+psycopg://")):
            return Postgres(sa.make_url(text))
        if text.startswith("sqlite:///") and sa.make_url(text).database not in ("", ":memory:"):
            return Sqlite(sa.make_url(text))
    raise Invalid("FACESPAN_DATABASE_URL must be postgresql://USER@HOST/NAME or sqlite:///FILE.")


def _outage(cause: BaseException) -> StorageFull | DatabaseUnavailable:
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None)
    if code in DISK_FULL:
        return StorageFull(
            f"The database's disk is full or takes no writes ({code}). "
            "Free some space, then try again."
        )
    return DatabaseUnavailable(
        f"The database is not answering ({code or type(cause).__name__}). Try again shortly."
    )

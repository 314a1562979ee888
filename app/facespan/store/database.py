"""Connections and transactions, as the rest of the code sees either database."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import orjson
import sqlalchemy as sa

from facespan.errors import Conflict, DatabaseUnavailable, Invalid, NotFound, StorageFull
from facespan.store.encryption.columns import KEYRINGS
from facespan.store.encryption.keyring import Keyring

CONNECTIONS = 8  # Transactions are short, so a few connections serve many requests.
TIMEOUT_SECONDS = 30  # For a connection or a lock.
# Postgres's code, then SQLite's. A quota or a limit on file sizes reaches SQLite as a failed write.
DISK_FULL = ("53100", "SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
# Postgres counts a read-only standby and an ended transaction among its internal errors.
OUTAGES = (
    sa.exc.OperationalError,
    sa.exc.InterfaceError,
    sa.exc.InternalError,
    sa.exc.TimeoutError,
)
_NO_PRIVILEGE = (
    "The database's role may not create or use tables in its schema. Make it the owner of the "
    "database, or run: GRANT ALL ON SCHEMA public TO ROLE."
)
BEING_RESTORED = "The database lacks a table, as it does while it is restored. Try again shortly."
# By Postgres's code.
MISCONFIGURATIONS = {
    "42501": (DatabaseUnavailable, _NO_PRIVILEGE),
    "3F000": (DatabaseUnavailable, _NO_PRIVILEGE),
    "42P01": (DatabaseUnavailable, BEING_RESTORED),
    "22P05": (Invalid, "The database's encoding cannot store this text. Use a UTF8 database."),
}


class Database(ABC):
    """Connections are in autocommit, so a single read costs one round trip."""

    def __init__(
        self, url: sa.URL, keyring: Keyring, connect_args: dict[str, Any], **options: Any
    ) -> None:
        self.engine = sa.create_engine(
            url,
            connect_args=connect_args,
            pool_size=CONNECTIONS,
            max_overflow=0,
            pool_timeout=TIMEOUT_SECONDS,
            pool_use_lifo=True,
            hide_parameters=True,
            json_serializer=lambda value: orjson.dumps(value).decode(),
            json_deserializer=orjson.loads,
            **options,
        )
        self.keyring = KEYRINGS[self.engine.dialect] = keyring

    @property
    def writes(self) -> int | None:
        """While this count stays the same, so does the data. None if a write may be under way."""
        return None

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """A connection on which each statement sees all that was committed before it."""
        try:
            with self.keyring.reading(), self.engine.connect() as connection:
                yield connection
        except OUTAGES as error:
            raise _outage(getattr(error, "orig", error)) from error
        except sa.exc.IntegrityError as error:
            raise Conflict("Another request changed the same thing just now. Try again.") from error
        except sa.exc.DBAPIError as error:
            if (code := getattr(error.orig, "sqlstate", None)) not in MISCONFIGURATIONS:
                raise
            kind, message = MISCONFIGURATIONS[code]
            raise kind(message) from error

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        with self.read() as connection:
            connection.exec_driver_sql(begin)
            yield connection
            connection.commit()

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[sa.Connection]:
        """A connection on which statements see one state. It delays erasures; keep it short."""

    @abstractmethod
    def write(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that is durable when the block ends."""

    def write_alone(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that replicas take in turn."""
        return self.write()

    def write_at_start(self) -> AbstractContextManager[sa.Connection]:
        """Like `write_alone`, before the database has the schema or knows this server's key."""
        return self.write()

    def write_between_others(self) -> AbstractContextManager[sa.Connection]:
        """Like `write_alone`, but it also waits for every other write, and holds up new ones."""
        return self.write()

    @contextmanager
    def scrubbing(self) -> Iterator[sa.Connection]:
        """A transaction that leaves nothing of what it removes in the database's files."""
        try:
            with self.write() as connection:
                yield connection
        except NotFound:
            self.scrub()  # This may be a second try, after a scrub that failed.
            raise
        self.scrub()

    def ping(self) -> None:
        with self.read() as connection:
            connection.exec_driver_sql("SELECT 1")

    def scrub(self) -> None:  # noqa: B027
        """Remove what was deleted from the files too, where the database allows it."""

    def compact(self) -> None:  # noqa: B027
        """After every row has been replaced, remove the old ones as far as the database allows."""

    def note_growth(self) -> None:  # noqa: B027
        """Tell the query planner that a gallery has many more subjects than it knew of."""

    def close(self) -> None:
        self.engine.dispose()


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

"""The list's copy in a file, which a restore of the database does not set back.

The file only grows, by a line of JSON for each entry, so replicas can share it. An entry is
appended after its transaction and before its answer, and may appear twice.
"""

import logging
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from shlex import quote

import orjson
import sqlalchemy as sa

from facespan.errors import DatabaseUnavailable, Invalid, StorageFull
from facespan.settings import Settings
from facespan.store.database import BEING_RESTORED, Database
from facespan.store.erasure import entries, marks
from facespan.store.erasure.entries import Entry, Position

START = Position(0, "")
LISTS = "erasures-*.jsonl"
# The server's own port tells it from a clone of its files that runs beside it.
_POSTGRES = """
    SELECT system_identifier, current_setting('port'), current_database(), current_schema()
    FROM pg_control_system()
"""

log = logging.getLogger(__name__)


class Mirror:
    """Any thread may call it."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._lock = database, threading.Lock()
        # Up to these places, the table and the file are known to hold the same entries.
        self._position, self._offset = START, 0
        self._size = -1
        with database.read() as connection:
            self.path, origin = _path(connection, settings), entries.first(connection).id
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with open(self.path, "ab", opener=_private) as file:
                if not file.tell():
                    file.write(_inherited(self.path.parent, origin))
            if origin.encode() not in self.path.read_bytes():  # It is new, or was just upgraded.
                self._warn_of_other_lists()
        except OSError as error:
            raise Invalid(
                f"Cannot keep the list of erasures in {self.path.parent}: {error.strerror}. Set "
                "FACESPAN_ERASURES to a folder that lasts, and that the server can write to."
            ) from error

    def _warn_of_other_lists(self) -> None:
        """Only the operator knows whether another list is of this database, or of a copy."""
        own, _ = _read(self.path)
        for other in set(self.path.parent.glob(LISTS)) - {self.path}:
            unknown = (each for each in _read(other)[0].values() if each.id not in own)
            with self._database.read() as connection:
                held = entries.returned(connection, entries.erased_by(unknown))
            if held:
                log.warning(
                    "this database holds people or samples that another list has as erased. If it "
                    "is a restored backup of that list's database, run the remedy to erase them",
                    extra={
                        "fields": {
                            "subjects": len({each.subject_id for each in held}),
                            "remedy": f"cat {quote(str(other))} >> {quote(str(self.path))}",
                        }
                    },
                )

    def append(self, new: Sequence[Entry]) -> None:
        if not new:
            return
        try:
            with open(self.path, "ab", opener=_private) as file:
                # The first break ends a line that a crash has left unfinished.
                file.write(b"\n".join([b"", *map(orjson.dumps, new), b""]))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise StorageFull(
                "The change is made, but a restore would undo it until the list of erasures can "
                f"be written ({error.strerror})."
            ) from error

    def keep_in_step(self, last: Position, repeat: Callable[[Sequence[Entry]], None]) -> bool:
        """Give the table, which ends at `last`, and the file each what only the other has.

        `repeat` gets the entries that a restore has undone, before they are in the table again.
        Returns whether there were any.
        """
        if (last, self._file_size()) == (self._position, self._size):
            return False
        with self._lock:
            was_restored = False
            while lost := self._compare():
                repeat(lost)
                with self._database.write() as connection:
                    entries.add(connection, lost)
                was_restored = True
        return was_restored

    def _compare(self) -> list[Entry]:
        """The entries that only the file has. If there are none, the file is completed."""
        size = self._file_size()
        with self._database.read() as connection:
            if size < self._size or not entries.among(connection, [self._position.id]):
                self._position, self._offset, self._size = START, 0, -1
            # First, so that all it has is committed by now.
            in_file, offset = _read(self.path, self._offset)
            in_table = entries.since(connection, self._position.number + 1)
            known = entries.among(connection, in_file)
            lost = [each for each in in_file.values() if each.id not in known]
            if lost or self._position == START:
                _require_whole(connection)
            if lost:
                return lost
            unsaved = entries.by_id(connection, [e.id for e in in_table if e.id not in in_file])
        with suppress(StorageFull):  # A full disk must not stop matching. This is tried again.
            self.append(unsaved)
            self._position = in_table[-1] if in_table else self._position
            self._offset, self._size = offset, size
        return []

    def _file_size(self) -> int:
        try:
            return self.path.stat().st_size
        except FileNotFoundError:
            return 0


def _read(path: Path, offset: int = 0) -> tuple[dict[str, Entry], int]:
    """The entries after the offset, and where the last whole line ends."""
    found: dict[str, Entry] = {}
    with suppress(FileNotFoundError), path.open("rb") as file:
        file.seek(offset)
        for line in (each for each in file if each.endswith(b"\n")):
            offset += len(line)
            try:
                if line.strip():
                    entry = Entry(**orjson.loads(line))
                    found.setdefault(entry.id, entry)
            except (orjson.JSONDecodeError, TypeError):
                log.warning("the list of erasures has a damaged line")
    return found, offset


def _path(connection: sa.Connection, settings: Settings) -> Path:
    """It follows from where the database is, since a backup of an old format has no id.

    On Postgres that is the same cluster at any address, or else a new one at the same address.
    """
    if connection.dialect.name == "sqlite":
        database = Path(str(connection.engine.url.database))
        return (settings.erasures or database.parent) / f"erasures-{database.stem}.jsonl"
    server = connection.connection.dbapi_connection.info  # type: ignore[union-attr]
    place, folder = connection.exec_driver_sql(_POSTGRES).one(), settings.erasures or settings.data
    cluster, address = marks.digest(*place), marks.digest(server.host, server.port, *place[-2:])
    patterns = f"erasures-{cluster}-*.jsonl", f"erasures-*-{address}.jsonl"
    found = (path for each in patterns for path in sorted(folder.glob(each)))
    return next(found, folder / f"erasures-{cluster}-{address}.jsonl")


def _inherited(folder: Path, origin: str) -> bytes:
    """A backup that is restored under another name starts with the lists of its original."""
    lists = (each.read_bytes() for each in sorted(folder.glob(LISTS)))
    return b"".join(each for each in lists if origin.encode() in each)


def _require_whole(connection: sa.Connection) -> None:
    """Postgres can be restored table by table under a server. The foreign keys come last."""
    if not any(sa.inspect(connection).get_multi_foreign_keys(filter_names=["visits"]).values()):
        raise DatabaseUnavailable(BEING_RESTORED)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)

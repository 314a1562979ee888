"""What this machine knows of an archive's files, so that a second run need not open them.

It is a cache of the server's archive, and holds no face or vector. Paths are bytes, as on disk.
"""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import orjson

from facespan.client.indexing.places import Metadata
from facespan.data_folder import client_folder
from facespan.errors import Conflict, Invalid

# Part of the file's name, so a ledger of another layout is left alone and made anew.
LAYOUT = 1
PAGE_ROWS = 500
SCHEMA = """
CREATE TABLE IF NOT EXISTS files (path PRIMARY KEY, digest, stamp, inode) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS files_by_digest ON files (digest);
CREATE INDEX IF NOT EXISTS files_by_stamp ON files (stamp, inode);
CREATE TABLE IF NOT EXISTS folders (path PRIMARY KEY, inode, is_mount) WITHOUT ROWID;
-- `status` is that of its reading, or else 'unread' or 'listed' (in part, by the server).
-- `is_stale` says that its files have changed since the server was told of them.
CREATE TABLE IF NOT EXISTS contents (digest PRIMARY KEY, status, is_stale) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS appearances (
    digest, name, place, is_erased, PRIMARY KEY (digest, name)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS appearances_by_name ON appearances (name);

CREATE TRIGGER IF NOT EXISTS file_came AFTER INSERT ON files BEGIN
    UPDATE contents SET is_stale = TRUE WHERE digest = new.digest;
END;
CREATE TRIGGER IF NOT EXISTS file_went AFTER DELETE ON files BEGIN
    UPDATE contents SET is_stale = TRUE WHERE digest = old.digest;
END;
CREATE TRIGGER IF NOT EXISTS file_changed AFTER UPDATE ON files WHEN old.digest != new.digest BEGIN
    UPDATE contents SET is_stale = TRUE WHERE digest IN (old.digest, new.digest);
    INSERT INTO appearances SELECT new.digest, name, place, TRUE FROM appearances
        WHERE digest = old.digest AND is_erased ON CONFLICT DO NOTHING;
END;

-- What this run has found in the folder, and in the archive.
CREATE TEMP TABLE found (path PRIMARY KEY, stamp, inode) WITHOUT ROWID;
CREATE TEMP TABLE listed (name PRIMARY KEY) WITHOUT ROWID;
CREATE TEMP TABLE losses (digest, files);
CREATE TEMP TRIGGER count_came AFTER INSERT ON files WHEN new.stamp NOT NULL BEGIN
    INSERT INTO losses VALUES (new.digest, -1);
END;
CREATE TEMP TRIGGER count_went AFTER DELETE ON files BEGIN
    INSERT INTO losses VALUES (old.digest, 1);
END;
"""
IS_READ = "status NOT IN ('unread', 'listed')"
IS_UNCHANGED = f"""EXISTS (
    SELECT * FROM files JOIN contents USING (digest)
    WHERE files.path = found.path AND files.stamp = found.stamp AND {IS_READ}
)"""


class File(NamedTuple):
    path: bytes
    stamp: str | None
    """It changes whenever the content may have. None if this machine has not seen the file."""
    inode: str | None

    @classmethod
    def of(cls, path: str, status: os.stat_result) -> Self:
        # An editor can set the time of modification back, but not the time of the last change.
        stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        return cls(os.fsencode(path), stamp, str(status.st_ino))


@dataclass(frozen=True)
class Known:
    """An appearance that was given to the server."""

    place: Metadata
    is_erased: bool


@contextmanager
def open_ledger(host: str, gallery: str) -> Iterator["Ledger"]:
    """What was not committed when the block ends is forgotten."""
    folder = client_folder() / "archives"
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    file = folder / f"{hashlib.sha256(f'{LAYOUT} {host} {gallery}'.encode()).hexdigest()[:24]}.db"
    with closing(sqlite3.connect(file, timeout=0)) as connection:
        try:
            connection.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"
                f"PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE; {SCHEMA} COMMIT;"
            )
            yield Ledger(connection)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise Conflict(f"Another run is indexing into '{gallery}' from here.") from None
            raise Invalid(
                f"The list of indexed files, {file}, cannot be used: {error}. If it is damaged, "
                "delete it, and the next run makes it anew."
            ) from error


class Ledger:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run, self._run_each = connection.execute, connection.executemany
        self.commit = connection.commit

    # The folder

    def note_found(self, files: Iterable[File]) -> int:
        return self._run_each("INSERT INTO found VALUES (?, ?, ?)", files).rowcount

    def follow_moves(self) -> int:
        """A file in a folder that was moved within its disk keeps its inode and its stamp."""
        return self._run(
            """INSERT INTO files SELECT * FROM (
                SELECT path, (
                    SELECT digest FROM files WHERE stamp = found.stamp AND inode = found.inode
                ) AS digest, stamp, inode
                FROM found WHERE path NOT IN (SELECT path FROM files) AND inode != '0'
            ) WHERE digest NOT NULL"""
        ).rowcount

    def missing(self, folder: bytes) -> Iterator[bytes]:
        """The known files under a folder that were not found."""
        prefix = os.path.join(folder, b"")  # noqa: PTH118  pathlib takes no bytes.
        query = "SELECT path FROM files WHERE path > ? AND path < ? AND path NOT IN "
        pages = self._paged(query + "(SELECT path FROM found)", prefix, prefix + b"\xff" * 2)
        return (path for (path,) in pages)

    def count_to_examine(self) -> int:
        return int(self._value(f"SELECT count(*) FROM found WHERE NOT {IS_UNCHANGED}"))

    def to_examine(self) -> Iterator[File]:
        """The found files that are new, changed, or not yet read to the end."""
        self._run(f"CREATE TEMP TABLE due AS SELECT * FROM found WHERE NOT {IS_UNCHANGED}")
        rows = self._paged("SELECT rowid, * FROM due WHERE rowid > ?", 0)
        return (File(*row) for _, *row in rows)

    def count_found(self, status: str) -> int:
        joined = "found JOIN files USING (path, stamp) JOIN contents USING (digest)"
        return int(self._value(f"SELECT count(*) FROM {joined} WHERE status = ?", status))

    def count_dropped(self) -> int:
        """The files that this run has forgotten, less those that it found in another place."""
        net = "SELECT sum(files) AS lost FROM losses GROUP BY digest"
        return int(self._value(f"SELECT total(lost) FROM ({net}) WHERE lost > 0"))

    def folder(self, path: bytes) -> tuple[str | None, bool]:
        """Its inode when it last held files, and whether a disk was ever mounted there."""
        row = self._run("SELECT inode, is_mount FROM folders WHERE path = ?", (path,)).fetchone()
        return (row[0], bool(row[1])) if row else (None, False)

    def note_folder(self, path: bytes, inode: str, is_mount: bool) -> None:
        self._run("REPLACE INTO folders VALUES (?, ?, ?)", (path, inode, is_mount))

    # Files and their contents

    def file(self, path: bytes) -> tuple[str | None, str | None]:
        """Its digest, and the stamp that it had then."""
        row = self._run("SELECT digest, stamp FROM files WHERE path = ?", (path,)).fetchone()
        return row or (None, None)

    def note_file(self, file: File, digest: str, status: str = "unread") -> None:
        """`status` is for a content that is new. A changed file inherits its erased places."""
        self._run("INSERT OR IGNORE INTO contents VALUES (?, ?, FALSE)", (digest, status))
        self._run(
            """INSERT INTO files VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
            SET digest = excluded.digest, stamp = excluded.stamp, inode = excluded.inode""",
            (file.path, digest, file.stamp, file.inode),
        )

    def forget_file(self, path: bytes) -> None:
        self._run("DELETE FROM files WHERE path = ?", (path,))

    def paths(self, digest: str) -> Iterator[bytes]:
        query = "SELECT path FROM files INDEXED BY files_by_digest WHERE path > ? AND digest = ?"
        return (path for (path,) in self._paged(query, b"", digest))

    def is_read(self, digest: str) -> bool:
        return bool(self._value(f"SELECT {IS_READ} FROM contents WHERE digest = ?", digest))

    def set_status(self, digest: str, status: str, *, where: str | None = None) -> None:
        query = "UPDATE contents SET status = ? WHERE digest = ? AND status = coalesce(?, status)"
        self._run(query, (status, digest, where))

    def retry_unreadable(self) -> None:
        self._run(
            """UPDATE contents SET status = 'unread' WHERE status = 'unreadable'
            AND digest IN (SELECT digest FROM found JOIN files USING (path))"""
        )

    def stale(self) -> Iterator[str]:
        rows = self._paged("SELECT digest FROM contents WHERE digest > ? AND is_stale", "")
        return (digest for (digest,) in rows)

    def set_stale(self, digest: str, is_stale: bool) -> None:
        self._run("UPDATE contents SET is_stale = ? WHERE digest = ?", (is_stale, digest))

    def forget_content(self, digest: str) -> None:
        self._run("DELETE FROM appearances WHERE digest = ?", (digest,))
        self._run("DELETE FROM contents WHERE digest = ?", (digest,))

    # Appearances

    def appearances(self, digest: str) -> dict[str, Known]:
        query = "SELECT name, place, is_erased FROM appearances WHERE digest = ?"
        rows = self._run(query, (digest,))
        return {name: Known(orjson.loads(place), bool(erased)) for name, place, erased in rows}

    def note_appearance(self, digest: str, name: str, place: Metadata) -> None:
        row = digest, name, orjson.dumps(place)
        self._run("REPLACE INTO appearances VALUES (?, ?, ?, FALSE)", row)

    def count_held(self) -> int:
        """How many appearances the server should have."""
        return int(self._value("SELECT count(*) FROM appearances WHERE NOT is_erased"))

    def is_held(self, name: str) -> bool:
        return bool(self._value("SELECT NOT is_erased FROM appearances WHERE name = ?", name))

    def note_listed(self, name: str) -> None:
        self._run("INSERT OR IGNORE INTO listed VALUES (?)", (name,))

    def absent(self, *, after_listing: bool) -> Iterator[str]:
        """The names that the server is known not to have."""
        absent = "name NOT IN (SELECT name FROM listed)" if after_listing else "is_erased"
        rows = self._paged(f"SELECT DISTINCT name FROM appearances WHERE name > ? AND {absent}", "")
        return (name for (name,) in rows)

    def note_erased(self, names: Iterable[str]) -> None:
        self._run_each("UPDATE appearances SET is_erased = TRUE WHERE name = ?", zip(names))

    def note_lost(self, names: Sequence[str]) -> None:
        """Their files have to be read again."""
        self._run_each(
            """UPDATE contents SET status = 'unread'
            WHERE digest IN (SELECT digest FROM appearances WHERE name = ?)""",
            zip(names),
        )
        self._run_each("DELETE FROM appearances WHERE name = ?", zip(names))

    def _value(self, query: str, *values: object) -> Any:
        row = self._run(query, values).fetchone()
        return row and row[0]

    def _paged(self, query: str, after: object, *values: object) -> Iterator[Any]:
        """For a query that selects its key first and asks for those above `after` first.

        No cursor stays open, so the caller may change the table and commit.
        """
        page = f"{query} ORDER BY 1 LIMIT {PAGE_ROWS}"
        while rows := self._run(page, (after, *values)).fetchall():
            yield from rows
            after = rows[-1][0]

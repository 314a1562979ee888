"""What has changed in a gallery, for keeping an index up to date.

Subjects are read in the order (version, id). Versions commit in order, so a write that commits
between two batches comes after the reader's cursor, and each batch can have its own snapshot.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from facespan.store import galleries
from facespan.store.arrays import unpack
from facespan.store.database import Database
from facespan.store.galleries import Gallery
from facespan.store.postgres import Postgres
from facespan.store.subjects import IS_SEARCHABLE
from facespan.store.tables import erasures, gallery_versions, subjects
from facespan.subspace.basis import Basis

# Subjects in a batch, times the dimension: a megabyte for each unit of rank.
BATCH_VALUES = 2**18
# A reader that is more writes behind than this loads the gallery anew, which is then about as fast.
KEPT_VERSIONS = 10_000

_GALLERY = sa.bindparam("gallery", type_=sa.BigInteger)
_IN_HISTORY = sa.select(gallery_versions.c.version).where(
    gallery_versions.c.gallery_id == _GALLERY, gallery_versions.c.version == sa.bindparam("version")
)
_WRITTEN = (
    sa.select(*subjects.c["version", "id", "rank", "basis"], IS_SEARCHABLE.label("searchable"))
    .where(
        subjects.c.gallery_id == _GALLERY,
        sa.tuple_(subjects.c.version, subjects.c.id)
        > sa.tuple_(*(sa.bindparam(name, type_=sa.BigInteger) for name in ("version", "id"))),
        subjects.c.number % sa.bindparam("parts") == sa.bindparam("part"),
    )
    .order_by(subjects.c.version, subjects.c.id)
    .limit(sa.bindparam("limit"))
)
_ERASED = sa.select(erasures.c.subject_id).where(
    erasures.c.gallery_id == _GALLERY, erasures.c.version > sa.bindparam("version")
)


@dataclass(frozen=True)
class Part:
    """Every `of`-th subject of a gallery."""

    number: int = 0
    of: int = 1


@dataclass(frozen=True)
class Cursor:
    """The position of a reader in a gallery's changes."""

    version: int = 0
    """The gallery's version at the last batch, or 0 before the first."""
    after: tuple[int, int] = (0, 0)
    """The version and id that the next subject comes after."""


@dataclass(frozen=True)
class Changes:
    bases: dict[int, Basis]
    removed: list[int]
    """Subjects that were erased, or left without samples."""
    cursor: Cursor
    complete: bool
    """Whether these bring the reader to the gallery as it was at the cursor's version."""


def since(database: Database, gallery: Gallery, part: Part, cursor: Cursor) -> Changes | None:
    """The next batch of changes, or None if the reader has to start anew."""
    limit = max(1, BATCH_VALUES // gallery.dimension)
    where = {"gallery": gallery.id, "part": part.number, "parts": part.of, "limit": limit}
    after = dict(zip(("version", "id"), cursor.after, strict=True))
    with database.snapshot() as connection:
        version = galleries.reload(connection, gallery).version
        # A reader that holds nothing yet has no use for past erasures.
        seen = where | {"version": cursor.version or version}
        if cursor.version and connection.scalar(_IN_HISTORY, seen) is None:
            return None
        if isinstance(database, Postgres):
            # The planner expects few rows in a part, and would sort all the rest for each batch.
            connection.exec_driver_sql("SET LOCAL enable_sort = off")
        rows: Sequence[Any] = connection.execute(_WRITTEN, where | after).all()
        removed = list(connection.scalars(_ERASED, seen))
    complete = len(rows) < limit
    reached = (version + 1, 0) if complete else (rows[-1].version, rows[-1].id)
    bases = {}
    for _, subject_id, rank, basis, is_searchable in rows:
        if is_searchable:
            bases[subject_id] = unpack(basis, rank)
        else:
            removed.append(subject_id)
    return Changes(bases, removed, Cursor(version, reached), complete)


def last_outdated(
    connection: sa.Connection, gallery: Gallery, kept: int = KEPT_VERSIONS
) -> int | None:
    """The newest of the versions that are not among the latest."""
    history = sa.select(gallery_versions.c.version).where(
        gallery_versions.c.gallery_id == gallery.id
    )
    history = history.order_by(gallery_versions.c.version.desc()).offset(kept).limit(1)
    last: int | None = connection.scalar(history)
    return last


def trim(connection: sa.Connection, gallery: Gallery, last: int) -> None:
    """Forget the versions up to this one, and the erasures that only their readers need."""
    for table in gallery_versions, erasures:
        old = table.c.gallery_id == gallery.id, table.c.version <= last
        connection.execute(sa.delete(table).where(*old))

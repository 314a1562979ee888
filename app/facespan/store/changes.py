"""What has changed in a gallery, for an index that follows it.

Subjects are read in the order (version, id). Versions commit in order, so a write that commits
between two batches lands ahead of the reader, and no snapshot has to outlast one batch.
"""

from dataclasses import dataclass

import sqlalchemy as sa

from facespan.errors import NotFound
from facespan.store.arrays import unpack
from facespan.store.database import Database
from facespan.store.galleries import Gallery
from facespan.store.postgres import Postgres
from facespan.store.tables import erasures, galleries, subjects
from facespan.subspace.basis import Basis

# Subjects in a batch, times the dimension: a megabyte for each unit of rank.
BATCH_VALUES = 2**18

_GALLERY = sa.bindparam("gallery", type_=sa.BigInteger)
_VERSION = sa.select(galleries.c.version).where(galleries.c.id == _GALLERY)
_WRITTEN = (
    sa.select(subjects.c.version, subjects.c.id, subjects.c.rank, subjects.c.basis)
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
class Bookmark:
    """How far a reader has got."""

    version: int = 0
    """The gallery's at the last batch. Erasures up to it are known."""
    after: tuple[int, int] = (0, 0)
    """The version and id that the next subject comes after."""


@dataclass(frozen=True)
class Changes:
    bases: dict[int, Basis]
    erased: list[int]
    bookmark: Bookmark
    complete: bool
    """Whether these bring the reader to the gallery as it was at the bookmark's version."""


def since(database: Database, gallery: Gallery, part: Part, bookmark: Bookmark) -> Changes:
    """The next batch of changes."""
    limit = max(1, BATCH_VALUES // gallery.dimension)
    where = {"gallery": gallery.id, "part": part.number, "parts": part.of, "limit": limit}
    after = dict(zip(("version", "id"), bookmark.after, strict=True))
    with database.snapshot() as connection:
        version = connection.scalar(_VERSION, where)
        if version is None:
            raise NotFound(f"The gallery '{gallery.name}' has just been erased.")
        if isinstance(database, Postgres):
            # It expects few rows in a part, and would sort all that remain for every batch.
            connection.exec_driver_sql("SET LOCAL enable_sort = off")
        rows = connection.execute(_WRITTEN, where | after).all()
        # A reader that holds nothing yet has no use for past erasures.
        known = {"version": bookmark.version or version}
        erased = list(connection.scalars(_ERASED, where | known))
    complete = len(rows) < limit
    reached = (version + 1, 0) if complete else (rows[-1].version, rows[-1].id)
    bases = {subject_id: unpack(basis, rank) for _, subject_id, rank, basis in rows}
    return Changes(bases, erased, Bookmark(version, reached), complete)

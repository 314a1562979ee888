"""Queries on subjects. A subject's basis and samples are only ever written together."""

import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from facespan.errors import NotFound
from facespan.store import galleries
from facespan.store.arrays import pack, unpack
from facespan.store.galleries import Gallery
from facespan.store.samples import Samples
from facespan.store.tables import erasures, samples, subjects
from facespan.subspace.basis import Subspace

_IN_GALLERY = subjects.c.gallery_id == sa.bindparam("gallery")
_BY_IDS = sa.select(subjects).where(subjects.c.id.in_(sa.bindparam("ids", expanding=True)))
_BY_NAME = sa.select(subjects).where(
    _IN_GALLERY, subjects.c.draw == sa.bindparam("draw"), subjects.c.name == sa.bindparam("name")
)
_IDS_BY_NAME = sa.select(subjects.c.name, subjects.c.id).where(
    _IN_GALLERY, subjects.c.draw.in_(sa.bindparam("draws", expanding=True))
)
_INSERT = sa.insert(subjects).returning(subjects.c.number, subjects.c.id)
_UPDATE = sa.update(subjects).where(subjects.c.id == sa.bindparam("subject"))
_UPDATE_SAMPLES = sa.update(samples).where(samples.c.subject_id == sa.bindparam("subject"))


@dataclass(frozen=True)
class Subject:
    id: int
    name: str
    metadata: dict[str, Any]
    enrolled_at: float
    samples: int
    subspace: Subspace


@dataclass(frozen=True)
class SubjectDraft:
    """All that is stored about a subject, ready to be written."""

    name: str
    metadata: dict[str, Any]
    enrolled_at: float
    samples: Samples
    subspace: Subspace

    def columns(self, version: int) -> dict[str, Any]:
        return {
            "version": version,
            "enrolled_at": self.enrolled_at,
            "samples": len(self.samples),
            "size": self.subspace.size,
            "quality": self.subspace.quality,
            "rank": len(self.subspace.basis),
            **_named(self.name),
            "metadata": self.metadata,
            "basis": pack(self.subspace.basis),
        }


def _named(name: str) -> dict[str, Any]:
    return {"name": name, "draw": zlib.crc32(name.encode()) >> 1}


def _subject(row: sa.Row[Any]) -> Subject:
    subspace = Subspace(unpack(row.basis, row.rank), row.size, row.quality)
    return Subject(row.id, row.name, row.metadata, row.enrolled_at, row.samples, subspace)


def find(connection: sa.Connection, gallery: Gallery, name: str) -> Subject | None:
    row = connection.execute(_BY_NAME, {"gallery": gallery.id, **_named(name)}).first()
    return _subject(row) if row else None


def get(connection: sa.Connection, gallery: Gallery, name: str) -> Subject:
    if subject := find(connection, gallery, name):
        return subject
    raise NotFound(f"The gallery '{gallery.name}' has no subject '{name}'.")


def by_id(connection: sa.Connection, ids: Sequence[int]) -> dict[int, Subject]:
    return {row.id: _subject(row) for row in connection.execute(_BY_IDS, {"ids": ids})}


def ids_by_name(
    connection: sa.Connection, gallery: Gallery, names: Collection[str]
) -> dict[str, int]:
    draws = [_named(name)["draw"] for name in names]
    rows = connection.execute(_IDS_BY_NAME, {"gallery": gallery.id, "draws": draws})
    return {row.name: row.id for row in rows if row.name in names}


def page(
    connection: sa.Connection, gallery: Gallery, after: int, limit: int
) -> Sequence[sa.Row[Any]]:
    """Subjects in the order of their first enrollment, without their bases."""
    query = (
        sa.select(*subjects.c["id", "number", "name", "samples", "rank", "metadata", "enrolled_at"])
        .where(subjects.c.gallery_id == gallery.id, subjects.c.number > after)
        .order_by(subjects.c.number)
    )
    return connection.execute(query.limit(limit)).all()


def random_sample(connection: sa.Connection, gallery_id: int, count: int) -> list[tuple[int, int]]:
    """Id and version of a random few subjects: the same few until the gallery changes."""
    query = sa.select(subjects.c.id, subjects.c.version).where(subjects.c.gallery_id == gallery_id)
    rows = connection.execute(query.order_by(subjects.c.draw, subjects.c.id).limit(count))
    return [(row.id, row.version) for row in rows]


def enrolled_before(
    connection: sa.Connection, gallery: Gallery, moment: float, limit: int
) -> Sequence[int]:
    query = sa.select(subjects.c.id).where(
        subjects.c.gallery_id == gallery.id, subjects.c.enrolled_at < moment
    )
    return connection.scalars(query.limit(limit)).all()


def insert(
    connection: sa.Connection, gallery: Gallery, version: int, drafts: Sequence[SubjectDraft]
) -> list[int]:
    numbered = dict(zip(galleries.recount(connection, gallery, len(drafts)), drafts, strict=True))
    rows = [
        draft.columns(version) | {"gallery_id": gallery.id, "number": number}
        for number, draft in numbered.items()
    ]
    ids: dict[int, int] = {row.number: row.id for row in connection.execute(_INSERT, rows)}
    connection.execute(
        sa.insert(samples),
        [
            draft.samples.columns() | {"subject_id": ids[number]}
            for number, draft in numbered.items()
        ],
    )
    return [ids[number] for number in numbered]


def update(connection: sa.Connection, subject_id: int, version: int, draft: SubjectDraft) -> None:
    connection.execute(_UPDATE, draft.columns(version) | {"subject": subject_id})
    connection.execute(_UPDATE_SAMPLES, draft.samples.columns() | {"subject": subject_id})


def relabel(
    connection: sa.Connection, subject_id: int, name: str, metadata: dict[str, Any]
) -> None:
    connection.execute(_UPDATE, {"subject": subject_id, "metadata": metadata, **_named(name)})


def erase(connection: sa.Connection, gallery: Gallery, version: int, ids: Sequence[int]) -> None:
    connection.execute(sa.delete(subjects).where(subjects.c.id.in_(ids)))
    connection.execute(
        sa.insert(erasures),
        [{"gallery_id": gallery.id, "version": version, "subject_id": each} for each in ids],
    )
    galleries.recount(connection, gallery, erased=len(ids))

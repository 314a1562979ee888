"""Queries on the faces that a gallery with `keep_faces` keeps, one for each sample.

Each is a PNG, or the JPEG that it was imported as.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from facespan.store.encryption.columns import sealed
from facespan.store.galleries import Gallery
from facespan.store.tables import sample_faces, samples, subjects

FILES_AT_A_TIME = 200

_HAS_FACE = sa.exists().where(sample_faces.c.sample_id == samples.c.id)
_OF_SUBJECT = samples.c.subject_id == sa.bindparam("subject")
_FACELESS = sa.select(samples.c.id, samples.c.public_id).where(_OF_SUBJECT, ~_HAS_FACE)
_INSERT = sa.insert(sample_faces)


def attach(connection: sa.Connection, subject_id: int, pngs: Mapping[str, bytes]) -> None:
    """Give faces to samples of a subject, by their ids. A sample that has one keeps it."""
    faceless = connection.execute(_FACELESS, {"subject": subject_id}).all() if pngs else ()
    if rows := [
        sealed(connection, sample_faces, {"sample_id": row_id, "png": pngs[id_]}, row_id)
        for row_id, id_ in faceless
        if id_ in pngs
    ]:
        connection.execute(_INSERT, rows)


def find(connection: sa.Connection, subject_id: int, sample_id: str) -> bytes | None:
    query = sa.select(sample_faces.c.png).join(samples)
    query = query.where(_OF_SUBJECT, samples.c.public_id == sample_id)
    png: bytes | None = connection.scalar(query, {"subject": subject_id})
    return png


def by_sample(connection: sa.Connection, row_ids: Sequence[int]) -> dict[int, bytes]:
    query = sa.select(sample_faces).where(sample_faces.c.sample_id.in_(row_ids))
    return {row.sample_id: row.png for row in connection.execute(query)}


def portraits(connection: sa.Connection, subject_ids: Sequence[int]) -> dict[int, str | None]:
    """For each subject, the id of its best sample with a face, from its first enrollment with any.

    A stranger's photo that is added later must not become the face that stands for the subject.
    """
    return _of_portraits(connection, samples.c.public_id, subject_ids)


def portrait_files(
    connection: sa.Connection, subject_ids: Sequence[int]
) -> Iterator[tuple[int, bytes]]:
    """Each with its subject's id. Only a few are in memory at a time."""
    for start in range(0, len(subject_ids), FILES_AT_A_TIME):
        rows = _of_portraits(connection, samples.c.id, subject_ids[start : start + FILES_AT_A_TIME])
        files = by_sample(connection, list(rows.values()))
        yield from ((subject, files[row]) for subject, row in rows.items() if row in files)


def _of_portraits(
    connection: sa.Connection, column: sa.ColumnElement[Any], subject_ids: Sequence[int]
) -> dict[int, Any]:
    best = (
        sa.select(column)
        .where(samples.c.subject_id == subjects.c.id, _HAS_FACE)
        .order_by(samples.c.added_at, samples.c.quality.desc(), samples.c.id)
        .limit(1)
    )
    query = sa.select(subjects.c.id, best.scalar_subquery()).where(subjects.c.id.in_(subject_ids))
    return dict(connection.execute(query).all())


def missing(
    connection: sa.Connection, gallery: Gallery, limit: int | None = None
) -> list[tuple[str, int]]:
    """The subjects that have samples without a face: each one's name, and how many."""
    query = (
        sa.select(subjects.c.name, sa.func.count())
        .join(samples)
        .where(subjects.c.gallery_id == gallery.id, ~_HAS_FACE)
        .group_by(subjects.c.id)
        .order_by(subjects.c.id)
    )
    return list(connection.execute(query.limit(limit)))


def erase_all(connection: sa.Connection, gallery: Gallery) -> None:
    in_gallery = sa.select(samples.c.id).join(subjects).where(subjects.c.gallery_id == gallery.id)
    connection.execute(sa.delete(sample_faces).where(sample_faces.c.sample_id.in_(in_gallery)))

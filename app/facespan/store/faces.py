"""Queries on the faces that a gallery with `keep_faces` keeps, one for each sample.

Each is a PNG, or the JPEG that it was imported as.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from facespan.store.galleries import Gallery
from facespan.store.tables import sample_faces, samples, subjects

FILES_AT_A_TIME = 200

_HAS_FACE = sa.exists().where(sample_faces.c.sample_id == samples.c.id)
_THIS_SAMPLE = (
    samples.c.subject_id == sa.bindparam("subject"),
    samples.c.public_id == sa.bindparam("sample"),
)
_ATTACH = sa.insert(sample_faces).from_select(
    ["sample_id", "png"],
    sa.select(samples.c.id, sa.bindparam("face", type_=sa.LargeBinary)).where(
        *_THIS_SAMPLE, ~_HAS_FACE
    ),
)


def attach(connection: sa.Connection, subject_id: int, pngs: Mapping[str, bytes]) -> None:
    """Give faces to samples of a subject, by their ids. A sample that has one keeps it."""
    if rows := [{"subject": subject_id, "sample": id_, "face": png} for id_, png in pngs.items()]:
        connection.execute(_ATTACH, rows)


def find(connection: sa.Connection, subject_id: int, sample_id: str) -> bytes | None:
    query = sa.select(sample_faces.c.png).join(samples).where(*_THIS_SAMPLE)
    png: bytes | None = connection.scalar(query, {"subject": subject_id, "sample": sample_id})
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
    return dict(connection.execute(query).tuples().all())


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
    return list(connection.execute(query.limit(limit)).tuples())


def erase_all(connection: sa.Connection, gallery: Gallery) -> None:
    in_gallery = sa.select(samples.c.id).join(subjects).where(subjects.c.gallery_id == gallery.id)
    connection.execute(sa.delete(sample_faces).where(sample_faces.c.sample_id.in_(in_gallery)))

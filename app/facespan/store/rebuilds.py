"""Queries on rebuilds, and on the new vectors that one stages until it switches its gallery."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from facespan.errors import NotFound
from facespan.schemas.rebuilds import RebuildInfo
from facespan.store import jobs
from facespan.store.arrays import pack, unpack
from facespan.store.encryption.columns import sealed
from facespan.store.galleries import Gallery
from facespan.store.jobs import Job
from facespan.store.tables import galleries, rebuilds, samples, staged_vectors, subjects

_IS_STAGED = sa.exists().where(staged_vectors.c.sample_id == samples.c.id)


def find(connection: sa.Connection, gallery: Gallery) -> RebuildInfo | None:
    """The gallery's running or latest rebuild."""
    row = connection.execute(sa.select(rebuilds).where(rebuilds.c.gallery_id == gallery.id)).first()
    if row is None:
        return None
    created_at = datetime.fromtimestamp(row.created_at, UTC)
    return RebuildInfo(
        gallery=gallery.name, model=row.model, created_at=created_at, **jobs.state(row)
    )


def get(connection: sa.Connection, gallery: Gallery) -> RebuildInfo:
    if info := find(connection, gallery):
        return info
    raise NotFound(
        f"Gallery '{gallery.name}' has no rebuild.", cause="rebuild_not_found", gallery=gallery.name
    )


def begin(connection: sa.Connection, gallery: Gallery, model: str) -> Job:
    """It takes the place of the gallery's last rebuild."""
    delete(connection, gallery)
    insert = sa.insert(rebuilds).values(
        gallery_id=gallery.id, model=model, status="running", **jobs.first_state(connection)
    )
    return Job(rebuilds, connection.execute(insert.returning(rebuilds.c.id)).scalar_one())


def delete(connection: sa.Connection, gallery: Gallery) -> None:
    """This stops a running rebuild, and deletes what it has staged."""
    connection.execute(sa.delete(rebuilds).where(rebuilds.c.gallery_id == gallery.id))


def subject_pages(
    connection: sa.Connection, gallery: Gallery, page_size: int
) -> tuple[list[list[int]], int]:
    """The subjects' ids, in pages of about `page_size` samples, and the number of samples."""
    query = sa.select(subjects.c.id, subjects.c.samples).where(
        subjects.c.gallery_id == gallery.id, subjects.c.samples > 0
    )
    pages: dict[int, list[int]] = defaultdict(list)
    total = 0
    for subject_id, count in connection.execute(query.order_by(subjects.c.number)):
        pages[total // page_size].append(subject_id)
        total += count
    return list(pages.values()), total


def unstaged(connection: sa.Connection, subject_ids: Sequence[int]) -> Sequence[int]:
    """The row ids of these subjects' samples that have no new vector yet."""
    query = sa.select(samples.c.id).where(samples.c.subject_id.in_(subject_ids), ~_IS_STAGED)
    return connection.scalars(query).all()


def stage(
    connection: sa.Connection,
    gallery: Gallery,
    job: Job,
    vectors: Mapping[int, NDArray[np.float32]],
) -> None:
    """Keep new vectors, by their samples' row ids. Samples that were erased meanwhile get none."""
    # Every other write to the gallery locks this row, so nothing is erased until we commit.
    connection.execute(
        sa.select(galleries.c.id).where(galleries.c.id == gallery.id).with_for_update(read=True)
    )
    if not connection.scalar(sa.select(rebuilds.c.id).where(rebuilds.c.id == job.id)):
        raise jobs.Cancelled
    wanted = sa.select(samples.c.id).where(samples.c.id.in_(vectors), ~_IS_STAGED)
    if rows := [
        {"sample_id": row_id, "rebuild_id": job.id}
        | sealed(connection, staged_vectors, {"vector": pack(vectors[row_id])}, row_id)
        for row_id in connection.scalars(wanted)
    ]:
        connection.execute(sa.insert(staged_vectors), rows)


def staged(
    connection: sa.Connection, job: Job, subject_ids: Sequence[int]
) -> dict[int, NDArray[np.float32]]:
    """The new vectors of these subjects' samples, by row id."""
    query = sa.select(*staged_vectors.c["sample_id", "rebuild_id", "vector"]).join(samples)
    rows = connection.execute(query.where(samples.c.subject_id.in_(subject_ids)))
    return {row_id: unpack(vector, 1)[0] for row_id, owner, vector in rows if owner == job.id}


def clear_staged(connection: sa.Connection, job: Job) -> None:
    connection.execute(sa.delete(staged_vectors).where(staged_vectors.c.rebuild_id == job.id))

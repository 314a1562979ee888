"""Queries that change visits. Each needs the gallery's lock."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from facespan.store.arrays import pack
from facespan.store.galleries import Gallery
from facespan.store.visits.reading import latest_revision
from facespan.store.visits.rows import StoredVisit, VisitSample, now
from facespan.store.visits.tables import visit_samples, visits
from facespan.subspace.basis import Subspace

_UPDATE = sa.update(visits).where(visits.c.number == sa.bindparam("visit"))


def _next_revision(connection: sa.Connection, gallery: Gallery) -> int:
    """Revisions keep up with the clock, so none is given out again after an erasure."""
    return max(latest_revision(connection, gallery) + 1, now())


def save(
    connection: sa.Connection,
    gallery: Gallery,
    visit: StoredVisit,
    subspace: Subspace,
    samples: Sequence[VisitSample],
) -> StoredVisit:
    """Insert a visit or, if it has a number, replace it."""
    visit = replace(visit, revision=_next_revision(connection, gallery))
    columns = _columns(visit) | {
        "size": subspace.size,
        "quality": subspace.quality,
        "rank": subspace.rank,
        "basis": pack(subspace.basis),
    }
    if visit.number:
        connection.execute(_UPDATE, columns | {"visit": visit.number})
        connection.execute(sa.delete(visit_samples).where(visit_samples.c.visit == visit.number))
    else:
        insert = sa.insert(visits).returning(visits.c.number)
        number = connection.execute(insert, columns | {"gallery_id": gallery.id}).scalar_one()
        visit = replace(visit, number=number)
    rows = [
        sample._asdict() | {"vector": pack(sample.vector), "visit": visit.number, "position": place}
        for place, sample in enumerate(samples)
    ]
    connection.execute(sa.insert(visit_samples), rows)
    return visit


def update(connection: sa.Connection, gallery: Gallery, changed: Sequence[StoredVisit]) -> None:
    """Write visits that were read under the lock, each with a new revision."""
    rows = [
        _columns(visit) | {"visit": visit.number, "revision": revision}
        for revision, visit in enumerate(changed, _next_revision(connection, gallery))
    ]
    connection.execute(_UPDATE, rows)


def reassign(connection: sa.Connection, from_subject_id: int, to_subject_id: int) -> None:
    """Give one subject's visits to another, as a merge does."""
    theirs = sa.update(visits).where(visits.c.subject_id == from_subject_id)
    connection.execute(theirs.values(subject_id=to_subject_id))


def erase(connection: sa.Connection, numbers: Sequence[int]) -> None:
    connection.execute(sa.delete(visits).where(visits.c.number.in_(numbers)))


def _columns(visit: StoredVisit) -> dict[str, Any]:
    return {name: value for name, value in vars(visit).items() if name != "number"}

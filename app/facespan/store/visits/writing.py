"""Queries that change visits. Each needs the gallery's lock."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from facespan.store.arrays import pack, subspace_columns
from facespan.store.encryption.columns import next_ids, sealed
from facespan.store.galleries import Gallery
from facespan.store.visits.reading import latest_revision
from facespan.store.visits.rows import StoredVisit, VisitSample, now
from facespan.store.visits.tables import visit_samples, visit_subjects, visits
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
    columns = _columns(visit) | subspace_columns(subspace)
    if visit.number:
        connection.execute(_UPDATE, _change(connection, visit, columns))
    else:
        (number,) = next_ids(connection, visits)
        columns |= {"number": number, "gallery_id": gallery.id}
        connection.execute(sa.insert(visits), sealed(connection, visits, columns, number))
        visit = replace(visit, number=number)
    _set_samples(connection, visit, samples)
    return visit


def set_vectors(
    connection: sa.Connection,
    gallery: Gallery,
    visit: StoredVisit,
    subspace: Subspace,
    samples: Sequence[VisitSample],
) -> None:
    """Replace the vectors of an earlier model, unless the visit has lost or replaced them since.

    It keeps its revision: nothing has changed that a follower of the events would see.
    """
    unchanged = _UPDATE.where(visits.c.fingerprint == visit.fingerprint, visits.c.rank > 0)
    columns = subspace_columns(subspace) | {"fingerprint": gallery.fingerprint}
    if connection.execute(unchanged, _change(connection, visit, columns)).rowcount:
        _set_samples(connection, visit, samples)


def set_subspace(connection: sa.Connection, visit: StoredVisit, subspace: Subspace) -> None:
    """Replace the basis of a visit whose samples are mapped anew. It keeps its revision too."""
    connection.execute(_UPDATE, _change(connection, visit, subspace_columns(subspace)))


def update(connection: sa.Connection, gallery: Gallery, changed: Sequence[StoredVisit]) -> None:
    """Write visits that were read under the lock, each with a new revision."""
    rows = [
        _change(connection, visit, _columns(visit) | {"revision": revision})
        for revision, visit in enumerate(changed, _next_revision(connection, gallery))
    ]
    if rows:
        connection.execute(_UPDATE, rows)


def set_further_subjects(connection: sa.Connection, visit: StoredVisit, ids: Sequence[int]) -> None:
    """Record whom the visit was recognised as, besides its `subject_id`."""
    connection.execute(sa.delete(visit_subjects).where(visit_subjects.c.visit == visit.number))
    if rows := [{"visit": visit.number, "subject_id": each} for each in ids]:
        connection.execute(sa.insert(visit_subjects), rows)


def reassign(connection: sa.Connection, from_subject_id: int, to_subject_id: int) -> None:
    """Give one subject's visits to another, as a merge does."""
    theirs = sa.update(visits).where(visits.c.subject_id == from_subject_id)
    connection.execute(theirs.values(subject_id=to_subject_id))
    has_already = sa.select(visit_subjects.c.visit).where(
        visit_subjects.c.subject_id == to_subject_id
    )
    theirs = sa.update(visit_subjects).where(
        visit_subjects.c.subject_id == from_subject_id, visit_subjects.c.visit.not_in(has_already)
    )
    connection.execute(theirs.values(subject_id=to_subject_id))


def _columns(visit: StoredVisit) -> dict[str, Any]:
    return {name: value for name, value in vars(visit).items() if name != "number"}


def _change(
    connection: sa.Connection, visit: StoredVisit, columns: dict[str, Any]
) -> dict[str, Any]:
    """The parameters of `_UPDATE`."""
    return sealed(connection, visits, columns, visit.number) | {"visit": visit.number}


def _set_samples(
    connection: sa.Connection, visit: StoredVisit, samples: Sequence[VisitSample]
) -> None:
    connection.execute(sa.delete(visit_samples).where(visit_samples.c.visit == visit.number))
    rows = []
    for place, sample in enumerate(samples):
        key = {"visit": visit.number, "position": place}
        columns = sample._asdict() | key | {"vector": pack(sample.vector)}
        rows.append(sealed(connection, visit_samples, columns, *key.values()))
    connection.execute(sa.insert(visit_samples), rows)

"""Queries that read visits."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from facespan.errors import NotFound
from facespan.schemas.visits import VisitFilter
from facespan.store.arrays import as_subspace, unpack
from facespan.store.galleries import Gallery
from facespan.store.visits.rows import SELECT, StoredVisit, VisitSample, to_microseconds
from facespan.store.visits.tables import visit_samples, visit_subjects, visits
from facespan.subspace.basis import Subspace

_BY_ID = SELECT.where(
    visits.c.gallery_id == sa.bindparam("gallery"), visits.c.id == sa.bindparam("id")
)
_LATEST_REVISION = sa.select(sa.func.max(visits.c.revision)).where(
    visits.c.gallery_id == sa.bindparam("gallery")
)
SUBSPACE = visits.c["basis", "rank", "size", "quality", "nuisances"]
_LATEST_FIRST = (visits.c.started_at.desc(), visits.c.number.desc())
WITHHELD = ("suspended", "not_live")  # The causes with which a visit's face is known.

Cursor = tuple[int, int]
"""A visit's `started_at` and `number`."""


@dataclass(frozen=True)
class Selection:
    """A filter, with its subject looked up."""

    gallery: Gallery
    filter: VisitFilter
    subject_id: int | None = None

    def conditions(
        self, connection: sa.Connection, *, by_index: bool = True
    ) -> list[sa.ColumnElement[bool]]:
        """On SQLite, only the most selective condition may use its index.

        It has no statistics to choose by, and the wrong index makes it read every visit.
        """
        wanted = self.filter
        by_index = by_index and not wanted.id
        rare_verdict = wanted.liveness != "live"
        only_named = wanted.decision == "match" or (wanted.subject and not wanted.resembling)
        by_selectivity = [
            (visits.c.visitor, wanted.visitor),
            (visits.c.subject_id, self.subject_id),
            (visits.c.verdict, wanted.liveness if rare_verdict else None),
            (visits.c.decision, wanted.decision if wanted.decision != "match" else None),
            (visits.c.camera, wanted.camera),
            (visits.c.decision, "match" if only_named else None),
            (visits.c.verdict, None if rare_verdict else "live"),
        ]
        given = [(column, value) for column, value in by_selectivity if value is not None]
        conditions = [
            (column if by_index and place == 0 else _unindexed(connection, column)) == value
            for place, (column, value) in enumerate(given)
        ]
        if wanted.id:
            conditions.append(visits.c.id.in_(wanted.id))
        if wanted.subject and wanted.resembling:
            conditions.append((visits.c.decision == "match") | visits.c.cause.in_(WITHHELD))
        start = visits.c.started_at if by_index else _unindexed(connection, visits.c.started_at)
        if wanted.since:
            conditions.append(start >= to_microseconds(wanted.since))
        if wanted.until:
            conditions.append(start < to_microseconds(wanted.until))
        return [visits.c.gallery_id == self.gallery.id, *conditions]


def _unindexed(connection: sa.Connection, column: sa.ColumnElement[Any]) -> sa.ColumnElement[Any]:
    """An expression matches no index. Postgres chooses well, and needs the column to do so."""
    return sa.func.coalesce(column, column) if connection.dialect.name == "sqlite" else column


def find(connection: sa.Connection, gallery: Gallery, visit_id: str) -> StoredVisit | None:
    row = connection.execute(_BY_ID, {"gallery": gallery.id, "id": visit_id}).first()
    return StoredVisit.of(row) if row else None


def get(connection: sa.Connection, gallery: Gallery, visit_id: str) -> StoredVisit:
    if visit := find(connection, gallery, visit_id):
        return visit
    raise NotFound("Visit not found. It may have expired or been erased.", cause="visit_not_found")


def page(
    connection: sa.Connection,
    selection: Selection,
    after: Cursor | None = None,
    limit: int | None = None,
) -> list[StoredVisit]:
    order = _LATEST_FIRST
    if selection.filter.id:  # SQLite would read every visit, to spare itself sorting these few.
        order = _unindexed(connection, visits.c.started_at).desc(), visits.c.number.desc()
    query = SELECT.where(*selection.conditions(connection)).order_by(*order).limit(limit)
    if after:
        position = sa.tuple_(*(sa.literal(value, sa.BigInteger) for value in after))
        query = query.where(sa.tuple_(visits.c.started_at, visits.c.number) < position)
    return [StoredVisit.of(row) for row in connection.execute(query)]


def count_by_visitor(
    connection: sa.Connection, gallery: Gallery, visitors: Collection[str]
) -> dict[str, int]:
    theirs = visits.c.gallery_id == gallery.id, visits.c.visitor.in_(visitors)
    query = sa.select(visits.c.visitor, sa.func.count()).where(*theirs).group_by(visits.c.visitor)
    return dict(connection.execute(query).tuples().all())


def latest_revision(connection: sa.Connection, gallery: Gallery) -> int:
    return connection.scalar(_LATEST_REVISION, {"gallery": gallery.id}) or 0


def changed(
    connection: sa.Connection, selection: Selection, after: int, limit: int
) -> list[StoredVisit]:
    """The visits whose revision is later than `after`, in the order of their changes."""
    conditions = selection.conditions(connection, by_index=False)
    query = SELECT.where(*conditions, visits.c.revision > after)
    rows = connection.execute(query.order_by(visits.c.revision).limit(limit))
    return [StoredVisit.of(row) for row in rows]


def cameras(connection: sa.Connection, gallery: Gallery) -> list[str]:
    """One index lookup for each camera, where DISTINCT would read every visit."""
    following = sa.select(sa.func.min(visits.c.camera)).where(
        visits.c.gallery_id == gallery.id, visits.c.camera > sa.bindparam("last")
    )
    names, last = [], ""
    while last := connection.scalar(following, {"last": last}):
        names.append(last)
    return names


def recognised_as(subject_ids: Collection[int]) -> sa.ColumnElement[bool]:
    """The condition on visits that showed any of these subjects, whether or not they were named."""
    first = sa.select(visits.c.number).where(visits.c.subject_id.in_(subject_ids))
    further = sa.select(visit_subjects.c.visit).where(visit_subjects.c.subject_id.in_(subject_ids))
    return visits.c.number.in_(sa.union(first, further))


def decided_as(connection: sa.Connection, subject_ids: Collection[int]) -> list[StoredVisit]:
    """The visits that the server itself took for any of these subjects."""
    query = SELECT.where(recognised_as(subject_ids), ~visits.c.named_by_user)
    return [StoredVisit.of(row) for row in connection.execute(query.order_by(visits.c.number))]


def showing(connection: sa.Connection, subject_id: int) -> tuple[list[StoredVisit], int]:
    """The visits of this subject alone, and how many more may be of this or another person."""
    has_rival = sa.exists().where(
        visit_subjects.c.visit == visits.c.number, visit_subjects.c.subject_id != subject_id
    )
    is_own = (visits.c.subject_id == subject_id) & ((visits.c.decision == "match") | ~has_rival)
    query = SELECT.where(is_own).order_by(*_LATEST_FIRST)
    own = [StoredVisit.of(row) for row in connection.execute(query)]
    count = sa.select(sa.func.count()).select_from(visits).where(recognised_as([subject_id]))
    return own, connection.execute(count).scalar_one() - len(own)


def samples(connection: sa.Connection, visit: StoredVisit) -> list[VisitSample]:
    """Best first. There are none once the visit's faces have expired."""
    query = sa.select(visit_samples).where(visit_samples.c.visit == visit.number)
    rows = connection.execute(query.order_by(visit_samples.c.position))
    return [VisitSample(row.quality, unpack(row.vector, 1)[0], row.jpeg) for row in rows]


def subspace(connection: sa.Connection, visit: StoredVisit) -> Subspace:
    query = sa.select(*SUBSPACE).where(visits.c.number == visit.number)
    return as_subspace(connection.execute(query).one())


def by_number(connection: sa.Connection, numbers: Sequence[int]) -> list[StoredVisit]:
    """Those that exist, in the order given."""
    rows = connection.execute(SELECT.where(visits.c.number.in_(numbers)))
    found = {row.number: StoredVisit.of(row) for row in rows}
    return [found[number] for number in numbers if number in found]


def best_faces(connection: sa.Connection, numbers: Sequence[int]) -> dict[int, bytes | None]:
    query = sa.select(*visit_samples.c["visit", "jpeg"]).where(
        visit_samples.c.visit.in_(numbers), visit_samples.c.position == 0
    )
    return dict(connection.execute(query).tuples().all())

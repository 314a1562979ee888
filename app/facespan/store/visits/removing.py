"""Queries that erase visits, or let them and their faces expire. Each needs the gallery's lock."""

from collections.abc import Collection, Sequence

import sqlalchemy as sa

from facespan.store.encryption.columns import EMPTY
from facespan.store.erasure import marks
from facespan.store.galleries import Gallery
from facespan.store.tables import galleries, samples, subjects
from facespan.store.visits.rows import now
from facespan.store.visits.tables import erased_visits, visit_samples, visits

STRANGERS = visits.c.subject_id.is_(None)
WITH_VECTORS = visits.c.rank > sa.literal_column("0")


def numbered(numbers: Collection[int]) -> sa.ColumnElement[bool]:
    return visits.c.number.in_(numbers)


def erase(connection: sa.Connection, gallery: Gallery, chosen: sa.ColumnElement[bool]) -> list[str]:
    """Returns their marks, for the list of erasures."""
    if not (found := marks.of_visits(connection, chosen)):
        return []
    erased = sa.select(visits.c.gallery_id, visits.c.id, sa.literal(now(), sa.BigInteger))
    connection.execute(
        sa.insert(erased_visits).from_select(list(erased_visits.c), erased.where(chosen))
    )
    _delete(connection, gallery, chosen)
    return found


def was_erased(connection: sa.Connection, gallery: Gallery, visit_id: str) -> bool:
    this = erased_visits.c.gallery_id == gallery.id, erased_visits.c.id == visit_id
    return bool(connection.scalar(sa.select(sa.exists().where(*this))))


def erased_before(
    connection: sa.Connection, gallery: Gallery, moment: int, limit: int
) -> Sequence[str]:
    """The ids of the visits that were erased before this time."""
    old = erased_visits.c.gallery_id == gallery.id, erased_visits.c.erased_at < moment
    return connection.scalars(sa.select(erased_visits.c.id).where(*old).limit(limit)).all()


def forget_erased(connection: sa.Connection, gallery: Gallery, ids: Sequence[str]) -> None:
    these = erased_visits.c.gallery_id == gallery.id, erased_visits.c.id.in_(ids)
    connection.execute(sa.delete(erased_visits).where(*these))


def stored_before(
    connection: sa.Connection,
    gallery: Gallery,
    moment: int,
    limit: int,
    *only: sa.ColumnElement[bool],
) -> Sequence[int]:
    """The numbers of the visits that were last posted before this time."""
    old = visits.c.gallery_id == gallery.id, visits.c.seen_at < moment
    return connection.scalars(sa.select(visits.c.number).where(*old, *only).limit(limit)).all()


def expire(connection: sa.Connection, gallery: Gallery, numbers: Sequence[int]) -> None:
    _delete(connection, gallery, numbered(numbers))


def note_expiry(connection: sa.Connection, gallery: Gallery, moment: int, strangers: bool) -> None:
    """Record that the visits from before this time are gone, whatever the period becomes."""
    since = galleries.c.strangers_kept_since if strangers else galleries.c.visits_kept_since
    this = sa.update(galleries).where(galleries.c.id == gallery.id, since < moment)
    connection.execute(this.values({since: moment}))


def expire_faces(connection: sa.Connection, gallery: Gallery, numbers: Sequence[int]) -> None:
    """What stays is the record of who came."""
    connection.execute(sa.delete(visit_samples).where(visit_samples.c.visit.in_(numbers)))
    blank = {"has_face": False, "basis": EMPTY, "nuisances": None, "rank": 0, "size": 0}
    connection.execute(sa.update(visits).where(visits.c.number.in_(numbers)).values(blank))
    _note_removal(connection, gallery)


def _delete(connection: sa.Connection, gallery: Gallery, chosen: sa.ColumnElement[bool]) -> None:
    """Samples that stay no longer refer to these visits, whose ids may be used again."""
    owner = sa.select(subjects.c.gallery_id).where(subjects.c.id == samples.c.subject_id)
    taught = samples.c.visit.in_(sa.select(visits.c.id).where(chosen))
    learned = sa.update(samples).where(taught, owner.scalar_subquery() == gallery.id)
    connection.execute(learned.values(visit=None))
    if connection.execute(sa.delete(visits).where(chosen)).rowcount:
        _note_removal(connection, gallery)


def _note_removal(connection: sa.Connection, gallery: Gallery) -> None:
    this = sa.update(galleries).where(galleries.c.id == gallery.id)
    connection.execute(this.values(visits_removed_at=max(now(), gallery.visits_removed_at + 1)))

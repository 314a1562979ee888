"""Queries on the subspaces of many visits, for searching them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from facespan.store.arrays import as_subspace, unpack
from facespan.store.galleries import Gallery
from facespan.store.visits.reading import SUBSPACE
from facespan.store.visits.removing import WITH_VECTORS
from facespan.store.visits.tables import visit_samples, visits
from facespan.subspace.basis import Basis, Subspace

_NUMBERS = sa.select(visits.c.number).where(
    visits.c.gallery_id == sa.bindparam("gallery"), WITH_VECTORS
)
_SINCE = (
    _NUMBERS.add_columns(*visits.c["revision", "fingerprint", "rank", "basis"])
    .where(visits.c.revision > sa.bindparam("revision"))
    .order_by(visits.c.revision)
    .limit(sa.bindparam("limit"))
)
_SUBSPACES = sa.select(visits.c.number, *SUBSPACE).where(
    visits.c.number.in_(sa.bindparam("numbers", expanding=True)),
    visits.c.fingerprint == sa.bindparam("fingerprint"),
)


class Change(NamedTuple):
    number: int
    revision: int
    basis: Basis | None
    """None if it is of another model than the gallery's."""


class BestSample(NamedTuple):
    id: str
    """That of its visit."""
    camera: str
    quality: float
    vector: NDArray[np.float32]


def best_samples(
    connection: sa.Connection, gallery: Gallery, subject_id: int, limit: int
) -> list[BestSample]:
    """Of a subject's latest named visits, so many at each camera. A print is left out."""
    place = sa.func.row_number().over(partition_by=visits.c.camera, order_by=visits.c.number.desc())
    named = (
        sa.select(*visits.c["number", "id", "camera"], place.label("place"))
        .where(visits.c.subject_id == subject_id, WITH_VECTORS)
        .where(visits.c.decision == "match", visits.c.verdict != "spoof")
        .where(visits.c.fingerprint == gallery.fingerprint)
        .subquery()
    )
    query = (
        sa.select(*named.c["id", "camera"], *visit_samples.c["quality", "vector"])
        .join_from(named, visit_samples, visit_samples.c.visit == named.c.number)
        .where(named.c.place <= limit, visit_samples.c.position == 0)
        .order_by(named.c.number)
    )
    return [
        BestSample(visit_id, camera, quality, unpack(vector, 1)[0])
        for visit_id, camera, quality, vector in connection.execute(query)
    ]


def since(connection: sa.Connection, gallery: Gallery, revision: int, limit: int) -> list[Change]:
    """The visits with vectors that have changed after this revision, in order."""
    rows = connection.execute(_SINCE, {"gallery": gallery.id, "revision": revision, "limit": limit})
    return [
        Change(number, at, unpack(basis, rank) if fingerprint == gallery.fingerprint else None)
        for number, at, fingerprint, rank, basis in rows
    ]


def numbers(connection: sa.Connection, gallery: Gallery) -> set[int]:
    """Those of the visits with vectors."""
    return set(connection.scalars(_NUMBERS, {"gallery": gallery.id}))


def numbers_after(
    connection: sa.Connection, gallery: Gallery, number: int, limit: int
) -> Sequence[int]:
    """The next of the visits with vectors of the gallery's model, in order."""
    query = _NUMBERS.where(visits.c.number > number, visits.c.fingerprint == gallery.fingerprint)
    query = query.order_by(visits.c.number).limit(limit)
    return connection.scalars(query, {"gallery": gallery.id}).all()


def subspaces(
    connection: sa.Connection, gallery: Gallery, wanted: Sequence[int]
) -> dict[int, Subspace]:
    """Of those of these visits that have vectors of the gallery's model."""
    rows = connection.execute(_SUBSPACES, {"numbers": wanted, "fingerprint": gallery.fingerprint})
    return {row.number: as_subspace(row) for row in rows if row.rank}

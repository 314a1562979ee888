"""Queries on the subspaces of many visits, for searching them."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from facespan.store.arrays import as_subspace, unpack
from facespan.store.galleries import Gallery
from facespan.store.visits.reading import SUBSPACE
from facespan.store.visits.removing import WITH_VECTORS
from facespan.store.visits.tables import visits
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

"""What an archive keeps of an erased appearance: a hash of its name, which keeps it out."""

import hashlib
from collections.abc import Collection, Iterable

import sqlalchemy as sa

from facespan.store.galleries import Gallery
from facespan.store.tables import erased_names


def keep_out(connection: sa.Connection, gallery: Gallery, names: Iterable[str]) -> None:
    if gallery.settings.archive:
        add(connection, gallery, [_digest(name) for name in names])


def add(connection: sa.Connection, gallery: Gallery, digests: Collection[str]) -> None:
    if new := set(digests) - _stored(connection, gallery, digests):
        rows = [{"gallery_id": gallery.id, "digest": each} for each in new]
        connection.execute(sa.insert(erased_names), rows)


def among(connection: sa.Connection, gallery: Gallery, names: Iterable[str]) -> set[str]:
    """Those of these names that an archive keeps out."""
    if not gallery.settings.archive:
        return set()
    by_digest = {_digest(name): name for name in names}
    return {by_digest[each] for each in _stored(connection, gallery, by_digest)}


def page(connection: sa.Connection, gallery: Gallery, after: str, limit: int) -> list[str]:
    query = _of(gallery).where(erased_names.c.digest > after).order_by(erased_names.c.digest)
    return list(connection.scalars(query.limit(limit)))


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:32]


def _stored(connection: sa.Connection, gallery: Gallery, digests: Collection[str]) -> set[str]:
    return set(connection.scalars(_of(gallery).where(erased_names.c.digest.in_(digests))))


def _of(gallery: Gallery) -> sa.Select[tuple[str]]:
    return sa.select(erased_names.c.digest).where(erased_names.c.gallery_id == gallery.id)

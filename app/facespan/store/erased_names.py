"""What an archive keeps of an erased appearance: hashes that keep it out.

One is of its name. The others are of its vectors, which an edit of the file's tags does not change.
"""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence

import sqlalchemy as sa

from facespan.store import samples
from facespan.store.arrays import pack
from facespan.store.galleries import Gallery
from facespan.store.samples import Samples
from facespan.store.tables import erased_names


def digests(gallery: Gallery, names: Iterable[str], own: Iterable[Samples] = ()) -> list[str]:
    """Those that keep out these names and samples. Only an archive has any."""
    if not gallery.settings.archive:
        return []
    return [*map(_digest, names), *(digest for each in own for digest in _vector_digests(each))]


def with_erased_samples(
    connection: sa.Connection, gallery: Gallery, by_name: Mapping[str, Samples]
) -> set[str]:
    """The names of those that repeat an erased sample. They are kept out from now on too."""
    if not gallery.settings.archive:
        return set()
    owners = [(digest, name) for name, own in by_name.items() for digest in _vector_digests(own)]
    erased = _stored(connection, gallery, [digest for digest, _ in owners])
    names = {name for digest, name in owners if digest in erased}
    add(connection, gallery, digests(gallery, names))
    return names


def add(connection: sa.Connection, gallery: Gallery, digests: Collection[str]) -> None:
    if new := set(digests) - _stored(connection, gallery, digests):
        rows = [{"gallery_id": gallery.id, "digest": each} for each in new]
        connection.execute(sa.insert(erased_names), rows)


def remove(connection: sa.Connection, gallery: Gallery, digests: Sequence[str]) -> None:
    for batch in samples.batches(digests):
        these = erased_names.c.gallery_id == gallery.id, erased_names.c.digest.in_(batch)
        connection.execute(sa.delete(erased_names).where(*these))


def among(connection: sa.Connection, gallery: Gallery, names: Iterable[str]) -> set[str]:
    """Those of these names that an archive keeps out."""
    if not gallery.settings.archive:
        return set()
    by_digest = {_digest(name): name for name in names}
    return {by_digest[each] for each in _stored(connection, gallery, by_digest)}


def page(connection: sa.Connection, gallery: Gallery, after: str, limit: int) -> list[str]:
    query = _of(gallery).where(erased_names.c.digest > after).order_by(erased_names.c.digest)
    return list(connection.scalars(query.limit(limit)))


def _digest(value: str | bytes) -> str:
    return hashlib.sha256(value.encode() if isinstance(value, str) else value).hexdigest()[:32]


def _vector_digests(own: Samples) -> list[str]:
    return [_digest(pack(vector)) for vector in own.vectors]


def _stored(connection: sa.Connection, gallery: Gallery, digests: Collection[str]) -> set[str]:
    queries = (
        _of(gallery).where(erased_names.c.digest.in_(each))
        for each in samples.batches(list(digests))
    )
    return {digest for query in queries for digest in connection.scalars(query)}


def _of(gallery: Gallery) -> sa.Select[str]:
    return sa.select(erased_names.c.digest).where(erased_names.c.gallery_id == gallery.id)

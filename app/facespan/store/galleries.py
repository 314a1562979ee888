"""Queries on galleries."""

import time
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from facespan.errors import NotFound
from facespan.schemas.galleries import GallerySettings
from facespan.store.tables import galleries

_BY_NAME = sa.select(galleries).where(galleries.c.name == sa.bindparam("name"))
# Versions keep up with the clock, so that after a restore from backup none is given out again,
# and an index cannot mistake another history for its own.
_NOW = sa.bindparam("now", type_=sa.BigInteger)
_ADVANCE = (
    sa.update(galleries)
    .where(galleries.c.id == sa.bindparam("gallery"))
    .values(version=sa.case((galleries.c.version < _NOW, _NOW), else_=galleries.c.version + 1))
    .returning(galleries.c.version)
)
_RECOUNT = (
    sa.update(galleries)
    .where(galleries.c.id == sa.bindparam("gallery"))
    .values(
        subjects=galleries.c.subjects + sa.bindparam("added") - sa.bindparam("erased"),
        last_number=galleries.c.last_number + sa.bindparam("added"),
    )
    .returning(galleries.c.last_number)
)


@dataclass(frozen=True)
class Gallery:
    id: int
    name: str
    settings: GallerySettings
    dimension: int
    fingerprint: str
    mapper_id: int | None
    version: int
    subjects: int


def _gallery(row: sa.Row[Any]) -> Gallery:
    settings = GallerySettings.model_validate(row.settings)
    return Gallery(
        row.id,
        row.name,
        settings,
        row.settings["dimension"],
        row.fingerprint,
        row.mapper_id,
        row.version,
        row.subjects,
    )


def _missing(name: str) -> NotFound:
    return NotFound(f"There is no gallery '{name}'. Create it with PUT /v1/galleries/{name}.")


def find(connection: sa.Connection, name: str) -> Gallery | None:
    row = connection.execute(_BY_NAME, {"name": name}).first()
    return _gallery(row) if row else None


def get(connection: sa.Connection, name: str) -> Gallery:
    if gallery := find(connection, name):
        return gallery
    raise _missing(name)


def reload(connection: sa.Connection, gallery: Gallery) -> Gallery:
    """The gallery as it is now, and not another that has taken its name since."""
    if (now := get(connection, gallery.name)).id != gallery.id:
        raise _missing(gallery.name)
    return now


def list_all(connection: sa.Connection) -> list[Gallery]:
    rows = connection.execute(sa.select(galleries).order_by(galleries.c.name))
    return [_gallery(row) for row in rows]


def create(
    connection: sa.Connection,
    name: str,
    settings: GallerySettings,
    fingerprint: str,
    mapper_id: int | None,
) -> Gallery:
    insert = sa.insert(galleries).values(
        name=name,
        settings=settings.model_dump(),
        fingerprint=fingerprint,
        mapper_id=mapper_id,
        version=0,
        subjects=0,
        last_number=0,
    )
    return _gallery(connection.execute(insert.returning(galleries)).one())


def configure(connection: sa.Connection, gallery: Gallery, settings: GallerySettings) -> Gallery:
    update = sa.update(galleries).where(galleries.c.id == gallery.id)
    connection.execute(update.values(settings=settings.model_dump()))
    return get(connection, gallery.name)


def delete(connection: sa.Connection, gallery: Gallery) -> None:
    connection.execute(sa.delete(galleries).where(galleries.c.id == gallery.id))


def next_version(connection: sa.Connection, gallery: Gallery) -> int:
    """Take the gallery's next version, and with it its lock. Every write starts with this."""
    microseconds = time.time_ns() // 1000
    version: int | None = connection.scalar(_ADVANCE, {"gallery": gallery.id, "now": microseconds})
    if version is None:
        raise _missing(gallery.name)
    return version


def recount(connection: sa.Connection, gallery: Gallery, added: int = 0, erased: int = 0) -> range:
    """Keep the count of subjects right, and give out numbers for those that were added."""
    change = {"gallery": gallery.id, "added": added, "erased": erased}
    last: int = connection.execute(_RECOUNT, change).scalar_one()
    return range(last - added + 1, last + 1)

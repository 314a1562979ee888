"""Queries on galleries."""

import secrets
import time
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa

from facespan.errors import Conflict, NotFound
from facespan.schemas.galleries import GallerySettings
from facespan.store.tables import galleries, gallery_versions

REBUILT = "gallery_rebuilt"
# Indexes and caches rely on no version being used twice, not even after a restore from a backup.
# So a version is the time in nanoseconds plus a random step below this; the step covers a clock
# that was set back.
MAX_VERSION_STEP = 2**20

_THIS = galleries.c.id == sa.bindparam("gallery")
_BY_NAME = sa.select(galleries).where(galleries.c.name == sa.bindparam("name"))
_NOW, _STEP = (sa.bindparam(name, type_=sa.BigInteger) for name in ("now", "step"))
_ADVANCE = (
    sa.update(galleries)
    .where(_THIS)
    .values(version=sa.case((galleries.c.version < _NOW, _NOW), else_=galleries.c.version) + _STEP)
    .returning(galleries)
)
_RECORD_VERSION = sa.insert(gallery_versions)
_RECOUNT = (
    sa.update(galleries)
    .where(_THIS)
    .values(
        subjects=galleries.c.subjects + sa.bindparam("added") - sa.bindparam("erased"),
        last_number=galleries.c.last_number + sa.bindparam("added"),
        searchable=galleries.c.searchable + sa.bindparam("more_searchable"),
    )
    .returning(galleries.c.last_number)
)


@dataclass(frozen=True)
class Remapping:
    """Up to which number the subjects and the visits have bases of a new mapper."""

    mapper: str
    subjects: int = 0
    visits: int = 0


@dataclass(frozen=True)
class Gallery:
    id: int
    name: str
    settings: GallerySettings
    dimension: int
    fingerprint: str
    mapper_id: int | None
    version: int
    """Changes with every write, and never has the same value twice."""
    subjects: int
    searchable: int
    """How many subjects a search compares: those that have samples."""
    visits_kept_since: int
    strangers_kept_since: int
    visits_removed_at: int
    mapped_by: str
    """The digest of the card's mapper that made all its bases, if one did."""
    remapping: Remapping | None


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
        row.searchable,
        row.visits_kept_since,
        row.strangers_kept_since,
        row.visits_removed_at,
        row.mapped_by,
        row.remapping and Remapping(**row.remapping),
    )


def _not_found(name: str) -> NotFound:
    return NotFound(f"Gallery '{name}' not found.", cause="gallery_not_found", gallery=name)


def find(connection: sa.Connection, name: str) -> Gallery | None:
    row = connection.execute(_BY_NAME, {"name": name}).first()
    return _gallery(row) if row else None


def get(connection: sa.Connection, name: str) -> Gallery:
    if gallery := find(connection, name):
        return gallery
    raise _not_found(name)


def reload(connection: sa.Connection, gallery: Gallery) -> Gallery:
    """The gallery as it is now. Raises if it has been erased or rebuilt since it was read."""
    return _still_the_same(gallery, find(connection, gallery.name))


def lock(connection: sa.Connection, gallery: Gallery) -> Gallery:
    """Like `reload`, but also takes the gallery's lock and its next version.

    Every write to a gallery starts with this, and goes on with the gallery that it returns.
    """
    step = 1 + secrets.randbelow(MAX_VERSION_STEP)
    advance = {"gallery": gallery.id, "now": time.time_ns(), "step": step}
    row = connection.execute(_ADVANCE, advance).first()
    locked = _still_the_same(gallery, _gallery(row) if row else None)
    connection.execute(_RECORD_VERSION, {"gallery_id": locked.id, "version": locked.version})
    return locked


def lock_at_same_version(connection: sa.Connection, gallery: Gallery) -> Gallery:
    """For a write to visits alone. The lock makes their revisions commit in order."""
    row = sa.select(galleries.c.id).where(galleries.c.id == gallery.id)
    connection.execute(row.with_for_update(key_share=True))
    return reload(connection, gallery)


def _still_the_same(before: Gallery, now: Gallery | None) -> Gallery:
    if now is None or (now.id, now.name) != (before.id, before.name):
        raise _not_found(before.name)
    if (now.fingerprint, now.mapped_by) != (before.fingerprint, before.mapped_by):
        raise Conflict(
            f"Gallery '{before.name}' switched its model or mapper during this request. Try again.",
            cause=REBUILT,
        )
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
    mapped_by: str = "",
) -> Gallery:
    insert = sa.insert(galleries).values(
        name=name,
        settings=settings.model_dump(),
        fingerprint=fingerprint,
        mapper_id=mapper_id,
        mapped_by=mapped_by,
        version=0,
        subjects=0,
        last_number=0,
        searchable=0,
    )
    return lock(connection, _gallery(connection.execute(insert.returning(galleries)).one()))


def configure(
    connection: sa.Connection,
    gallery: Gallery,
    settings: GallerySettings,
    fingerprint: str | None = None,
) -> Gallery:
    """Only a rebuild gives a new fingerprint, in the transaction that replaces all vectors."""
    update = sa.update(galleries).where(galleries.c.id == gallery.id)
    values = {"settings": settings.model_dump(), "fingerprint": fingerprint or gallery.fingerprint}
    return _gallery(connection.execute(update.values(values).returning(galleries)).one())


def set_mapper(connection: sa.Connection, gallery: Gallery, mapper: str | Remapping) -> None:
    """Record the mapper that has made all bases, or how far it has come."""
    mapped_by, remapping = (mapper, None) if isinstance(mapper, str) else ("", asdict(mapper))
    update = sa.update(galleries).where(galleries.c.id == gallery.id)
    connection.execute(update.values(mapped_by=mapped_by, remapping=remapping))


def pin_mapper(connection: sa.Connection, gallery: Gallery, mapper_id: int | None) -> None:
    """Record which trained mapper it uses, so that this is exported with it and not erased."""
    update = sa.update(galleries).where(galleries.c.id == gallery.id)
    connection.execute(update.values(mapper_id=mapper_id))


def delete(connection: sa.Connection, gallery: Gallery) -> None:
    connection.execute(sa.delete(galleries).where(galleries.c.id == gallery.id))


def recount(
    connection: sa.Connection,
    gallery: Gallery,
    *,
    added: int = 0,
    erased: int = 0,
    more_searchable: int = 0,
) -> range:
    """Update the counts of subjects. Returns the numbers of those that were added."""
    change = {"added": added, "erased": erased, "more_searchable": more_searchable}
    last: int = connection.execute(_RECOUNT, change | {"gallery": gallery.id}).scalar_one()
    return range(last - added + 1, last + 1)

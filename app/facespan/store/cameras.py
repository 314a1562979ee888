"""The latest report of each camera. A write needs the gallery's lock."""

from dataclasses import asdict, dataclass, fields

import sqlalchemy as sa

from facespan.schemas.cameras import CameraStatus
from facespan.store.galleries import Gallery
from facespan.store.tables import Id, Name, galleries, schema
from facespan.store.visits.tables import Microseconds

cameras = sa.Table(
    "cameras",
    schema,
    sa.Column(
        "gallery_id", Id, sa.ForeignKey("galleries.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("name", Name, primary_key=True),
    sa.Column("key_id", sa.Text, nullable=False),  # Only this key may report the camera.
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("since", Microseconds, nullable=False),
    sa.Column("reported_at", Microseconds, nullable=False),
    sa.Column("last_frame_at", Microseconds),
    sa.Column("reason", sa.Text),
)


@dataclass(frozen=True)
class StoredCamera:
    name: str
    key_id: str
    status: CameraStatus
    since: int
    reported_at: int
    last_frame_at: int | None
    reason: str | None


_SELECT = sa.select(*(cameras.c[each.name] for each in fields(StoredCamera)))


def find(connection: sa.Connection, gallery: Gallery, name: str) -> StoredCamera | None:
    row = connection.execute(_SELECT.where(_one(gallery, name))).first()
    return StoredCamera(*row) if row else None


def of_gallery(connection: sa.Connection, gallery: Gallery) -> list[StoredCamera]:
    query = _SELECT.where(cameras.c.gallery_id == gallery.id).order_by(cameras.c.name)
    return [StoredCamera(*row) for row in connection.execute(query)]


def of_all_galleries(connection: sa.Connection) -> list[tuple[str, StoredCamera]]:
    query = _SELECT.add_columns(galleries.c.name).join_from(cameras, galleries)
    return [(gallery, StoredCamera(*camera)) for *camera, gallery in connection.execute(query)]


def save(connection: sa.Connection, gallery: Gallery, camera: StoredCamera) -> None:
    update = sa.update(cameras).where(_one(gallery, camera.name))
    if not connection.execute(update.values(asdict(camera))).rowcount:
        connection.execute(sa.insert(cameras), asdict(camera) | {"gallery_id": gallery.id})


def delete(connection: sa.Connection, gallery: Gallery, name: str) -> bool:
    return connection.execute(sa.delete(cameras).where(_one(gallery, name))).rowcount > 0


def _one(gallery: Gallery, name: str) -> sa.ColumnElement[bool]:
    return sa.and_(cameras.c.gallery_id == gallery.id, cameras.c.name == name)

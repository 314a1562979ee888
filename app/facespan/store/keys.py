"""Queries on keys. Only their hashes are stored."""

import sqlalchemy as sa

from facespan.schemas.keys import KeyInfo
from facespan.store.tables import keys

_BY_DIGEST = sa.select(keys).where(keys.c.digest == sa.bindparam("digest"))
_BY_ID = sa.select(keys).where(keys.c.id == sa.bindparam("id"))


def find(connection: sa.Connection, digest: str) -> KeyInfo | None:
    row = connection.execute(_BY_DIGEST, {"digest": digest}).first()
    return KeyInfo(**row._asdict()) if row else None


def by_id(connection: sa.Connection, key_id: str) -> KeyInfo | None:
    row = connection.execute(_BY_ID, {"id": key_id}).first()
    return KeyInfo(**row._asdict()) if row else None


def list_all(connection: sa.Connection) -> list[KeyInfo]:
    rows = connection.execute(sa.select(keys).order_by(keys.c.created_at))
    return [KeyInfo(**row._asdict()) for row in rows]


def insert(connection: sa.Connection, key: KeyInfo, digest: str) -> None:
    times = {
        "created_at": key.created_at.timestamp(),
        "expires_at": key.expires_at and key.expires_at.timestamp(),
    }
    connection.execute(sa.insert(keys), key.model_dump() | times | {"digest": digest})


def delete(connection: sa.Connection, key_id: str) -> bool:
    return connection.execute(sa.delete(keys).where(keys.c.id == key_id)).rowcount > 0

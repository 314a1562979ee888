"""Queries on mappers.

A training job holds a lease on its row. Once that lapses the mapper reads as failed, and the job
can no longer write to it, so nothing has to tidy up after a crash.
"""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from facespan.errors import NotFound
from facespan.schemas.mappers import MapperFacts, MapperInfo, SkippedFile
from facespan.store.tables import galleries, mappers

LEASE_SECONDS = 20
LISTED_SKIPS = 20
INTERRUPTED = "The server stopped before training was done. Erase this mapper and train again."

_ALL = sa.select(*(column for column in mappers.c if column.name != "file"))
_BY_NAME = _ALL.where(mappers.c.name == sa.bindparam("name"))


@dataclass(frozen=True)
class Stored:
    id: int
    info: MapperInfo


def digest(file: bytes) -> str:
    return hashlib.sha256(file).hexdigest()


def find(connection: sa.Connection, name: str) -> Stored | None:
    row = connection.execute(_BY_NAME, {"name": name}).first()
    return Stored(row.id, _info(row)) if row else None


def get(connection: sa.Connection, name: str) -> Stored:
    if stored := find(connection, name):
        return stored
    raise NotFound(f"There is no mapper '{name}'. GET /v1/mappers lists them.")


def list_all(connection: sa.Connection) -> list[MapperInfo]:
    return [_info(row) for row in connection.execute(_ALL.order_by(mappers.c.name))]


def file(connection: sa.Connection, mapper_id: int) -> bytes:
    data = connection.scalar(sa.select(mappers.c.file).where(mappers.c.id == mapper_id))
    if data is None:
        raise NotFound("The mapper was erased just now.")
    return bytes(data)


def galleries_using(connection: sa.Connection, mapper_id: int) -> Sequence[str]:
    query = sa.select(galleries.c.name).where(galleries.c.mapper_id == mapper_id)
    return connection.scalars(query.order_by(galleries.c.name)).all()


def begin(connection: sa.Connection, name: str, facts: MapperFacts) -> Stored:
    """Add a mapper in training, and take its lease."""
    insert = sa.insert(mappers).values(
        name=name,
        status="training",
        progress=0,
        created_at=time.time(),
        lease_until=time.time() + LEASE_SECONDS,
        settings=facts.model_dump(exclude={"metrics"}),
    )
    connection.execute(insert)
    return get(connection, name)


def renew(connection: sa.Connection, mapper_id: int, progress: float) -> bool:
    """False if the lease has lapsed, or the mapper has been erased."""
    return _update(
        connection, mapper_id, progress=progress, lease_until=time.time() + LEASE_SECONDS
    )


def finish(
    connection: sa.Connection,
    mapper_id: int,
    data: bytes,
    facts: MapperFacts,
    skipped: Sequence[SkippedFile] = (),
) -> None:
    settings = facts.model_dump() | {
        "skipped": len(skipped),
        "skipped_files": [each.model_dump() for each in skipped[:LISTED_SKIPS]],
    }
    _update(
        connection,
        mapper_id,
        status="ready",
        progress=1,
        metrics=settings.pop("metrics"),
        settings=settings,
        digest=digest(data),
        file=data,
    )


def fail(connection: sa.Connection, mapper_id: int, error: str) -> None:
    _update(connection, mapper_id, status="failed", error=error)


def delete(connection: sa.Connection, mapper_id: int) -> None:
    connection.execute(sa.delete(mappers).where(mappers.c.id == mapper_id))


def _update(connection: sa.Connection, mapper_id: int, **values: object) -> bool:
    leased = sa.update(mappers).where(
        mappers.c.id == mapper_id,
        mappers.c.status == "training",
        mappers.c.lease_until >= time.time(),
    )
    return connection.execute(leased.values(values)).rowcount > 0


def _info(row: sa.Row[Any]) -> MapperInfo:
    lapsed = row.status == "training" and row.lease_until < time.time()
    return MapperInfo(
        mapper=row.name,
        status="failed" if lapsed else row.status,
        error=INTERRUPTED if lapsed else row.error,
        progress=row.progress,
        created_at=datetime.fromtimestamp(row.created_at, UTC),
        digest=row.digest,
        metrics=row.metrics,
        **row.settings,
    )

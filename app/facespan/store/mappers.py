"""Queries on mappers. The row of a mapper in training is also that of its job."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from facespan.errors import NotFound
from facespan.schemas.mappers import MapperFacts, MapperInfo, SkippedFile
from facespan.store import jobs
from facespan.store.encryption.columns import next_ids, sealed
from facespan.store.jobs import Job
from facespan.store.tables import galleries, mappers

LISTED_SKIPS = 20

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
    raise NotFound(f"Mapper '{name}' not found.", cause="mapper_not_found", mapper=name)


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


def begin(connection: sa.Connection, name: str, facts: MapperFacts) -> Job:
    """Add a mapper in training."""
    (mapper_id,) = next_ids(connection, mappers)
    row = {
        "id": mapper_id,
        "name": name,
        "status": "training",
        "settings": facts.model_dump(exclude={"metrics"}),
        **jobs.first_state(connection),
    }
    connection.execute(sa.insert(mappers), sealed(connection, mappers, row, mapper_id))
    return Job(mappers, mapper_id)


def finish(
    connection: sa.Connection,
    job: Job,
    data: bytes,
    facts: MapperFacts,
    skipped: Sequence[SkippedFile] = (),
) -> None:
    settings = facts.model_dump() | {
        "skipped": len(skipped),
        "skipped_files": [each.model_dump() for each in skipped[:LISTED_SKIPS]],
    }
    jobs.finish(
        connection,
        job,
        "ready",
        metrics=settings.pop("metrics"),
        settings=settings,
        digest=digest(data),
        file=data,
    )


def delete(connection: sa.Connection, mapper_id: int) -> None:
    connection.execute(sa.delete(mappers).where(mappers.c.id == mapper_id))


def _info(row: sa.Row[Any]) -> MapperInfo:
    return MapperInfo(
        mapper=row.name,
        created_at=datetime.fromtimestamp(row.created_at, UTC),
        digest=row.digest,
        metrics=row.metrics,
        **jobs.state(row),
        **row.settings,
    )

"""List, read, erase and move mappers."""

import sqlalchemy as sa

from facespan.errors import Conflict
from facespan.invariance.training import Measurement
from facespan.schemas.mappers import (
    BUILT_IN,
    BeforeAfter,
    MapperFacts,
    MapperInfo,
    MapperList,
    Metrics,
)
from facespan.service.access import Caller
from facespan.service.context import Service
from facespan.spaces.invariant import built_in, unpack
from facespan.spaces.rigs import RigFile
from facespan.store import audit, mappers
from facespan.store.audit import Actor


def list_all(service: Service, caller: Caller) -> MapperList:
    with service.database.read() as connection:
        stored = mappers.list_all(connection)
    return MapperList(mappers=[built_in()[1], *(_shown_to(caller, info) for info in stored)])


def describe(service: Service, caller: Caller, name: str) -> MapperInfo:
    if name == BUILT_IN:
        return built_in()[1]
    with service.database.read() as connection:
        return _shown_to(caller, mappers.get(connection, name).info)


def erase(service: Service, actor: Actor, name: str) -> None:
    """Erasing a mapper in training stops the job."""
    if name == BUILT_IN:
        raise Conflict("The built-in mapper is part of Facespan, and cannot be erased.")
    with service.database.scrubbing() as connection:
        stored = mappers.get(connection, name)
        if users := mappers.galleries_using(connection, stored.id):
            raise Conflict(
                f"The mapper is in use. First erase the galleries {list(users[:10])}"
                + (", or set their `mapper` to null." if stored.info.model else ".")
            )
        mappers.delete(connection, stored.id)
        audit.record(connection, actor, "erase_mapper")


def file_of(service: Service, mapper_id: int) -> bytes:
    with service.database.read() as connection:
        return mappers.file(connection, mapper_id)


def install(service: Service, actor: Actor, name: str, file: bytes) -> None:
    """Store a ready mapper from untrusted bytes, unless it is here already under this name."""
    facts = facts_of(file)
    with service.database.write_alone() as connection:
        stored = mappers.find(connection, name)
        if stored and stored.info.digest == mappers.digest(file):
            return
        require_unused(connection, name)
        mappers.finish(connection, mappers.begin(connection, name, facts), file, facts)
        audit.record(connection, actor, "import_mapper")


def facts_of(file: bytes) -> MapperFacts:
    """Also checks the file. That of a mapper on pixels is an archive, and the other is JSON."""
    return RigFile.load(file).about if file.startswith(b"{") else unpack(file)[1]


def metrics(measured: Measurement | None, subjects: int, images: int) -> Metrics | None:
    if measured is None:
        return None
    before, after = measured.before, measured.after
    return Metrics(
        discriminability=BeforeAfter(before=before.discriminability, after=after.discriminability),
        rank1=BeforeAfter(before=before.rank1, after=after.rank1),
        held_out_subjects=measured.people,
        subjects=subjects,
        images=images,
    )


def require_unused(connection: sa.Connection, name: str) -> None:
    if name == BUILT_IN or mappers.find(connection, name):
        raise Conflict(
            f"There is another mapper called '{name}', and mappers never change. "
            "Erase that one first or, to train a new one, choose another name."
        )


def _shown_to(caller: Caller, info: MapperInfo) -> MapperInfo:
    if caller.may("admin") and caller.galleries is None:
        return info
    return info.model_copy(update={"skipped_files": []})

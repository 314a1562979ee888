"""Write a gallery as NDJSON, a few subjects at a time."""

from collections.abc import Iterator
from datetime import UTC, datetime

import orjson

from facespan.schemas.transfer import EXPORT_FORMAT, Header, Trailer
from facespan.service.context import Service
from facespan.service.training import mappers
from facespan.store import audit, galleries, samples, subjects
from facespan.store.audit import Actor
from facespan.store.galleries import Gallery

PAGE_SUBJECTS = 200
PAGE_VALUES = 1_000_000  # About 10 MB of text.
LINE = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z


def export(service: Service, actor: Actor, gallery_name: str) -> Iterator[bytes]:
    """Errors about the gallery are raised here, before the first byte is sent."""
    gallery = service.gallery(gallery_name)
    mapper = None if gallery.mapper_id is None else mappers.file_of(service, gallery.mapper_id)
    header = Header(
        facespan_export=EXPORT_FORMAT,
        settings=gallery.settings,
        fingerprint=gallery.fingerprint,
        mapper=mapper,
    )
    with service.database.write() as connection:
        audit.record(connection, actor, "export", gallery.name)
    return _chunks(service, gallery, header)


def _chunks(service: Service, gallery: Gallery, header: Header) -> Iterator[bytes]:
    yield orjson.dumps(header.model_dump(mode="json"), option=LINE)
    after = count = 0
    while True:
        lines, after = _page(service, gallery, after)
        if not lines:
            break
        count += len(lines)
        yield b"".join(lines)
    yield orjson.dumps(Trailer(count=count).model_dump(), option=LINE)


def _page(service: Service, gallery: Gallery, after: int) -> tuple[list[bytes], int]:
    """Each page has its own snapshot, so that a slow download holds up no erasure."""
    with service.database.snapshot() as connection:
        galleries.reload(connection, gallery)  # If it is gone, the export must not look whole.
        rows, values = [], 0
        for row in subjects.page(connection, gallery, after, PAGE_SUBJECTS):
            rows.append(row)
            values += row.samples * gallery.dimension
            if values > PAGE_VALUES:
                break
        stored = samples.of_subjects(connection, [row.id for row in rows])
    lines = [
        {
            "subject": row.name,
            "metadata": row.metadata,
            "enrolled_at": datetime.fromtimestamp(row.enrolled_at, UTC),
            "sample_details": [detail._asdict() for detail in stored[row.id].details],
            "vectors": stored[row.id].vectors,
        }
        for row in rows
    ]
    return [orjson.dumps(line, option=LINE) for line in lines], rows[-1].number if rows else after

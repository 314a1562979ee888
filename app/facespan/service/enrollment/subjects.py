"""List, read and relabel subjects."""

from datetime import UTC, datetime
from typing import Any

import orjson

from facespan.errors import Conflict, TooLarge
from facespan.schemas.subjects import (
    PageOptions,
    SampleInfo,
    SubjectChange,
    SubjectInfo,
    SubjectPage,
    SubjectSummary,
)
from facespan.service.context import Service
from facespan.service.enrollment.erase import scrubbing
from facespan.settings import Limits
from facespan.store import audit, galleries, samples, subjects
from facespan.store.audit import Actor


def page(service: Service, gallery_name: str, options: PageOptions) -> SubjectPage:
    with service.database.read() as connection:
        gallery = galleries.get(connection, gallery_name)
        rows = subjects.page(connection, gallery, options.after, options.limit + 1)
    return SubjectPage(
        subjects=[
            SubjectSummary(subject=row.name, **row._asdict()) for row in rows[: options.limit]
        ],
        next=rows[-2].number if len(rows) > options.limit else None,
    )


def describe(service: Service, gallery_name: str, name: str) -> SubjectInfo:
    with service.database.snapshot() as connection:
        subject = subjects.get(connection, galleries.get(connection, gallery_name), name)
        details = samples.of_subject(connection, subject.id).details
    return SubjectInfo(
        subject=subject.name,
        samples=subject.samples,
        rank=subject.subspace.rank,
        metadata=subject.metadata,
        enrolled_at=datetime.fromtimestamp(subject.enrolled_at, UTC),
        sample_details=[SampleInfo(**detail._asdict()) for detail in details],
    )


def relabel(
    service: Service, actor: Actor, gallery_name: str, name: str, change: SubjectChange
) -> SubjectInfo:
    check_metadata(change.metadata or {}, service.settings)
    gallery, new_name = service.gallery(gallery_name), change.subject or name
    with scrubbing(service) as connection:
        galleries.next_version(connection, gallery)
        subject = subjects.get(connection, gallery, name)
        if new_name != name and subjects.find(connection, gallery, new_name):
            raise Conflict(f"The gallery has a subject '{new_name}' already.")
        metadata = subject.metadata if change.metadata is None else change.metadata
        subjects.relabel(connection, subject.id, new_name, metadata)
        audit.record(connection, actor, "relabel", gallery.name, [subject.id])
    return describe(service, gallery_name, new_name)


def check_metadata(metadata: dict[str, Any], limits: Limits) -> None:
    if (size := len(orjson.dumps(metadata))) > limits.max_metadata_bytes:
        raise TooLarge(
            f"Metadata may take {limits.max_metadata_bytes} bytes as JSON, and this takes {size}. "
            "Shorten it, or raise FACESPAN_MAX_METADATA_BYTES."
        )

"""List, read, create and change subjects."""

import hashlib
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import orjson
import sqlalchemy as sa

from facespan.errors import Conflict, PreconditionFailed, TooLarge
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
from facespan.service.enrollment.samples import reserving_memory
from facespan.service.intake.agreement import agreement
from facespan.service.rebuilt import retry_after_rebuild
from facespan.settings import Limits
from facespan.spaces.space import Space
from facespan.store import audit, faces, galleries, samples, subjects
from facespan.store.audit import Actor
from facespan.store.galleries import Gallery
from facespan.store.samples import Samples
from facespan.store.subjects import NO_SUBSPACE, Subject, SubjectDraft
from facespan.subspace.basis import UNKNOWN_QUALITY


def page(service: Service, gallery_name: str, options: PageOptions) -> SubjectPage:
    with service.database.snapshot() as connection:
        gallery = galleries.get(connection, gallery_name)
        rows, next_page, total = subjects.page(connection, gallery, options)
        summaries = _summaries(connection, gallery, rows)
    return SubjectPage(subjects=summaries, next=next_page, total=total)


@retry_after_rebuild
def describe(service: Service, gallery_name: str, name: str) -> SubjectInfo:
    gallery = service.gallery(gallery_name)
    space = service.spaces.open(gallery.settings)
    with reserving_memory(service, gallery, name), service.database.snapshot() as connection:
        gallery = galleries.reload(connection, gallery)
        return read_info(connection, gallery, space, subjects.get(connection, gallery, name).id)


@retry_after_rebuild
def create(service: Service, actor: Actor, gallery_name: str, name: str) -> None:
    """Create a subject without samples. It matches nobody until it is given some."""
    gallery = service.gallery(gallery_name)
    with service.database.write() as connection:
        gallery = galleries.lock(connection, gallery)
        _require_free(connection, gallery, name)
        subject = insert_empty(connection, gallery, name)
        audit.record(connection, actor, "enroll", gallery.name, [subject.id])


@retry_after_rebuild
def relabel(
    service: Service,
    actor: Actor,
    gallery_name: str,
    name: str,
    change: SubjectChange,
    if_match: str | None = None,
) -> SubjectInfo:
    """Change a subject's name, metadata or suspension. `if_match` lists the accepted ETags."""
    check_metadata(change.metadata or {}, service.settings)
    gallery = service.gallery(gallery_name)
    space = service.spaces.open(gallery.settings)
    with reserving_memory(service, gallery, name), scrubbing(service) as connection:
        gallery = galleries.lock(connection, gallery)
        before = subjects.get(connection, gallery, name)
        # A proxy that compresses answers marks their ETags as weak, so the marks are ignored.
        if if_match not in (None, "*") and _etag(before).strip('"') not in str(if_match):
            raise PreconditionFailed(
                f"Subject '{name}' has changed since it was read. Read it again.",
                cause="subject_changed",
            )
        after = replace(
            before,
            name=change.subject or name,
            metadata=before.metadata if change.metadata is None else change.metadata,
            suspended=before.suspended if change.suspended is None else change.suspended,
        )
        if after.name != name:
            _require_free(connection, gallery, after.name)
        subjects.update(connection, gallery, before, after)
        if change.subject is not None or change.metadata is not None:
            audit.record(connection, actor, "relabel", gallery.name, [before.id])
        if after.suspended != before.suspended:
            action = "suspend" if after.suspended else "resume"
            audit.record(connection, actor, action, gallery.name, [before.id])
        return read_info(connection, gallery, space, before.id)


def check_metadata(metadata: dict[str, Any], limits: Limits) -> None:
    if (size := len(orjson.dumps(metadata))) > limits.max_metadata_bytes:
        raise too_much_metadata(size, limits)


def too_much_metadata(size: int, limits: Limits) -> TooLarge:
    limit = limits.max_metadata_bytes
    fact = f"Metadata may take {limit} bytes as JSON, and this takes {size}."
    return TooLarge.over("max_metadata_bytes", limit, fact, "Send less")


def insert_empty(connection: sa.Connection, gallery: Gallery, name: str) -> Subject:
    draft = SubjectDraft(name, {}, time.time(), Samples.none(), NO_SUBSPACE)
    (subject_id,) = subjects.insert(connection, gallery, [draft])
    return draft.as_subject(subject_id)


def read_info(
    connection: sa.Connection, gallery: Gallery, space: Space, subject_id: int
) -> SubjectInfo:
    rows = list(subjects.summaries(connection, [subject_id]).values())
    (summary,) = _summaries(connection, gallery, rows)
    details = _sample_infos(space, samples.of_subject(connection, subject_id))
    trusted = [each.id for each in details if each.has_face and not each.doubtful]
    portrait = summary.portrait if summary.portrait in trusted else next(iter(trusted), None)
    return SubjectInfo(**dict(summary) | {"portrait": portrait}, sample_details=details)


def _require_free(connection: sa.Connection, gallery: Gallery, name: str) -> None:
    if subjects.find(connection, gallery, name):
        raise Conflict(
            f"The gallery has a subject '{name}' already.", cause="subject_exists", subject=name
        )


def _summaries(
    connection: sa.Connection, gallery: Gallery, rows: Sequence[sa.Row[Any]]
) -> list[SubjectSummary]:
    ids = [row.id for row in rows]
    portraits = faces.portraits(connection, ids) if gallery.settings.keep_faces else {}
    return [
        SubjectSummary(
            subject=row.name, portrait=portraits.get(row.id), etag=_etag(row), **row._asdict()
        )
        for row in rows
    ]


def _etag(subject: Subject | sa.Row[Any]) -> str:
    state = orjson.dumps([subject.id, subject.version, subject.name, subject.metadata])
    return f'"{hashlib.blake2b(state, digest_size=8).hexdigest()}"'


def _sample_infos(space: Space, stored: Samples) -> list[SampleInfo]:
    if not stored:
        return []
    cosines, doubtful = agreement(space, stored.as_set())
    return [
        SampleInfo(
            id=detail.id,
            source=detail.source,
            name=detail.name,
            added_at=datetime.fromtimestamp(detail.added_at, UTC),
            quality=None if detail.quality == UNKNOWN_QUALITY else detail.quality,
            time=detail.time,
            agreement=None if math.isnan(cosine) else cosine,
            doubtful=is_doubtful,
            has_face=detail.has_face,
        )
        for detail, cosine, is_doubtful in zip(
            stored.details, cosines.tolist(), doubtful.tolist(), strict=True
        )
    ]

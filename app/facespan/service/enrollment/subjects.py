"""List, read, create and change subjects."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import orjson
import sqlalchemy as sa

from facespan.errors import Conflict, TooLarge
from facespan.schemas.subjects import (
    PageOptions,
    SampleInfo,
    SubjectChange,
    SubjectInfo,
    SubjectPage,
    SubjectSummary,
)
from facespan.service.intake.agreement import agreement
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.settings import Limits
from facespan.spaces.space import Space
from facespan.store import faces, samples, subject_lists, subjects
from facespan.store.samples import Samples
from facespan.store.subjects import NO_SUBSPACE, Subject, SubjectDraft
from facespan.subspace.basis import UNKNOWN_QUALITY


def page(gallery: OpenGallery, options: PageOptions) -> SubjectPage:
    with gallery.snapshot() as reading:
        rows, next_page, total = subject_lists.page(reading.connection, reading.gallery, options)
        return SubjectPage(subjects=_summaries(reading, rows), next=next_page, total=total)


def describe(gallery: OpenGallery, name: str) -> SubjectInfo:
    space = gallery.stored_space
    with gallery.reserving_memory(name), gallery.snapshot() as reading:
        return read_info(reading, space, reading.subject(name).id)


def create(gallery: OpenGallery, name: str) -> None:
    """Create a subject without samples. It matches nobody until it is given some."""
    with gallery.write() as change:
        _require_free(change, name)
        change.audit("enroll", insert_empty(change, name).id)


def relabel(gallery: OpenGallery, name: str, asked: SubjectChange) -> SubjectInfo:
    """Change the name, metadata, suspension or expiry."""
    check_metadata(asked.metadata or {}, gallery.service.settings)
    space = gallery.stored_space
    with gallery.reserving_memory(name), gallery.write(scrub=True) as change:
        before = change.subject(name)
        after = replace(
            before,
            name=asked.subject or name,
            metadata=before.metadata if asked.metadata is None else asked.metadata,
            suspended=before.suspended if asked.suspended is None else asked.suspended,
        )
        if "expires_at" in asked.model_fields_set:
            expires_at = asked.expires_at.timestamp() if asked.expires_at else None
            after = replace(after, expires_at=expires_at)
        if after.name != name:
            require_people(gallery)
            _require_free(change, after.name)
        change.update(before, after)
        if asked.subject is not None or asked.metadata is not None:
            change.audit("relabel", before.id)
        change.audit_standing(before, after)
        return read_info(change, space, before.id)


def set_each_metadata(gallery: OpenGallery, by_name: Mapping[str, dict[str, Any]]) -> int:
    """Returns how many of these subjects there are."""
    for metadata in by_name.values():
        check_metadata(metadata, gallery.service.settings)
    with gallery.write(scrub=True) as change:
        if ids := subjects.ids_by_name(change.connection, change.gallery, by_name):
            subjects.set_metadata(change.connection, {ids[name]: by_name[name] for name in ids})
            change.audit("relabel", *ids.values())
    return len(ids)


def require_people(gallery: OpenGallery) -> None:
    """An appearance's name ties it to its file, and to the record of its erasure."""
    if gallery.settings.archive:
        raise Conflict("An archive's appearances cannot be renamed, merged or moved.")


def check_metadata(metadata: dict[str, Any], limits: Limits) -> None:
    if (size := len(orjson.dumps(metadata))) > limits.max_metadata_bytes:
        raise too_much_metadata(size, limits)


def too_much_metadata(size: int, limits: Limits) -> TooLarge:
    limit = limits.max_metadata_bytes
    fact = f"Metadata may take {limit} bytes as JSON, and this takes {size}."
    return TooLarge.over("max_metadata_bytes", limit, fact, "Send less")


def insert_empty(change: Transaction, name: str) -> Subject:
    draft = SubjectDraft(name, {}, time.time(), Samples.none(), NO_SUBSPACE, awaits_samples=True)
    (subject_id,) = subjects.insert(change.connection, change.gallery, [draft])
    return draft.as_subject(subject_id)


def read_info(reading: Transaction, space: Space, subject_id: int) -> SubjectInfo:
    rows = list(subjects.summaries(reading.connection, [subject_id]).values())
    (summary,) = _summaries(reading, rows)
    details = _sample_infos(space, samples.of_subject(reading.connection, subject_id))
    trusted = [each.id for each in details if each.has_face and not each.doubtful]
    portrait = summary.portrait if summary.portrait in trusted else next(iter(trusted), None)
    return SubjectInfo(
        **dict(summary) | {"portrait": portrait},
        sample_details=details,
        similar_names=subjects.similar_names(reading.connection, reading.gallery, summary.subject),
    )


def _require_free(change: Transaction, name: str) -> None:
    if change.find_subject(name):
        raise Conflict(
            f"The gallery has a subject '{name}' already.", cause="subject_exists", subject=name
        )


def _summaries(reading: Transaction, rows: Sequence[sa.Row[Any]]) -> list[SubjectSummary]:
    ids = [row.id for row in rows]
    has_faces = reading.gallery.settings.keep_faces
    portraits = faces.portraits(reading.connection, ids) if has_faces else {}
    return [
        SubjectSummary(
            subject=row.name,
            portrait=portraits.get(row.id),
            etag=subjects.etag(row),
            # pydantic would take the seconds of a date after the year 2603 for milliseconds.
            **row._asdict()
            | {"expires_at": row.expires_at and datetime.fromtimestamp(row.expires_at, UTC)},
        )
        for row in rows
    ]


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
            visit=detail.visit,
            unconfirmed=detail.unconfirmed,
        )
        for detail, cosine, is_doubtful in zip(
            stored.details, cosines.tolist(), doubtful.tolist(), strict=True
        )
    ]

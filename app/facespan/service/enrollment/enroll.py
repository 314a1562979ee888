"""Enroll a set as a new subject, or add it to one."""

import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import orjson
import sqlalchemy as sa

from facespan.errors import FacespanError
from facespan.models.chip import to_png
from facespan.schemas.candidates import Candidate
from facespan.schemas.subjects import Enrollment, EnrollOptions
from facespan.service.access import Caller
from facespan.service.context import Service
from facespan.service.enrollment.samples import reserving_memory, subspace_of, with_samples
from facespan.service.enrollment.subjects import check_metadata
from facespan.service.intake.extraction import extract_samples
from facespan.service.intake.face_choice import choose_faces
from facespan.service.intake.inputs import Inputs, ProcessedInput, Sample, as_set, too_many_samples
from facespan.service.intake.sets import screen_samples
from facespan.service.matching.candidates import look_alikes
from facespan.service.metrics import stage
from facespan.service.rebuilt import retry_after_rebuild
from facespan.spaces.space import Space
from facespan.store import audit, faces, galleries, samples, subjects
from facespan.store.galleries import Gallery
from facespan.store.samples import SampleDetail, Samples
from facespan.store.subjects import Subject, SubjectDraft

log = logging.getLogger(__name__)


@retry_after_rebuild
def enroll(
    service: Service,
    caller: Caller,
    gallery_name: str,
    name: str,
    inputs: Inputs,
    options: EnrollOptions,
    metadata: dict[str, Any] | None = None,
) -> tuple[Enrollment, bool]:
    """The result, and whether the subject is new. `metadata` replaces the subject's."""
    check_metadata(metadata or {}, service.settings)
    gallery, space = service.gallery_and_space(gallery_name)
    processed = extract_samples(service, space, inputs, options)
    if any(item.faces > 1 for item in processed):
        with service.database.snapshot() as connection:
            _, known = _read_subject(connection, galleries.reload(connection, gallery), name)
        choose_faces(service, space, processed, known.as_set() if known else None)
    return enroll_processed(
        service, caller, gallery, space, name, processed, force=options.force, metadata=metadata
    )


def enroll_processed(
    service: Service,
    caller: Caller,
    gallery: Gallery,
    space: Space,
    name: str,
    processed: Sequence[ProcessedInput],
    *,
    force: bool = False,
    metadata: dict[str, Any] | None = None,
) -> tuple[Enrollment, bool]:
    """Screen and store samples that already have their vectors in the gallery's space."""
    count = sum(len(item.samples) for item in processed)
    memory = reserving_memory(service, gallery, name, more_samples=count)
    with memory, stage("store"), service.database.write() as connection:
        gallery = galleries.lock(connection, gallery)
        before, known = _read_subject(connection, gallery, name)
        overwrites = before is not None and _differs(metadata, before.metadata)
        if overwrites or (force and known):
            caller.require("enroll")
        fresh = screen_samples(space, processed, known.as_set() if known else None, force=force)
        if fresh and len(known) + len(fresh) > service.settings.max_samples:
            raise too_many_samples(len(known) + len(fresh), service.settings.max_samples)
        change = _Change.of(gallery, known, fresh, processed)
        if before and not (change.added or change.new_faces or overwrites):
            subject = before
            connection.rollback()
        else:
            subject = (
                _add(connection, gallery, space, before, change, metadata)
                if before
                else _create(connection, gallery, space, name, change, metadata)
            )
            faces.attach(connection, subject.id, change.new_faces)
            audit.record(connection, caller, "enroll", gallery.name, [subject.id])
        similar_names = [] if before else subjects.similar_names(connection, gallery, name)
    if before and metadata is not None:
        service.database.scrub()  # Also if it is unchanged: this may be a retry of a failed scrub.

    sample_ids = defaultdict(list)
    for sample, detail in zip(fresh, change.added.details, strict=True):
        sample_ids[sample.index].append(detail.id)
    also_matches = _also_matches(service, caller, gallery, space, subject)
    enrollment = Enrollment(
        subject=name,
        samples=subject.samples,
        rank=subject.subspace.rank,
        suspended=subject.suspended,
        inputs=[item.report(sample_ids[item.index]) for item in processed],
        duplicate_of={
            item.index: known.details[min(item.repeats)].id for item in processed if item.repeats
        },
        faces_attached=sum(detail.id in change.new_faces for detail in known.details),
        similar_names=similar_names,
        also_matches=also_matches or [],
        also_matches_failed=also_matches is None,
    )
    return enrollment, before is None


@dataclass(frozen=True)
class _Change:
    """What an enrollment adds to the samples that are `known`."""

    known: Samples
    added: Samples
    new_faces: dict[str, bytes]
    """By sample id: those of the added samples, and of repeated ones that had none."""

    @staticmethod
    def of(
        gallery: Gallery, known: Samples, fresh: list[Sample], processed: Sequence[ProcessedInput]
    ) -> "_Change":
        now, first_source = time.time(), known.next_source()
        by_id = dict(zip(samples.new_ids(len(fresh)), fresh, strict=True))
        details = [
            SampleDetail(id_, first_source + each.source, each.name, now, each.quality, each.time)
            for id_, each in by_id.items()
        ]
        added = Samples(as_set(fresh).vectors, details) if fresh else Samples.none()
        if not gallery.settings.keep_faces:
            return _Change(known, added, {})
        by_id |= {
            known.details[position].id: sample
            for item in processed
            for position, sample in item.repeats.items()
            if not known.details[position].has_face
        }
        pngs = {id_: to_png(each.chip) for id_, each in by_id.items() if each.chip is not None}
        return _Change(known, added, pngs)


def _differs(given: dict[str, Any] | None, stored: dict[str, Any]) -> bool:
    """Compared as JSON, since in Python 1 equals True."""
    given_json, stored_json = (
        orjson.dumps(each, option=orjson.OPT_SORT_KEYS) for each in (given, stored)
    )
    return given is not None and given_json != stored_json


def _read_subject(
    connection: sa.Connection, gallery: Gallery, name: str
) -> tuple[Subject | None, Samples]:
    if subject := subjects.find(connection, gallery, name):
        return subject, samples.of_subject(connection, subject.id)
    return None, Samples.none()


def _create(
    connection: sa.Connection,
    gallery: Gallery,
    space: Space,
    name: str,
    change: _Change,
    metadata: dict[str, Any] | None,
) -> Subject:
    subspace = subspace_of(change.added, space.rule)
    draft = SubjectDraft(name, metadata or {}, time.time(), change.added, subspace)
    (subject_id,) = subjects.insert(connection, gallery, [draft])
    return draft.as_subject(subject_id)


def _add(
    connection: sa.Connection,
    gallery: Gallery,
    space: Space,
    before: Subject,
    change: _Change,
    metadata: dict[str, Any] | None,
) -> Subject:
    after = before if metadata is None else replace(before, metadata=metadata)
    if change.added:
        after = with_samples(after, change.known + change.added, space.rule)
        after = replace(after, enrolled_at=time.time())
        samples.insert(connection, {before.id: change.added})
    subjects.update(connection, gallery, before, after)
    return after


def _also_matches(
    service: Service, caller: Caller, gallery: Gallery, space: Space, subject: Subject
) -> list[Candidate] | None:
    """None if the search fails: the set is stored by now, so the request must not fail with it.

    It comes after the write so that, of two simultaneous enrollments, one sees the other.
    """
    # Naming look-alikes is matching, which a key that only enrolls must not do this way.
    if not (space.can_group_faces and caller.may("match")):
        return []
    try:
        with service.database.read() as connection:
            gallery = galleries.reload(connection, gallery)
        return look_alikes(service, gallery, space, subject.name, subject.subspace)
    except FacespanError as error:
        log.warning("look-alike search failed", extra={"fields": {"code": error.code}})
        return None

"""Enroll a set as a new subject, or add it to one."""

import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import orjson

from facespan.errors import FacespanError
from facespan.models.chip import to_png
from facespan.schemas.subjects import Enrollment, EnrollOptions
from facespan.service.enrollment.samples import subspace_of, with_samples
from facespan.service.enrollment.subjects import check_metadata
from facespan.service.intake.inputs import InputFaces, Inputs, Sample, as_set, too_many_samples
from facespan.service.intake.places import with_chosen_faces
from facespan.service.intake.screening import screen_inputs
from facespan.service.matching.candidates import look_alikes
from facespan.service.metrics import stage
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.store import faces, samples, subjects
from facespan.store.samples import SampleDetail, Samples
from facespan.store.subjects import Subject, SubjectDraft

log = logging.getLogger(__name__)


def enroll(
    gallery: OpenGallery,
    name: str,
    inputs: Inputs,
    options: EnrollOptions,
    metadata: dict[str, Any] | None = None,
) -> tuple[Enrollment, bool]:
    """The result, and whether the subject is new. `metadata` replaces the subject's."""
    check_metadata(metadata or {}, gallery.service.settings)
    intake = gallery.intake()
    found, known = intake.extract(with_chosen_faces(inputs, options.face)), Samples.none()
    if any(item.found > 1 for item in found):
        with gallery.snapshot() as reading:
            known = reading.samples(reading.find_subject(name))
    chosen = intake.choose(found, known.as_set() if known else None)

    memory = gallery.reserving_memory(name, more_samples=sum(len(item.samples) for item in chosen))
    with memory, stage("store"), gallery.write() as change:
        before = change.find_subject(name)
        enrollment, after = add_faces(gallery, change, name, before, chosen, options, metadata)
        if after is before:
            change.connection.rollback()
    if before and metadata is not None:
        gallery.service.database.scrub()  # Also if it is unchanged: a failed scrub may be retried.
    return with_look_alikes(gallery, enrollment, after), before is None


def add_faces(
    gallery: OpenGallery,
    change: Transaction,
    name: str,
    before: Subject | None,
    inputs: Sequence[InputFaces],
    options: EnrollOptions,
    metadata: dict[str, Any] | None = None,
) -> tuple[Enrollment, Subject]:
    """Screen and store encoded faces. The subject is `before` itself if nothing has changed."""
    known, space = change.samples(before), gallery.space
    overwrites = before is not None and _differs(metadata, before.metadata)
    if overwrites or (options.force and known):
        gallery.caller.require("enroll")
    screened = screen_inputs(
        space,
        inputs,
        known.as_set() if known else None,
        to_store=True,
        force=options.force,
        crops=options.crops,
    )
    fresh, limit = screened.samples, gallery.service.settings.max_samples
    if fresh and len(known) + len(fresh) > limit:
        raise too_many_samples(len(known) + len(fresh), limit)
    added = _to_store(fresh, known.next_source())
    new = {detail.id: sample for detail, sample in zip(added.details, fresh, strict=True)}
    repeats = {known.details[position]: sample for sample, position in screened.repeats.items()}
    faceless = {detail.id: sample for detail, sample in repeats.items() if not detail.has_face}
    pngs = _as_pngs(new | faceless) if change.gallery.settings.keep_faces else {}

    if before is None:
        draft = SubjectDraft(
            name, metadata or {}, time.time(), added, subspace_of(added, space.rule)
        )
        after = draft.as_subject(*subjects.insert(change.connection, change.gallery, [draft]))
    elif added or pngs or overwrites:
        after = replace(before, metadata=before.metadata if metadata is None else metadata)
        if added:
            after = replace(with_samples(after, known + added, space.rule), enrolled_at=time.time())
            samples.insert(change.connection, {before.id: added})
        change.update(before, after)
    else:
        after = before
    if after is not before:
        faces.attach(change.connection, after.id, pngs)
        change.audit("enroll", after.id)

    sample_ids = defaultdict(list)
    for sample_id, sample in new.items():
        sample_ids[sample.index].append(sample_id)
    similar = [] if before else subjects.similar_names(change.connection, change.gallery, name)
    enrollment = Enrollment(
        subject=name,
        samples=after.samples,
        rank=after.subspace.rank,
        suspended=after.suspended,
        inputs=[item.report(options.crops, sample_ids[item.index]) for item in screened.inputs],
        duplicate_of={
            sample.index: known.details[position].id
            for sample, position in reversed(screened.repeats.items())
        },
        faces_attached=len(faceless.keys() & pngs.keys()),
        similar_names=similar,
        also_matches=[],
    )
    return enrollment, after


def with_look_alikes(gallery: OpenGallery, enrollment: Enrollment, subject: Subject) -> Enrollment:
    """The set is stored by now, so a search that fails must not fail the request.

    It comes after the write so that, of two simultaneous enrollments, one sees the other.
    """
    # Naming look-alikes is matching, which a key that only enrolls must not do this way.
    if not (gallery.space.card and gallery.caller.may("match")):
        return enrollment
    try:
        found = look_alikes(gallery, subject.name, subject.subspace)
    except FacespanError as error:
        log.warning("look-alike search failed", extra={"fields": {"code": error.code}})
        return enrollment.model_copy(update={"also_matches_failed": True})
    return enrollment.model_copy(update={"also_matches": found})


def _to_store(fresh: Sequence[Sample], first_source: int) -> Samples:
    now = time.time()
    details = [
        SampleDetail(id_, first_source + each.source, each.name, now, each.quality, each.time)
        for id_, each in zip(samples.new_ids(len(fresh)), fresh, strict=True)
    ]
    return Samples(as_set(fresh).vectors, details) if fresh else Samples.none()


def _as_pngs(by_id: dict[str, Sample]) -> dict[str, bytes]:
    return {id_: to_png(each.chip) for id_, each in by_id.items() if each.chip is not None}


def _differs(given: dict[str, Any] | None, stored: dict[str, Any]) -> bool:
    """Compared as JSON, since in Python 1 equals True."""
    given_json, stored_json = (
        orjson.dumps(each, option=orjson.OPT_SORT_KEYS) for each in (given, stored)
    )
    return given is not None and given_json != stored_json

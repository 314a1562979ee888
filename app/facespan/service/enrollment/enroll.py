"""Enroll a set as a new subject, or add it to one."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import orjson

from facespan.errors import Conflict
from facespan.models.chip import to_png
from facespan.schemas.subjects import Enrollment, EnrollOptions
from facespan.service.enrollment.conflicts import check_conflicts, with_look_alikes
from facespan.service.enrollment.samples import subspace_of, with_samples
from facespan.service.enrollment.subjects import check_metadata
from facespan.service.intake.inputs import (
    InputFaces,
    Inputs,
    Sample,
    as_set,
    in_use,
    too_many_samples,
)
from facespan.service.intake.places import with_chosen_faces
from facespan.service.intake.screening import screen_inputs
from facespan.service.matching.liveness import check_liveness
from facespan.service.metrics import stage
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.store import faces, samples, subjects
from facespan.store.samples import SampleDetail, Samples
from facespan.store.subjects import Subject, SubjectDraft
from facespan.subspace.basis import UNKNOWN_QUALITY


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
    chosen = intake.choose(found, known.trusted() if known else None)
    if (liveness := check_liveness(gallery, False, in_use(chosen))) and liveness.verdict == "spoof":
        require_force_for_print(gallery, options.force, "not_live")

    memory = gallery.reserving_memory(name, more_samples=sum(len(item.samples) for item in chosen))
    with memory, stage("store"), gallery.write() as change:
        before = change.find_subject(name)
        enrollment, after = add_faces(gallery, change, name, before, chosen, options, metadata)
        if after is before and not enrollment.suspensions_overridden:
            change.connection.rollback()
    if before and metadata is not None:
        gallery.service.database.scrub()  # Also if it is unchanged: a failed scrub may be retried.
    return with_look_alikes(gallery, enrollment, after), before is None


def require_force_for_print(gallery: OpenGallery, force: bool, cause: str) -> None:
    if not force:
        raise Conflict("The set seems to show a printed photo, not a live face.", cause=cause)
    gallery.caller.require("enroll")


def add_faces(
    gallery: OpenGallery,
    change: Transaction,
    name: str,
    before: Subject | None,
    inputs: Sequence[InputFaces],
    options: EnrollOptions,
    metadata: dict[str, Any] | None = None,
    visit_id: str | None = None,
) -> tuple[Enrollment, Subject]:
    """Screen and store encoded faces. The subject is `before` itself if nothing has changed."""
    known, space = change.samples(before), gallery.space
    expires_at = options.expires_at.timestamp() if options.expires_at else None
    overwrites = before is not None and (
        _differs(metadata, before.metadata) or expires_at not in (None, before.expires_at)
    )
    # An empty subject has no face to check against, so whoever fills it gets its standing.
    takes_over = before and not known and (before.metadata or not before.awaits_samples)
    if overwrites or takes_over or (options.force and known):
        gallery.caller.require("enroll")
    is_trusted = gallery.caller.may("enroll")
    if options.force and options.one_person:
        inputs = screen_inputs(space, inputs, to_store=True, crops=options.crops).inputs
    screened = screen_inputs(
        space, inputs, known, to_store=True, force=options.force, crops=options.crops
    )
    fresh, limit = screened.samples, gallery.service.settings.max_samples
    if fresh and len(known) + len(fresh) > limit:
        raise too_many_samples(len(known) + len(fresh), limit)
    added = _to_store(
        fresh, known.next_source(), visit_id, unconfirmed=bool(known) and not is_trusted
    )
    new = {detail.id: sample for detail, sample in zip(added.details, fresh, strict=True)}
    repeats = {known.details[position]: sample for sample, position in screened.repeats.items()}
    faceless = {detail.id: sample for detail, sample in repeats.items() if not detail.has_face}
    confirmed = [detail for detail in repeats if detail.unconfirmed and is_trusted]
    pngs = _as_pngs(new | faceless) if change.gallery.settings.keep_faces else {}

    if before is None:
        subspace = subspace_of(added, space.rule)
        draft = SubjectDraft(
            name, metadata or {}, time.time(), added, subspace, expires_at=expires_at
        )
        after = draft.as_subject(*subjects.insert(change.connection, change.gallery, [draft]))
    elif added or pngs or confirmed or overwrites:
        after = replace(
            before,
            metadata=before.metadata if metadata is None else metadata,
            expires_at=expires_at or before.expires_at,
        )
        if added or confirmed:
            samples.confirm(change.connection, [detail.row_id for detail in confirmed])
            samples.insert(change.connection, {before.id: added})
            after = with_samples(after, change.samples(before), space.rule)
        if added:
            after = replace(after, enrolled_at=time.time())
        change.update(before, after)
    else:
        after = before
    if after is not before:
        faces.attach(change.connection, after.id, pngs)
        change.audit("enroll", after.id)
    overridden = []
    if added or options.force:
        overridden = check_conflicts(gallery, change, after, is_new=not known, force=options.force)

    sample_ids = defaultdict(list)
    for sample_id, sample in new.items():
        sample_ids[sample.index].append(sample_id)
    similar = [] if before else subjects.similar_names(change.connection, change.gallery, name)
    best = max(each.quality for each in (*known.details, *added.details))
    enrollment = Enrollment(
        subject=name,
        samples=after.samples,
        rank=after.subspace.rank,
        quality=None if best == UNKNOWN_QUALITY else best,
        suspended=after.suspended,
        inputs=[item.report(options.crops, sample_ids[item.index]) for item in screened.inputs],
        duplicate_of={
            sample.index: known.details[position].id
            for sample, position in reversed(screened.repeats.items())
        },
        faces_attached=len(faceless.keys() & pngs.keys()),
        similar_names=similar,
        suspensions_overridden=overridden,
        also_matches=[],
    )
    return enrollment, after


def _to_store(
    fresh: Sequence[Sample], first_source: int, visit_id: str | None, *, unconfirmed: bool
) -> Samples:
    now = time.time()
    details = [
        SampleDetail(
            id_,
            first_source + each.source,
            each.name,
            now,
            each.quality,
            each.time,
            visit_id,
            unconfirmed,
        )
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

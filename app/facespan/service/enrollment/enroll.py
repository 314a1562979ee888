"""Enroll a set as a new subject, or add it to one."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import orjson

from facespan.errors import Conflict
from facespan.schemas.subjects import Enrollment, EnrollOptions
from facespan.service.enrollment.additions import Addition, screen_addition
from facespan.service.enrollment.conflicts import check_conflicts, with_look_alikes
from facespan.service.enrollment.samples import subspace_of, with_samples
from facespan.service.enrollment.subjects import check_metadata
from facespan.service.intake.inputs import (
    InputFaces,
    Inputs,
    in_use,
)
from facespan.service.intake.places import with_chosen_faces
from facespan.service.matching.liveness import check_liveness
from facespan.service.metrics import stage
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.store import faces, samples, subjects
from facespan.store.samples import Samples
from facespan.store.subjects import Subject, SubjectDraft
from facespan.subspace.basis import UNKNOWN_QUALITY, BasisRule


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
    known = change.samples(before)
    labelled = before and _relabelled(before, metadata, options)
    # An empty subject has no face to check against, so whoever fills it gets its standing.
    takes_over = before and not known and (before.metadata or not before.awaits_samples)
    if labelled is not before or takes_over or (options.force and known):
        gallery.caller.require("enroll")
    addition = screen_addition(gallery, inputs, known, options, visit_id)
    added, rule = addition.added, gallery.space.rule
    pngs = addition.faces() if change.gallery.settings.keep_faces else {}

    if labelled is None:
        subspace, expires_at = subspace_of(added, rule), _expiry(options)
        draft = SubjectDraft(
            name, metadata or {}, time.time(), added, subspace, expires_at=expires_at
        )
        after = draft.as_subject(*subjects.insert(change.connection, change.gallery, [draft]))
    elif added or addition.confirmed or pngs:
        after = _with_addition(change, labelled, addition, rule)
    else:
        after = labelled
    if after is not before:
        if before:
            change.update(before, after)
        faces.attach(change.connection, after.id, pngs)
        change.audit("enroll", after.id)
    overridden = []
    if added or options.force:
        overridden = check_conflicts(gallery, change, after, is_new=not known, force=options.force)

    best = max(each.quality for each in (*known.details, *added.details))
    enrollment = Enrollment(
        subject=name,
        samples=after.samples,
        rank=after.subspace.rank,
        quality=None if best == UNKNOWN_QUALITY else best,
        suspended=after.suspended,
        inputs=addition.reports(options.crops),
        duplicate_of=addition.duplicate_of(),
        faces_attached=len(pngs.keys() - {each.id for each in added.details}),
        similar_names=[]
        if before
        else subjects.similar_names(change.connection, change.gallery, name),
        suspensions_overridden=overridden,
        also_matches=[],
    )
    return enrollment, after


def _relabelled(
    subject: Subject, metadata: dict[str, Any] | None, options: EnrollOptions
) -> Subject:
    """The subject itself, unless the request gives it other metadata or another expiry."""
    if metadata is not None and _as_json(metadata) != _as_json(subject.metadata):
        subject = replace(subject, metadata=metadata)
    if (expires_at := _expiry(options)) not in (None, subject.expires_at):
        subject = replace(subject, expires_at=expires_at)
    return subject


def _with_addition(
    change: Transaction, subject: Subject, addition: Addition, rule: BasisRule
) -> Subject:
    if addition.added or addition.confirmed:
        samples.confirm(change.connection, [each.row_id for each in addition.confirmed])
        samples.insert(change.connection, {subject.id: addition.added})
        subject = with_samples(subject, addition.all_samples(), rule)
    return replace(subject, enrolled_at=time.time() if addition.added else subject.enrolled_at)


def _expiry(options: EnrollOptions) -> float | None:
    return options.expires_at.timestamp() if options.expires_at else None


def _as_json(metadata: dict[str, Any]) -> bytes:
    """For comparing, since in Python 1 equals True."""
    return orjson.dumps(metadata, option=orjson.OPT_SORT_KEYS)

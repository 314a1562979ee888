"""Enroll a set as a new subject, or add it to one."""

import time
from collections import defaultdict

import sqlalchemy as sa

from facespan.schemas.subjects import Enrollment, EnrollOptions
from facespan.service.access import Caller
from facespan.service.context import Service
from facespan.service.intake.face_choice import choose_faces
from facespan.service.intake.inputs import Inputs, Reading, too_many_samples
from facespan.service.intake.reading import read
from facespan.service.intake.sets import select_samples
from facespan.service.matching.candidates import look_alikes
from facespan.service.metrics import stage
from facespan.store import audit, galleries, samples, subjects
from facespan.store.galleries import Gallery
from facespan.store.samples import SampleDetail, Samples
from facespan.store.subjects import Subject, SubjectDraft
from facespan.subspace.basis import SampleSet, estimate


def enroll(
    service: Service,
    caller: Caller,
    gallery_name: str,
    name: str,
    inputs: Inputs,
    options: EnrollOptions,
) -> tuple[Enrollment, bool]:
    """The result, and whether the subject is new."""
    gallery, space = service.gallery_and_space(gallery_name)
    readings = read(service, space, inputs)
    if any(reading.faces > 1 for reading in readings):
        with service.database.snapshot() as connection:
            _, known = _stored(connection, gallery, name)
        choose_faces(service, space, readings, known.vectors)

    # The slow work is done. What depends on the stored samples happens under the gallery's lock.
    with stage("store"), service.database.write() as connection:
        version = galleries.next_version(connection, gallery)
        subject, known = _stored(connection, gallery, name)
        fresh = select_samples(space, readings, known.as_set() if known else None, options.force)
        added = _as_samples(fresh, readings, known)
        merged = known + added
        if added and len(merged) > service.settings.max_samples:
            raise too_many_samples(len(merged), service.settings.max_samples)
        if subject and not added:
            subspace = subject.subspace
            connection.rollback()
        else:
            subspace = estimate(merged.as_set(), space.rule)
            draft = SubjectDraft(
                name, subject.metadata if subject else {}, time.time(), merged, subspace
            )
            if subject:
                subjects.update(connection, subject.id, version, draft)
            ids = (
                [subject.id] if subject else subjects.insert(connection, gallery, version, [draft])
            )
            audit.record(connection, caller, "enroll", gallery.name, ids)

    sample_ids = defaultdict(list)
    for index, detail in zip(fresh.sources.tolist(), added.details, strict=True):
        sample_ids[index].append(detail.id)
    # Naming look-alikes is matching, which a key that only enrolls must not do this way.
    warn = space.can_group_faces and caller.may("match")
    enrollment = Enrollment(
        subject=name,
        samples=len(merged),
        rank=subspace.rank,
        inputs=[reading.report(sample_ids[reading.index]) for reading in readings],
        also_matches=look_alikes(service, gallery, space, name, subspace) if warn else [],
    )
    return enrollment, subject is None


def _stored(
    connection: sa.Connection, gallery: Gallery, name: str
) -> tuple[Subject | None, Samples]:
    if subject := subjects.find(connection, gallery, name):
        return subject, samples.of_subject(connection, subject.id)
    return None, Samples.none(gallery.dimension)


def _as_samples(fresh: SampleSet, readings: list[Reading], known: Samples) -> Samples:
    first_source = max((detail.source for detail in known.details), default=-1) + 1
    details = [
        SampleDetail.new(first_source + index, readings[index].name)
        for index in fresh.sources.tolist()
    ]
    return Samples(fresh.vectors, details)

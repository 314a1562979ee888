"""Name a visit, correct its name, and teach the gallery from it."""

from dataclasses import replace

import sqlalchemy as sa

from facespan.errors import Conflict, Invalid
from facespan.schemas.subjects import EnrollOptions
from facespan.schemas.visits import (
    VisitChange,
    VisitEnrollment,
    VisitEnrollOptions,
    VisitFilter,
    VisitNaming,
)
from facespan.service.enrollment.enroll import add_faces, with_look_alikes
from facespan.service.enrollment.erase import erase_samples, erase_subject
from facespan.service.intake.inputs import InputFaces
from facespan.service.open_gallery import OpenGallery
from facespan.service.visits import samples
from facespan.service.visits.linking import find_visitor_early
from facespan.service.visits.listing import describe
from facespan.service.visits.recording import new_id
from facespan.store import samples as enrolled
from facespan.store import subjects
from facespan.store.subjects import Subject
from facespan.store.visits import reading, writing
from facespan.store.visits.reading import Selection
from facespan.store.visits.rows import StoredVisit


def change_name(gallery: OpenGallery, visit_id: str, change: VisitChange) -> VisitNaming:
    gallery.caller.require("enroll")
    return _name(gallery, visit_id, change, [])


def enroll_from(
    gallery: OpenGallery, visit_id: str, options: VisitEnrollOptions
) -> VisitEnrollment:
    """Add the visit's faces to a new or an enrolled subject, and give the visit that name."""
    gallery.caller.require("add")
    with gallery.snapshot() as state:
        visit = reading.get(state.connection, state.gallery, visit_id)
        stored = reading.samples(state.connection, visit)
        current = describe(state.connection, [visit])[0].subject
    if (name := options.subject or current) is None:
        raise Invalid("The visit has no name. Say which subject it shows.", cause="visit_unnamed")
    if current not in (None, name):
        gallery.caller.require("enroll")
    if visit.verdict == "spoof" and not options.force:
        raise Conflict("The visit seems to show a printed photo.", cause="visit_is_spoof")
    if not (faces := samples.to_enroll(gallery.space, visit, stored)):
        raise Conflict("The gallery has another model now, and the visit has no face to encode.")

    clip = InputFaces(0, faces[0].name, faces, len(faces))
    with gallery.reserving_memory(name), gallery.write() as writer:
        before, how = writer.find_subject(name), EnrollOptions(force=options.force)
        enrollment, subject = add_faces(gallery, writer, name, before, [clip], how)
    enrollment = with_look_alikes(gallery, enrollment, subject)
    change = VisitChange(subject=name, linked=options.linked)
    naming = _name(gallery, visit_id, change, enrollment.inputs[0].samples)
    return VisitEnrollment(**dict(naming), enrollment=enrollment)


def _name(
    opened: OpenGallery,
    visit_id: str,
    change: VisitChange,
    new_sample_ids: list[str],
) -> VisitNaming:
    """Samples that were enrolled from these visits under another name are erased."""
    visitor = find_visitor_early(opened, visit_id) if change.linked else new_id()
    with opened.write(subjects=False) as writer:
        connection, gallery = writer.connection, writer.gallery
        visit = reading.get(connection, gallery, visit_id)
        visit = replace(visit, visitor=visitor or visit.visitor)
        new = subjects.get(connection, gallery, change.subject).id if change.subject else None
        found = reading.page(connection, Selection(gallery, VisitFilter(visitor=visit.visitor)))
        chosen = {each.number: each for each in [*found, visit] if each.named_id == visit.named_id}

        taught = [sample for each in chosen.values() for sample in each.sample_ids]
        misfiled = taught if visit.named_id != new else []
        if mistaken := _made_of(connection, visit.named_id, misfiled):
            # Its other visits matched these same faces, and would be erased with it.
            found = reading.page(connection, Selection(gallery, VisitFilter(), mistaken.id))
            chosen = {each.number: each for each in found if each.named_id} | chosen

        named = {number: _named(each, new) for number, each in chosen.items()}
        own = named[visit.number]
        named[visit.number] = replace(own, sample_ids=[*own.sample_ids, *new_sample_ids])
        writing.update(connection, gallery, list(named.values()))
        writer.audit("name_visit", new)
        described = describe(connection, [reading.get(connection, gallery, visit_id)])[0]

    if mistaken:
        erase_subject(opened, mistaken.name)
    elif misfiled:
        erase_samples(opened, misfiled)
    return VisitNaming(visit=described, visits_changed=len(named))


def _made_of(
    connection: sa.Connection, subject_id: int | None, sample_ids: list[str]
) -> Subject | None:
    """The subject, if it has no samples but these and no metadata."""
    if subject_id is None or not sample_ids:
        return None
    subject = subjects.by_id(connection, [subject_id])[subject_id]
    own = {detail.id for detail in enrolled.of_subject(connection, subject_id).details}
    return subject if own and own <= set(sample_ids) and not subject.metadata else None


def _named(visit: StoredVisit, subject_id: int | None) -> StoredVisit:
    return replace(
        visit,
        subject_id=subject_id,
        decision="match" if subject_id else "unknown",
        reason=None if subject_id else "A user removed the name.",
        named_by_user=True,
        sample_ids=visit.sample_ids if subject_id == visit.named_id else [],
    )

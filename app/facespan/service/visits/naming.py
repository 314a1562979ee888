"""Name a visit, correct its name, and teach the gallery from it."""

from dataclasses import replace

import sqlalchemy as sa

from facespan.errors import Conflict, Invalid
from facespan.schemas.visits import (
    VisitChange,
    VisitEnrollment,
    VisitEnrollOptions,
    VisitFilter,
    VisitNaming,
)
from facespan.service.access import Caller
from facespan.service.context import Service
from facespan.service.enrollment.enroll import enroll_processed
from facespan.service.enrollment.erase import erase_samples, erase_subject
from facespan.service.intake.inputs import ProcessedInput
from facespan.service.rebuilt import retry_after_rebuild
from facespan.service.visits import samples
from facespan.service.visits.linking import find_visitor_early
from facespan.service.visits.listing import describe
from facespan.service.visits.recording import new_id
from facespan.store import audit, subjects
from facespan.store import samples as enrolled
from facespan.store.galleries import Gallery
from facespan.store.subjects import Subject
from facespan.store.visits import reading, writing
from facespan.store.visits.reading import Selection
from facespan.store.visits.rows import StoredVisit


@retry_after_rebuild
def change_name(
    service: Service, caller: Caller, gallery_name: str, visit_id: str, change: VisitChange
) -> VisitNaming:
    caller.require("enroll")
    return _name(service, caller, service.gallery(gallery_name), visit_id, change, [])


@retry_after_rebuild
def enroll_from(
    service: Service, caller: Caller, gallery_name: str, visit_id: str, options: VisitEnrollOptions
) -> VisitEnrollment:
    """Add the visit's faces to a new or an enrolled subject, and give the visit that name."""
    caller.require("add")
    gallery, space = service.gallery_and_space(gallery_name)
    with service.database.snapshot() as connection:
        visit = reading.get(connection, gallery, visit_id)
        stored = reading.samples(connection, visit)
        current = describe(connection, [visit])[0].subject
    if (name := options.subject or current) is None:
        raise Invalid("The visit has no name. Say which subject it shows.", cause="visit_unnamed")
    if current not in (None, name):
        caller.require("enroll")
    if visit.verdict == "spoof" and not options.force:
        raise Conflict("The visit seems to show a printed photo.", cause="visit_is_spoof")
    if not (faces := samples.to_enroll(space, visit, stored)):
        raise Conflict("The gallery has another model now, and the visit has no face to encode.")

    clip = ProcessedInput(0, faces[0].name, faces, len(faces))
    enrollment, _ = enroll_processed(
        service, caller, gallery, space, name, [clip], force=options.force
    )
    change = VisitChange(subject=name, linked=options.linked)
    naming = _name(service, caller, gallery, visit_id, change, enrollment.inputs[0].samples)
    return VisitEnrollment(**dict(naming), enrollment=enrollment)


def _name(
    service: Service,
    caller: Caller,
    gallery: Gallery,
    visit_id: str,
    change: VisitChange,
    new_sample_ids: list[str],
) -> VisitNaming:
    """Samples that were enrolled from these visits under another name are erased."""
    visitor = find_visitor_early(service, gallery, visit_id) if change.linked else new_id()
    with service.database.write() as connection:
        writing.lock(connection, gallery)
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
        audit.record(connection, caller, "name_visit", gallery.name, [new])
        described = describe(connection, [reading.get(connection, gallery, visit_id)])[0]

    if mistaken:
        erase_subject(service, caller, gallery.name, mistaken.name)
    elif misfiled:
        erase_samples(service, caller, gallery.name, misfiled)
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

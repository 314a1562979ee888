"""Name a visit, correct its name, and teach the gallery from it.

All of a change is one transaction, and it never erases a subject or a visit.
"""

from dataclasses import replace

from facespan.errors import Conflict, Invalid, PreconditionFailed
from facespan.schemas.subjects import EnrollOptions
from facespan.schemas.visits import (
    NamingOptions,
    VisitChange,
    VisitEnrollment,
    VisitEnrollOptions,
    VisitFilter,
    VisitNaming,
)
from facespan.service.enrollment.conflicts import suspended_person, with_look_alikes
from facespan.service.enrollment.enroll import add_faces, require_force_for_print
from facespan.service.intake.inputs import InputFaces
from facespan.service.matching.outcomes import REASONS
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.service.visits import earlier, samples, teaching
from facespan.service.visits.linking import find_visitor_early
from facespan.service.visits.listing import describe
from facespan.service.visits.recording import new_id
from facespan.store import subjects
from facespan.store.subjects import Subject
from facespan.store.visits import reading, writing
from facespan.store.visits.reading import Selection
from facespan.store.visits.rows import StoredVisit
from facespan.subspace.basis import Subspace


def change_name(gallery: OpenGallery, visit_id: str, asked: VisitChange) -> VisitNaming:
    gallery.caller.require("enroll")
    with gallery.write(scrub=True) as change:
        visit = _as_seen(change, visit_id, asked)
        subject = change.subject(asked.subject) if asked.subject else None
        if subject and subject.id != visit.named_id and not (subject.suspended or asked.force):
            _require_no_suspension(gallery, change, visit, subject)
        return _name(gallery, change, visit, subject, asked)


def enroll_from(gallery: OpenGallery, visit_id: str, asked: VisitEnrollOptions) -> VisitEnrollment:
    """Add the visit's faces to a new or an enrolled subject, and give the visit that name."""
    gallery.caller.require("add")
    name_visits = earlier.naming(gallery, asked.name_visits)
    with gallery.reserving_memory(asked.subject or ""), gallery.write(scrub=True) as change:
        visit = _as_seen(change, visit_id, asked)
        current = describe(change.connection, [visit])[0].subject
        if (name := asked.subject or current) is None:
            raise Invalid(
                "The visit has no name. Say which subject it shows.", cause="visit_unnamed"
            )
        if asked.withdraw or (current != name and (current or visit.named_by_user)):
            gallery.caller.require("enroll")
        if visit.verdict == "spoof":
            require_force_for_print(gallery, asked.force, "visit_is_spoof")
        if not (faces := samples.of_visit(gallery, change, visit)):
            raise Conflict("The visit has no face that this gallery can learn.", cause="no_face")
        clip = InputFaces(0, faces[0].name, faces, len(faces))
        before, options = change.find_subject(name), EnrollOptions(force=asked.force)
        enrollment, subject = add_faces(
            gallery, change, name, before, [clip], options, None, visit.id
        )
        naming = _name(gallery, change, visit, subject, asked)
        enrollment = with_look_alikes(gallery, enrollment, subject, change)
    return VisitEnrollment(**dict(naming), enrollment=name_visits(enrollment))


def _as_seen(change: Transaction, visit_id: str, asked: NamingOptions) -> StoredVisit:
    """A camera's better frames raise the revision too, but they overrule nobody."""
    visit = reading.get(change.connection, change.gallery, visit_id)
    if visit.named_by_user and asked.revision not in (None, visit.revision):
        raise PreconditionFailed(
            "The visit has changed since it was read. Read it again.", cause="visit_changed"
        )
    return visit


def _require_no_suspension(
    gallery: OpenGallery, change: Transaction, visit: StoredVisit, subject: Subject
) -> None:
    """Whom the visit was taken for counts too, since its faces may have expired."""
    others = list(subjects.by_id(change.connection, [visit.subject_id or 0]).values())
    if face := samples.subspace_of_visit(gallery, change, visit):
        others += teaching.other_matches(gallery, change, face, subject.id)
    for other in others:
        if other.suspended and subject.id not in other.exempt:
            raise suspended_person(gallery, other)


def _name(
    gallery: OpenGallery,
    change: Transaction,
    visit: StoredVisit,
    subject: Subject | None,
    options: NamingOptions,
) -> VisitNaming:
    new_subject_id = subject.id if subject else None
    own, followers = _with_followers(gallery, change, visit, subject, linked=options.linked)
    # What other subjects match this face is told only to a key that may correct them.
    face = (
        samples.subspace_of_visit(gallery, change, visit) if gallery.caller.may("enroll") else None
    )
    corrected = {each.number: (each, True) for each in followers}
    if options.withdraw:
        for teacher in _other_teachers(gallery, change, face, new_subject_id)[1]:
            linked = _linked(change, teacher)
            corrected |= {
                each.number: (each, True) for each in linked if not _is_named_itself(each)
            }
            corrected[teacher.number] = teacher, False
    corrected[own.number] = own, False

    named = [_named(each, subject, by_link=by_link) for each, by_link in corrected.values()]
    before = {number: each for number, (each, _) in corrected.items()} | {visit.number: visit}
    changed = [each for each in named if each != before[each.number]]
    writing.update(change.connection, change.gallery, changed)
    for each in changed:
        writing.set_further_subjects(change.connection, each, [])
    if changed:
        change.audit("name_visit", new_subject_id)

    wrong = {each.subject_id for each in before.values()} - {new_subject_id}
    withdrawal = teaching.withdraw(gallery, change, [each.id for each in named], wrong)
    result = reading.get(change.connection, change.gallery, visit.id)
    decided_again = teaching.decide_again(gallery, change, withdrawal.subjects, result)
    matches, teachers = _other_teachers(gallery, change, face, new_subject_id)
    return VisitNaming(
        visit=describe(change.connection, [result])[0],
        visits_changed=len(changed) + decided_again,
        samples_withdrawn=withdrawal.samples,
        emptied=[each.name for each in withdrawal.subjects if not each.samples],
        still_recognised_as=[each.name for each in matches],
        taught_by=[each.id for each in teachers if each.id != visit.id],
    )


def _with_followers(
    gallery: OpenGallery,
    change: Transaction,
    visit: StoredVisit,
    subject: Subject | None,
    *,
    linked: bool,
) -> tuple[StoredVisit, list[StoredVisit]]:
    """The visit with its visitor from now on, and the visits that take its name with it."""
    if linked and _is_named_itself(visit) and visit.subject_id == (subject and subject.id):
        return visit, []  # A repeat, which must not take along the visits linked since.
    if linked:
        visit = replace(visit, visitor=find_visitor_early(gallery, change, visit) or visit.visitor)
    others = _linked(change, visit)
    # A user who has named two visits differently has said that the link between them is wrong.
    is_renamed = visit.named_id not in (None, subject and subject.id)
    if linked and not (is_renamed and any(map(_is_named_itself, others))):
        return visit, [each for each in others if not _is_named_itself(each)]
    return replace(visit, visitor=new_id()) if others else visit, []


def _linked(change: Transaction, visit: StoredVisit) -> list[StoredVisit]:
    """The same visitor's other visits that have the same name, or also have none."""
    selection = Selection(change.gallery, VisitFilter(visitor=visit.visitor))
    found = reading.page(change.connection, selection)
    return [each for each in found if each.named_id == visit.named_id and each.id != visit.id]


def _is_named_itself(visit: StoredVisit) -> bool:
    return visit.named_by_user and not visit.named_by_link


def _other_teachers(
    gallery: OpenGallery, change: Transaction, face: Subspace | None, subject_id: int | None
) -> tuple[list[Subject], list[StoredVisit]]:
    """The other subjects that the face matches, and the visits that taught it to them."""
    if face is None:
        return [], []
    matches = teaching.other_matches(gallery, change, face, subject_id)
    return matches, [
        each for subject in matches for each in teaching.teachers(gallery, change, face, subject)
    ]


def _named(visit: StoredVisit, subject: Subject | None, *, by_link: bool) -> StoredVisit:
    by_user = replace(visit, named_by_user=True, named_by_link=by_link, cause=None, reason=None)
    if subject is None:
        return replace(
            by_user, subject_id=None, decision="unknown", reason="A user removed the name."
        )
    if subject.suspended and visit.named_id != subject.id:
        marked = replace(by_user, cause="suspended", reason=REASONS["suspended"])
        return replace(marked, subject_id=subject.id, decision="unknown")
    return replace(by_user, subject_id=subject.id, decision="match")

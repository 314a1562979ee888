"""The other subjects that a subject's face matches, and when that forbids an enrollment."""

import logging
from dataclasses import replace

from facespan.errors import Conflict, FacespanError
from facespan.schemas.subjects import Enrollment
from facespan.service.matching.candidates import LOOK_ALIKES, Search
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.store import subjects
from facespan.store.subjects import Subject

log = logging.getLogger(__name__)


def check_conflicts(
    gallery: OpenGallery,
    change: Transaction,
    subject: Subject,
    *,
    is_new: bool,
    force: bool = False,
) -> list[str]:
    """Refuse a subject who is suspended under another name, or would lock an enrolled one out.

    Returns the names of the suspended subjects that `force` has overridden just now.
    """
    must_be_new = is_new and not gallery.caller.may("enroll")
    can_be_barred = not subject.suspended and subjects.any_suspended(
        change.connection, change.gallery
    )
    if gallery.settings.archive or not (subject.samples and (must_be_new or can_be_barred)):
        return []
    search = Search(gallery, subject.subspace, LOOK_ALIKES + 1, change=change)
    nearest = search.decide_unless_cleared(subject.id)
    barring = nearest.barring(subject.id)
    if barring and not force:
        raise suspended_person(gallery, barring[0])
    if must_be_new and nearest.others(subject.id):
        raise Conflict(
            "This person seems to be enrolled under another name. A second subject would keep both "
            "from being named, so that needs a key with the scope `enroll`.",
            cause="already_enrolled",
        )
    for each in barring:
        gallery.caller.require("enroll")
        change.update(each, replace(each, exempt=[*each.exempt, subject.id]))
        change.audit("override_suspension", each.id)
    return [each.name for each in barring]


def suspended_person(gallery: OpenGallery, subject: Subject) -> Conflict:
    """Only a key that may list subjects is told which one it is."""
    if not gallery.caller.may("enroll"):
        return Conflict("This seems to be the face of a suspended subject.", cause="suspended")
    return Conflict(
        f"This seems to be the face of the suspended subject '{subject.name}'.",
        cause="suspended",
        resembles=subject.name,
    )


def with_look_alikes(
    gallery: OpenGallery,
    enrollment: Enrollment,
    subject: Subject,
    change: Transaction | None = None,
) -> Enrollment:
    """The set is stored by now, so a search that fails must not fail the request.

    It comes after the write so that, of two simultaneous enrollments, one sees the other. A
    `change` that alters other subjects too must search before it ends, since a dry run undoes it.
    """
    # Naming look-alikes is matching, which a key that only enrolls must not do this way.
    if gallery.settings.archive or not (gallery.space.card and gallery.caller.may("match")):
        return enrollment
    try:
        search = Search(
            gallery, subject.subspace, LOOK_ALIKES + 1, state=gallery.latest(), change=change
        )
        nearest = search.decide_unless_cleared(subject.id)
    except FacespanError as error:
        log.warning("look-alike search failed", extra={"fields": {"code": error.code}})
        return enrollment.model_copy(update={"also_matches_failed": True})
    found = [nearest.candidates[place] for place in nearest.others(subject.id)]
    return enrollment.model_copy(update={"also_matches": found})

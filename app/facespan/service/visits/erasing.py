"""Erase visits on request, with what they taught. A subject's visits go with the subject."""

from collections.abc import Sequence
from dataclasses import replace

from facespan.errors import Conflict
from facespan.schemas.subjects import ErasureSummary
from facespan.schemas.visits import VisitErasure, VisitFilter
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.service.visits import teaching
from facespan.store.erasure.entries import Entry
from facespan.store.visits import reading, removing
from facespan.store.visits.reading import Selection
from facespan.store.visits.rows import StoredVisit


def erase_visit(gallery: OpenGallery, visit_id: str, *, force: bool = False) -> None:
    gallery.caller.require("enroll")
    with gallery.write(scrub=True) as change:
        _erase(gallery, change, [reading.get(change.connection, change.gallery, visit_id)], force)


def erase_visits(gallery: OpenGallery, asked: VisitErasure) -> ErasureSummary:
    gallery.caller.require("enroll")
    with gallery.write(scrub=True) as change:
        selection = Selection(change.gallery, VisitFilter(id=asked.visits))
        if visits := reading.page(change.connection, selection):
            _erase(gallery, change, visits, asked.force)
    return ErasureSummary(erased=len(visits), receipt=gallery.caller.request_id if visits else None)


def _erase(
    gallery: OpenGallery, change: Transaction, visits: Sequence[StoredVisit], force: bool
) -> None:
    poorer = {
        subject.id: (subject, visit)
        for visit in visits
        for subject in teaching.withdraw(gallery, change, [visit.id]).subjects
    }
    if not force and any(each.suspended and not each.samples for each, _ in poorer.values()):
        raise Conflict(
            "A suspended subject is known only from what would be erased. Without it, their face "
            "would no longer be barred.",
            cause="ends_suspension",
        )
    chosen = removing.numbered([visit.number for visit in visits])
    change.list_erasure(Entry(visits=removing.erase(change.connection, change.gallery, chosen)))
    for subject, teacher in poorer.values():
        nameless = replace(teacher, subject_id=None, decision="unknown", cause=None)
        teaching.decide_again(gallery, change, [subject], nameless)
    change.audit("erase_visit", *(visit.named_id for visit in visits))

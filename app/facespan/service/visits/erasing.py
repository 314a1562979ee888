"""Erase a visit on request. A subject's visits go with the subject."""

from dataclasses import replace

from facespan.errors import Conflict
from facespan.service.open_gallery import OpenGallery
from facespan.service.visits import teaching
from facespan.store.erasure.entries import Entry
from facespan.store.visits import reading, removing


def erase_visit(gallery: OpenGallery, visit_id: str, *, force: bool = False) -> None:
    """What it taught the gallery is erased with it."""
    gallery.caller.require("enroll")
    with gallery.write(scrub=True) as change:
        visit = reading.get(change.connection, change.gallery, visit_id)
        withdrawal = teaching.withdraw(gallery, change, [visit.id])
        if not force and any(each.suspended and not each.samples for each in withdrawal.subjects):
            raise Conflict(
                "A suspended subject is known only from this visit. Without it, their face would "
                "no longer be barred.",
                cause="ends_suspension",
            )
        gone = removing.erase(change.connection, change.gallery, removing.numbered([visit.number]))
        change.list_erasure(Entry(visits=gone))
        nameless = replace(visit, subject_id=None, decision="unknown", cause=None)
        teaching.decide_again(gallery, change, withdrawal.subjects, nameless)
        change.audit("erase_visit", visit.named_id)

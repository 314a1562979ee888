"""Erase a visit on request. A subject's visits go with the subject."""

from facespan.service.open_gallery import OpenGallery
from facespan.store.visits import reading, writing


def erase_visit(gallery: OpenGallery, visit_id: str) -> None:
    gallery.caller.require("enroll")
    with gallery.write(scrub=True, subjects=False) as change:
        visit = reading.get(change.connection, change.gallery, visit_id)
        writing.erase(change.connection, [visit.number])
        change.audit("erase_visit", visit.named_id)

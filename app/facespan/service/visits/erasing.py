"""Erase a visit on request. A subject's visits go with the subject."""

from dataclasses import replace

from facespan.service.open_gallery import OpenGallery
from facespan.service.visits import teaching
from facespan.store.visits import reading, removing


def erase_visit(gallery: OpenGallery, visit_id: str) -> None:
    """What it taught the gallery is erased with it."""
    gallery.caller.require("enroll")
    with gallery.write(scrub=True) as change:
        visit = reading.get(change.connection, change.gallery, visit_id)
        withdrawal = teaching.withdraw(gallery, change, [visit.id])
        removing.erase(change.connection, change.gallery, visit)
        nameless = replace(visit, subject_id=None, decision="unknown", cause=None)
        teaching.decide_again(gallery, change, withdrawal, nameless)
        change.audit("erase_visit", visit.named_id)

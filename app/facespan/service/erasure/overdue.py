"""Erase what should be gone already, before a request can meet it."""

import secrets
import time

from facespan.service.access import Caller
from facespan.service.context import Service
from facespan.service.enrollment.erase import BATCH, erase_subjects
from facespan.service.open_gallery import OpenGallery
from facespan.store import galleries, subjects


def on_behalf_of(cause: str) -> Caller:
    """The server itself, as the audit trail shows it."""
    return Caller(cause, cause, secrets.token_hex(8), frozenset({"admin"}), None)


def erase_overdue(service: Service) -> None:
    """Every request on a gallery starts with this, so no use case has to filter by expiry."""
    if (next_expiry := service.cached(erase_overdue, subjects.next_expiry)) and (
        next_expiry <= time.time()
    ):
        _erase_expired(service)


def _erase_expired(service: Service) -> None:
    now, caller = time.time(), on_behalf_of("expiry")
    with service.database.read() as connection:
        every = galleries.list_all(connection)
        due = [each for each in every if subjects.expired(connection, each, now, 1)]
    for gallery in (OpenGallery(service, caller, each.name) for each in due):
        erased = BATCH
        while erased == BATCH:
            with gallery.write(scrub=True) as change:
                ids = subjects.expired(change.connection, change.gallery, now, BATCH)
                erased = erase_subjects(change, ids) if ids else 0

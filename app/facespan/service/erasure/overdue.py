"""Erase what should be gone already, before a request can meet it."""

import secrets
import time
from contextlib import suppress

import sqlalchemy as sa

from facespan.errors import NotFound
from facespan.service.access import Caller
from facespan.service.context import Service
from facespan.service.enrollment.erase import BATCH, erase_subjects
from facespan.service.erasure.repeating import repeat
from facespan.service.open_gallery import OpenGallery
from facespan.store import galleries, subjects
from facespan.store.erasure import entries
from facespan.store.erasure.entries import Position


def on_behalf_of(cause: str) -> Caller:
    """The server itself, as the audit trail shows it."""
    return Caller(cause, cause, secrets.token_hex(8), frozenset({"admin"}), None)


def erase_overdue(service: Service) -> None:
    """Erase what a restore has brought back, and who has expired.

    Every request on a gallery starts with this, so no use case has to look out for either.
    """
    last, next_expiry = service.cached(_state, _state)
    service.erasures.keep_in_step(last, lambda lost: repeat(service, on_behalf_of("restore"), lost))
    if next_expiry and next_expiry <= time.time():
        _erase_expired(service)


def _state(connection: sa.Connection) -> tuple[Position, float | None]:
    return entries.last(connection), subjects.next_expiry(connection)


def _erase_expired(service: Service) -> None:
    now, caller = time.time(), on_behalf_of("expiry")
    with service.database.read() as connection:
        every = galleries.list_all(connection)
        due = [each for each in every if subjects.expired(connection, each, now, 1)]
    for gallery in (OpenGallery(service, caller, each.name) for each in due):
        erased = BATCH
        while erased == BATCH:
            erased = 0
            # The gallery may be erased meanwhile, which must not fail a request on another.
            with suppress(NotFound), gallery.write(scrub=True) as change:
                ids = subjects.expired(change.connection, change.gallery, now, BATCH)
                erased = erase_subjects(change, ids)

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
    """Repeat what a restore has undone, and erase who has expired.

    Every request on a gallery starts with this, so no use case has to look out for either.
    """
    next_expiry, last = service.cached(_state, _state)
    # The order matters: a restored expiry may have been put off since.
    if _keep_in_step(service, last) or (next_expiry and next_expiry <= time.time()):
        _erase_expired(service)


def repeat_lost(service: Service) -> None:
    """Repeat what a restore has undone, for work on keys, which no expiry of a subject affects."""
    _keep_in_step(service, service.cached(entries.last, entries.last))


def _keep_in_step(service: Service, last: Position) -> bool:
    return service.erasures.keep_in_step(
        last, lambda lost: repeat(service, on_behalf_of("restore"), lost)
    )


def _state(connection: sa.Connection) -> tuple[float | None, Position]:
    """In this order, so that an expiry from a restored database never comes with the old list."""
    return subjects.next_expiry(connection), entries.last(connection)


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

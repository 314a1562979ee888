"""Erase visits, on request or when their time is up. A subject's visits go with the subject."""

import threading
from datetime import timedelta

import sqlalchemy as sa

from facespan.service.access import Caller
from facespan.service.context import Service
from facespan.service.enrollment.erase import scrubbing
from facespan.service.rebuilt import retry_after_rebuild
from facespan.store import audit, galleries
from facespan.store.galleries import Gallery
from facespan.store.visits import reading, writing
from facespan.store.visits.rows import MICROSECOND, now

BATCH = 500  # Visits in one transaction, so that other writers do not wait long.


@retry_after_rebuild
def erase_visit(service: Service, caller: Caller, gallery_name: str, visit_id: str) -> None:
    caller.require("enroll")
    gallery = service.gallery(gallery_name)
    with scrubbing(service) as connection:
        writing.lock(connection, gallery)
        visit = reading.get(connection, gallery, visit_id)
        writing.erase(connection, [visit.number])
        audit.record(connection, caller, "erase_visit", gallery.name, [visit.named_id])


def erase_expired(service: Service, stopped: threading.Event) -> None:
    with service.database.read() as connection:
        due = [each for each in galleries.list_all(connection) if _expired(connection, each)]
    for gallery in due:
        while not stopped.is_set():
            with scrubbing(service) as connection:
                # The period is read afresh, so that correcting a mistaken one saves what is left.
                if not (numbers := _expired(connection, writing.lock(connection, gallery))):
                    break
                writing.erase(connection, numbers)


def _expired(connection: sa.Connection, gallery: Gallery) -> list[int]:
    period = timedelta(days=gallery.settings.visit_retention_days) // MICROSECOND
    return reading.seen_before(connection, gallery, now() - period, BATCH)

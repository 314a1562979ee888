"""Erase subjects, visits and audit events when their retention periods are over."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import sqlalchemy as sa

from facespan.errors import FacespanError
from facespan.service.access import SECONDS_PER_DAY, trim_audit
from facespan.service.context import Service
from facespan.service.enrollment.erase import BATCH_SUBJECTS, erase_subjects, scrubbing
from facespan.service.visits.erasing import erase_expired as erase_expired_visits
from facespan.store import galleries, subjects
from facespan.store.audit import Actor
from facespan.store.galleries import Gallery

RETENTION = Actor("retention", "retention", None)

log = logging.getLogger(__name__)


@contextmanager
def enforcing_retention(service: Service) -> Iterator[None]:
    """Erase what has expired, in the background while the block runs."""
    stopped = threading.Event()
    sweeps = [
        partial(_erase_expired_subjects, service, stopped),
        partial(erase_expired_visits, service, stopped),
        partial(trim_audit, service),
    ]

    def run() -> None:
        while not stopped.is_set():
            for sweep in sweeps:
                try:
                    sweep()
                except FacespanError as error:
                    log.warning("retention sweep failed", extra={"fields": {"code": error.code}})
                except Exception:  # Nobody would notice if this thread ended.
                    log.exception("retention sweep failed")
            stopped.wait(service.settings.retention_sweep_seconds)

    thread = threading.Thread(target=run, name="retention", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def _erase_expired_subjects(service: Service, stopped: threading.Event) -> None:
    with service.database.read() as connection:
        due = [each for each in galleries.list_all(connection) if _expired(connection, each)]
    for gallery in due:
        while not stopped.is_set():
            with scrubbing(service) as connection:
                # The period is read anew for each batch, so that correcting it stops the sweep.
                locked = galleries.lock(connection, gallery)
                if not (ids := _expired(connection, locked)):
                    break
                erase_subjects(connection, RETENTION, locked, ids)


def _expired(connection: sa.Connection, gallery: Gallery) -> Sequence[int]:
    if (days := gallery.settings.retention_days) is None:
        return []
    deadline = time.time() - days * SECONDS_PER_DAY
    return subjects.enrolled_before(connection, gallery, deadline, BATCH_SUBJECTS)

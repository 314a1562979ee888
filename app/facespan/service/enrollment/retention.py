"""Erase subjects, and whatever else expires, when the retention period is over."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import sqlalchemy as sa

from facespan.errors import FacespanError
from facespan.service.context import Service
from facespan.service.enrollment.erase import BATCH_SUBJECTS, erase_subjects, scrubbing
from facespan.store import galleries, subjects
from facespan.store.audit import Actor
from facespan.store.galleries import Gallery

RETENTION = Actor("retention", "retention", None)
SECONDS_A_DAY = 86_400

Sweep = Callable[[Service, threading.Event], None]
"""Erases what has expired, and returns early once the event is set."""

log = logging.getLogger(__name__)


@contextmanager
def enforcing_retention(service: Service, *other_sweeps: Sweep) -> Iterator[None]:
    """Erase expired subjects, and run the other sweeps, in the background while the block runs."""
    stopped = threading.Event()

    def run() -> None:
        while not stopped.is_set():
            for sweep in (_erase_expired_subjects, *other_sweeps):
                try:
                    sweep(service, stopped)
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
    deadline = time.time() - days * SECONDS_A_DAY
    return subjects.enrolled_before(connection, gallery, deadline, BATCH_SUBJECTS)

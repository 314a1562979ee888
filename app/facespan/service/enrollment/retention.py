"""Erase subjects, visits and audit events when their retention periods are over."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from facespan.errors import FacespanError
from facespan.service.access import SECONDS_PER_DAY, Caller, trim_audit
from facespan.service.context import Service
from facespan.service.enrollment.erase import BATCH, erase_subjects
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.store import galleries, subjects
from facespan.store.visits import reading, writing

RETENTION = Caller("retention", "retention", None, frozenset({"admin"}), None)

log = logging.getLogger(__name__)


@contextmanager
def enforcing_retention(service: Service) -> Iterator[None]:
    """Erase what has expired, in the background while the block runs."""
    stopped = threading.Event()
    sweeps = [
        partial(_sweep, service, stopped, _expired_subjects, erase_subjects, of_subjects=True),
        partial(_sweep, service, stopped, _expired_visits, _erase_visits),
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


def _sweep(
    service: Service,
    stopped: threading.Event,
    expired: Callable[[Transaction], Sequence[int]],
    erase: Callable[[Transaction, Sequence[int]], object],
    *,
    of_subjects: bool = False,
) -> None:
    with service.database.read() as connection:
        every = galleries.list_all(connection)
        due = [each for each in every if expired(Transaction(connection, each, RETENTION))]
    for gallery in (OpenGallery(service, RETENTION, each.name) for each in due):
        while not stopped.is_set():
            with gallery.write(scrub=True, subjects=of_subjects) as change:
                # The period is read anew for each batch, so that correcting it stops the sweep.
                if not (batch := expired(change)):
                    break
                erase(change, batch)


def _expired_subjects(state: Transaction) -> Sequence[int]:
    if (days := state.gallery.settings.retention_days) is None:
        return []
    return subjects.enrolled_before(state.connection, state.gallery, _ago(days), BATCH)


def _expired_visits(state: Transaction) -> Sequence[int]:
    moment = int(_ago(state.gallery.settings.visit_retention_days) * 10**6)
    return reading.seen_before(state.connection, state.gallery, moment, BATCH)


def _erase_visits(change: Transaction, numbers: Sequence[int]) -> None:
    writing.erase(change.connection, numbers)


def _ago(days: float) -> float:
    return time.time() - days * SECONDS_PER_DAY

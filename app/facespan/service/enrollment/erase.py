"""Erase subjects and samples, on request or when their time is up."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from facespan.errors import FacespanError, NotFound
from facespan.service.context import Service
from facespan.store import audit, galleries, samples, subjects
from facespan.store.audit import Actor
from facespan.store.galleries import Gallery
from facespan.store.subjects import SubjectDraft
from facespan.subspace.basis import estimate

RETENTION = Actor("retention", "retention", None)
SECONDS_A_DAY = 86_400
BATCH = 500  # Subjects to a transaction, so that other writers get their turn.

log = logging.getLogger(__name__)


@contextmanager
def scrubbing(service: Service) -> Iterator[sa.Connection]:
    """A transaction that leaves nothing of what it removes in the database's files."""
    try:
        with service.database.write() as connection:
            yield connection
    except NotFound:
        service.database.scrub()  # This may be a second try, after a scrub that failed.
        raise
    service.database.scrub()


def erase_subject(service: Service, actor: Actor, gallery_name: str, name: str) -> None:
    gallery = service.gallery(gallery_name)
    with scrubbing(service) as connection:
        version = galleries.next_version(connection, gallery)
        _erase(connection, actor, gallery, version, [subjects.get(connection, gallery, name).id])


def erase_sample(
    service: Service, actor: Actor, gallery_name: str, name: str, sample_id: str
) -> None:
    """The basis is computed again from what is left. With the last sample goes the subject."""
    gallery = service.gallery(gallery_name)
    rule = service.spaces.open(gallery.settings).rule
    with scrubbing(service) as connection:
        version = galleries.next_version(connection, gallery)
        subject = subjects.get(connection, gallery, name)
        stored = samples.of_subject(connection, subject.id)
        ids = [detail.id for detail in stored.details]
        if sample_id not in ids:
            raise NotFound("The subject has no sample with this id.")
        if left := stored.without(ids.index(sample_id)):
            subspace = estimate(left.as_set(), rule)
            draft = SubjectDraft(name, subject.metadata, subject.enrolled_at, left, subspace)
            subjects.update(connection, subject.id, version, draft)
            audit.record(connection, actor, "erase_sample", gallery.name, [subject.id])
        else:
            _erase(connection, actor, gallery, version, [subject.id])


@contextmanager
def enforcing_retention(service: Service) -> Iterator[None]:
    """Erase expired subjects in the background while the block runs."""
    stopped = threading.Event()

    def sweep() -> None:
        while True:
            try:
                _erase_expired(service, stopped)
            except FacespanError as error:
                log.warning("retention sweep failed", extra={"fields": {"code": error.code}})
            except Exception:  # Nobody would notice if this thread ended.
                log.exception("retention sweep failed")
            if stopped.wait(service.settings.retention_sweep_seconds):
                return

    thread = threading.Thread(target=sweep, name="retention", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def _erase_expired(service: Service, stopped: threading.Event) -> None:
    with service.database.read() as connection:
        every = galleries.list_all(connection)
        due = [gallery for gallery in every if _expired(connection, gallery)]
    for gallery in due:
        while not stopped.is_set():
            with scrubbing(service) as connection:
                version = galleries.next_version(connection, gallery)
                # Read afresh, so that taking back a mistaken period saves those who are left.
                if not (ids := _expired(connection, galleries.reload(connection, gallery))):
                    break
                _erase(connection, RETENTION, gallery, version, ids)


def _expired(connection: sa.Connection, gallery: Gallery) -> list[int]:
    if (days := gallery.settings.retention_days) is None:
        return []
    deadline = time.time() - days * SECONDS_A_DAY
    return list(subjects.enrolled_before(connection, gallery, deadline, BATCH))


def _erase(
    connection: sa.Connection, actor: Actor, gallery: Gallery, version: int, ids: list[int]
) -> None:
    subjects.erase(connection, gallery, version, ids)
    audit.record(connection, actor, "erase", gallery.name, ids)

"""Erase subjects, visits, faces, sessions and old records when their retention periods are over."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

import sqlalchemy as sa

from facespan.errors import FacespanError
from facespan.schemas.galleries import GallerySettings
from facespan.service.access import SECONDS_PER_DAY, Caller, trim_audit
from facespan.service.context import Service
from facespan.service.enrollment.erase import BATCH, erase_subjects
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.store import changes, galleries, subjects
from facespan.store.sessions import rows as sessions
from facespan.store.visits import removing

RETENTION = Caller("retention", "retention", None, frozenset({"admin"}), None)

# An erased visit's id is refused for the visits' retention period, and at least this long.
ERASED_VISIT_DAYS = 7
# The result of a session that has no fingerprints to be kept for can be read this long.
UNUSED_SESSION_DAYS = 1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Rule:
    days: Callable[[GallerySettings], float | None]
    find: Callable[[Transaction, float], Sequence[int]]
    """A batch of what is older than a time."""
    erase: Callable[[Transaction, Sequence[int]], object]
    changes_subjects: bool = False

    def due(self, state: Transaction) -> Sequence[int]:
        days = self.days(state.gallery.settings)
        return [] if days is None else self.find(state, _ago(days))


@contextmanager
def enforcing_retention(service: Service) -> Iterator[None]:
    """Erase what has expired, in the background while the block runs."""
    stopped = threading.Event()
    sweeps = [
        *(partial(_sweep, service, stopped, rule) for rule in RULES),
        partial(_trim_histories, service),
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


def erase_all_due(change: Transaction) -> None:
    """What the next sweeps would do to this gallery, in one transaction."""
    for rule in RULES:
        while batch := rule.due(change):
            rule.erase(change, batch)


def _sweep(service: Service, stopped: threading.Event, rule: _Rule) -> None:
    with service.database.read() as connection:
        every = galleries.list_all(connection)
        due = [each for each in every if rule.due(Transaction(connection, each, RETENTION))]
    for gallery in (OpenGallery(service, RETENTION, each.name) for each in due):
        while not stopped.is_set():
            with gallery.write(scrub=True, subjects=rule.changes_subjects) as change:
                # The period is read anew for each batch, so that correcting it stops the sweep.
                if not (batch := rule.due(change)):
                    break
                rule.erase(change, batch)


def _trim_histories(service: Service) -> None:
    with service.database.write() as connection:
        for gallery in galleries.list_all(connection):
            changes.trim(connection, gallery)
            days = max(gallery.settings.visit_retention_days, ERASED_VISIT_DAYS)
            removing.forget_erased(connection, gallery, _microseconds(_ago(days)))


def _old_subjects(state: Transaction, before: float) -> Sequence[int]:
    return subjects.enrolled_before(state.connection, state.gallery, before, BATCH)


def _old_visits(*only: sa.ColumnElement[bool]) -> Callable[[Transaction, float], Sequence[int]]:
    return lambda state, before: removing.stored_before(
        state.connection, state.gallery, _microseconds(before), BATCH, *only
    )


def _expire_visits(change: Transaction, numbers: Sequence[int]) -> None:
    removing.expire(change.connection, change.gallery, numbers)
    before = _ago(change.gallery.settings.visit_retention_days)
    removing.note_expiry(change.connection, change.gallery, _microseconds(before))


def _expire_faces(change: Transaction, numbers: Sequence[int]) -> None:
    removing.expire_faces(change.connection, change.gallery, numbers)


def _old_sessions(only: sa.TextClause) -> Callable[[Transaction, float], Sequence[int]]:
    return lambda state, before: sessions.expired_before(
        state.connection, state.gallery, before, BATCH, only
    )


def _expire_sessions(change: Transaction, numbers: Sequence[int]) -> None:
    change.audit("session_expired", *sessions.expire(change.connection, numbers))


def _erase_sessions(change: Transaction, numbers: Sequence[int]) -> None:
    sessions.delete(change.connection, numbers)


def _ago(days: float) -> float:
    return time.time() - days * SECONDS_PER_DAY


def _microseconds(seconds: float) -> int:
    return int(seconds * 10**6)


_FACE_DAYS = attrgetter("visit_face_retention_days")
RULES = [
    _Rule(attrgetter("retention_days"), _old_subjects, erase_subjects, changes_subjects=True),
    _Rule(attrgetter("visit_retention_days"), _old_visits(), _expire_visits),
    _Rule(_FACE_DAYS, _old_visits(removing.STRANGERS), _expire_visits),
    _Rule(_FACE_DAYS, _old_visits(removing.WITH_VECTORS), _expire_faces),
    _Rule(lambda _: 0, _old_sessions(sessions.OPEN), _expire_sessions),
    _Rule(lambda _: UNUSED_SESSION_DAYS, _old_sessions(sessions.UNUSED), _erase_sessions),
]

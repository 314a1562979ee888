"""Erase subjects, visits, faces, sessions and old records when their retention periods are over."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from operator import attrgetter
from typing import Any

import sqlalchemy as sa

from facespan.errors import FacespanError
from facespan.schemas.galleries import GallerySettings
from facespan.service.access import trim_audit
from facespan.service.context import Service
from facespan.service.enrollment.erase import BATCH, erase_subjects
from facespan.service.erasure.overdue import erase_overdue, on_behalf_of
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.store import changes, galleries, subjects
from facespan.store.sessions import rows as sessions
from facespan.store.visits import removing
from facespan.store.visits.rows import to_microseconds

# An idle replica learns this soon of another's erasure, and of a restore.
OVERDUE_SECONDS = 1
# An erased visit's id is refused for the visits' retention period, and at least this long.
ERASED_VISIT_DAYS = 7
# The result of a session that has no fingerprints to be kept for can be read this long.
UNUSED_SESSION_DAYS = 1

log = logging.getLogger(__name__)

_Find = Callable[[Transaction, datetime], Sequence[Any]]


@dataclass(frozen=True)
class _Rule:
    days: Callable[[GallerySettings], float | None]
    find: _Find
    """A batch of what is older than a time."""
    erase: Callable[[Transaction, Sequence[Any]], object]
    changes_subjects: bool = False
    scrub: bool = True

    def due(self, state: Transaction) -> Sequence[Any]:
        days = self.days(state.gallery.settings)
        return [] if days is None else self.find(state, _ago(days))


@contextmanager
def enforcing_retention(service: Service) -> Iterator[None]:
    """Erase what has expired, in the background while the block runs."""
    stopped = threading.Event()
    sweeps = [
        *(partial(_sweep, service, stopped, rule) for rule in RULES),
        partial(trim_audit, service),
    ]

    def run(sweeps: Sequence[Callable[[], None]], seconds: float) -> None:
        while not stopped.is_set():
            for sweep in sweeps:
                try:
                    sweep()
                except FacespanError as error:
                    log.warning("retention sweep failed", extra={"fields": {"code": error.code}})
                except Exception:  # Nobody would notice if this thread ended.
                    log.exception("retention sweep failed")
            stopped.wait(seconds)

    timetable = [
        (sweeps, service.settings.retention_sweep_seconds),
        ([partial(erase_overdue, service)], OVERDUE_SECONDS),
    ]
    threads = [
        threading.Thread(target=run, args=each, name="retention", daemon=True) for each in timetable
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopped.set()
        for thread in threads:
            thread.join()


def erase_all_due(change: Transaction) -> None:
    """What the next sweeps would do to this gallery, in one transaction."""
    for rule in RULES:
        while batch := rule.due(change):
            rule.erase(change, batch)


def _sweep(service: Service, stopped: threading.Event, rule: _Rule) -> None:
    caller = on_behalf_of("retention")
    with service.database.read() as connection:
        every = galleries.list_all(connection)
        due = [each for each in every if rule.due(Transaction(connection, each, caller))]
    for gallery in (OpenGallery(service, caller, each.name) for each in due):
        while not stopped.is_set():
            with gallery.write(scrub=rule.scrub, subjects=rule.changes_subjects) as change:
                # The period is read anew for each batch, so that correcting it stops the sweep.
                if not (batch := rule.due(change)):
                    break
                rule.erase(change, batch)


def _old_subjects(state: Transaction, before: datetime) -> Sequence[int]:
    return subjects.enrolled_before(state.connection, state.gallery, before.timestamp(), BATCH)


def _old_visits(*only: sa.ColumnElement[bool]) -> _Find:
    return lambda state, before: removing.stored_before(
        state.connection, state.gallery, to_microseconds(before), BATCH, *only
    )


def _expire_visits(change: Transaction, numbers: Sequence[int], *, strangers: bool = False) -> None:
    removing.expire(change.connection, change.gallery, numbers)
    before = _ago((_FACE_DAYS if strangers else _VISIT_DAYS)(change.gallery.settings))
    removing.note_expiry(change.connection, change.gallery, to_microseconds(before), strangers)


def _expire_faces(change: Transaction, numbers: Sequence[int]) -> None:
    removing.expire_faces(change.connection, change.gallery, numbers)


def _old_sessions(only: sa.TextClause) -> _Find:
    return lambda state, before: sessions.expired_before(
        state.connection, state.gallery, before.timestamp(), BATCH, only
    )


def _expire_sessions(change: Transaction, numbers: Sequence[int]) -> None:
    change.audit("session_expired", *sessions.expire(change.connection, numbers))


def _erase_sessions(change: Transaction, numbers: Sequence[int]) -> None:
    sessions.delete(change.connection, numbers)


def _old_erased_visits(state: Transaction, before: datetime) -> Sequence[str]:
    return removing.erased_before(state.connection, state.gallery, to_microseconds(before), BATCH)


def _forget_visits(change: Transaction, ids: Sequence[str]) -> None:
    removing.forget_erased(change.connection, change.gallery, ids)


def _old_versions(state: Transaction, _before: datetime) -> Sequence[int]:
    last = changes.last_outdated(state.connection, state.gallery)
    return [last] if last else []


def _forget_versions(change: Transaction, versions: Sequence[int]) -> None:
    changes.trim(change.connection, change.gallery, max(versions))


def _ago(days: float) -> datetime:
    return datetime.now(UTC) - timedelta(days)


_VISIT_DAYS = attrgetter("visit_retention_days")
_FACE_DAYS = attrgetter("visit_face_retention_days")
RULES = [
    _Rule(attrgetter("retention_days"), _old_subjects, erase_subjects, changes_subjects=True),
    _Rule(_VISIT_DAYS, _old_visits(), _expire_visits),
    _Rule(_FACE_DAYS, _old_visits(removing.STRANGERS), partial(_expire_visits, strangers=True)),
    _Rule(_FACE_DAYS, _old_visits(removing.WITH_VECTORS), _expire_faces),
    _Rule(lambda _: 0, _old_sessions(sessions.OPEN), _expire_sessions),
    _Rule(lambda _: UNUSED_SESSION_DAYS, _old_sessions(sessions.UNUSED), _erase_sessions),
    _Rule(
        lambda settings: max(settings.visit_retention_days, ERASED_VISIT_DAYS),
        _old_erased_visits,
        _forget_visits,
        scrub=False,
    ),
    _Rule(lambda _: 0, _old_versions, _forget_versions, scrub=False),
]

"""Failures in a row slow down a subject's sessions, and then lock them (NIST SP 800-63B-4, 3.2.3).

A session counts as a failure from its first frame until it passes. So nothing is gained by leaving
one that goes badly, or by running many at once.
"""

import math
import time
from datetime import UTC, datetime

from facespan.errors import TooManyFailures
from facespan.schemas.sessions import Lock
from facespan.service.access import Caller
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.settings import Settings
from facespan.store.sessions import failures
from facespan.store.sessions.failures import Failures

LOCKED = "Too many of this subject's sessions have failed in a row, so they are locked."
SLOWED = "Several of this subject's sessions have failed in a row, so the next one has to wait."


def read_lock(gallery: OpenGallery, name: str) -> Lock:
    with gallery.snapshot() as reading:
        failed = failures.of_subject(reading.connection, reading.subject(name).id)
    is_locked, wait = _standing(gallery.service.settings, failed)
    until = datetime.fromtimestamp(time.time() + wait, UTC) if wait else None
    return Lock(subject=name, failures=failed.in_a_row, locked=is_locked, wait_until=until)


def lift_lock(gallery: OpenGallery, name: str) -> None:
    """Forget the subject's failures, which ends a wait too."""
    with gallery.write(subjects=False) as change:
        subject = change.subject(name)
        if failures.of_subject(change.connection, subject.id).in_a_row:
            failures.store(change.connection, subject.id, Failures())
            change.audit("unlock", subject.id)


def refusal(settings: Settings, state: Transaction, subject_id: int) -> TooManyFailures | None:
    """Why no session of this subject can begin now, if none can."""
    is_locked, wait = _standing(settings, failures.of_subject(state.connection, subject_id))
    if is_locked:
        return TooManyFailures(LOCKED, cause="locked")
    return TooManyFailures(SLOWED, cause="slowed", retry_after=math.ceil(wait)) if wait else None


def counts_attempts(caller: Caller) -> bool:
    """A key that may only add must neither lock a subject out nor end a row of failures."""
    return caller.may("match") or caller.may("enroll")


def count_attempt(settings: Settings, change: Transaction, subject_id: int) -> None:
    count = failures.of_subject(change.connection, subject_id).in_a_row + 1
    failures.store(change.connection, subject_id, Failures(count, time.time()))
    if count == settings.session_failures_to_lock:
        change.audit("lock", subject_id)


def settle_attempt(change: Transaction, subject_id: int, *, passed: bool) -> None:
    """A failure was counted at its start, but the wait runs from its end."""
    count = 0 if passed else failures.of_subject(change.connection, subject_id).in_a_row
    failures.store(change.connection, subject_id, Failures(count, time.time()))


def _standing(settings: Settings, failed: Failures) -> tuple[bool, float]:
    """Whether the subject is locked and, if not, how many seconds it has to wait."""
    is_locked = failed.in_a_row >= settings.session_failures_to_lock
    if is_locked or failed.in_a_row < settings.session_failures_to_wait:
        return is_locked, 0
    return False, max(0, failed.last_at + settings.session_wait_seconds - time.time())

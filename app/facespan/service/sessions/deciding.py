"""End a session whose challenge is over: verify its faces, enroll them, or fail it."""

import time
from dataclasses import replace

from facespan.challenge.state import Challenge
from facespan.errors import Conflict, Forbidden, Invalid, TooLarge
from facespan.schemas.matching import DecisionOptions
from facespan.schemas.subjects import EnrollOptions
from facespan.service.enrollment.enroll import add_faces
from facespan.service.intake.challenge import faces_of, is_replayed
from facespan.service.matching.verify import match_subject
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.service.sessions import locks
from facespan.service.sessions.backend import subject_of
from facespan.store.galleries import REBUILT
from facespan.store.sessions import rows
from facespan.store.sessions.rows import Session
from facespan.store.subjects import Subject

SUBJECT_CHANGED = "subject_changed"


def decide(gallery: OpenGallery, session: Session, challenge: Challenge) -> None:
    """A refusal of the faces becomes the session's cause, since the browser must not see it."""
    try:
        cause = challenge.cause or _try_to_pass(gallery, session, challenge)
    except (Conflict, Forbidden, Invalid, TooLarge) as refusal:
        if refusal.cause == REBUILT:
            raise
        cause = refusal.cause or refusal.code
    if cause:
        fail(gallery, session, challenge, cause)


def fail(gallery: OpenGallery, session: Session, challenge: Challenge, cause: str) -> None:
    with gallery.write(scrub=True, subjects=False) as change:
        _settle(gallery, change, session, challenge, cause)


def end(
    change: Transaction, session: Session, cause: str | None, fingerprints: bytes | None = None
) -> Session:
    """It has passed unless there is a cause."""
    status = "failed" if cause else "passed"
    change.audit(f"session_{status}", session.subject_id)
    return rows.update(
        change.connection,
        session,
        status=status,
        cause=cause,
        ended_at=time.time(),
        subject_id=session.subject_id,
        fingerprints=fingerprints,
        **rows.EMPTIED,
    )


def fingerprints_to_keep(session: Session, challenge: Challenge) -> bytes | None:
    """None without a subject, since no erasure would reach them."""
    return challenge.fingerprints if session.subject_id and challenge.fingerprints else None


def _try_to_pass(gallery: OpenGallery, session: Session, challenge: Challenge) -> str | None:
    """Returns the cause if the session cannot pass."""
    gallery.refuse_archive()
    faces, enrolls = faces_of(challenge), session.purpose == "enroll"
    with gallery.snapshot() as reading:
        subject = subject_of(reading, session)
        enrolled = reading.samples(subject)
        seen = rows.other_fingerprints(reading.connection, session, subject.id) if subject else []
        since = rows.enrolling_since(reading.connection, subject.id) if subject else 0
    name = subject.name if subject else session.new_name
    # The attempt was not counted against a subject who has come since the first frame.
    if name is None or (subject and subject.id != session.subject_id):
        return SUBJECT_CHANGED
    if is_replayed(gallery.space, challenge, seen, enrolled, since):
        return "replayed"
    # Enrolling's own screening is lenient, as it trusts the caller. Here a stranger picks the face.
    if subject and (enrolled or not enrolls):
        probe = gallery.intake().probe_of(faces)
        if cause := match_subject(gallery, subject, probe, DecisionOptions()).cause:
            return cause
    memory = gallery.reserving_memory(name, more_samples=len(faces))
    with memory, gallery.write(scrub=True, subjects=enrolls) as change:
        if _version(current := subject_of(change, session)) != _version(subject):
            return SUBJECT_CHANGED
        if enrolls:
            _, filled = add_faces(gallery, change, name, current, faces, EnrollOptions())
            session = replace(session, subject_id=filled.id)
        _settle(gallery, change, session, challenge, None)
    return None


def _settle(
    gallery: OpenGallery,
    change: Transaction,
    session: Session,
    challenge: Challenge,
    cause: str | None,
) -> None:
    end(change, session, cause, fingerprints_to_keep(session, challenge))
    if session.subject_id and locks.counts_attempts(gallery.caller):
        locks.settle_attempt(change, session.subject_id, passed=cause is None)


def _version(subject: Subject | None) -> tuple[int, int] | None:
    return (subject.id, subject.version) if subject else None

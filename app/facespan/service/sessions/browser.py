"""The browser's side of a session: its token, and the frames that it sends.

Nothing here tells the browser whether a session passed, or why not.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from facespan.challenge.state import Challenge
from facespan.errors import TooLarge, Unauthorized
from facespan.schemas.sessions import Prompt
from facespan.service import access
from facespan.service.context import Service
from facespan.service.erasure.overdue import erase_overdue
from facespan.service.intake.challenge import judge_frames
from facespan.service.intake.inputs import Upload
from facespan.service.intake.path import Intake
from facespan.service.open_gallery import OpenGallery
from facespan.service.sessions import deciding, locks
from facespan.service.sessions.backend import subject_of
from facespan.store.galleries import REBUILT
from facespan.store.sessions import rows
from facespan.store.sessions.rows import Session

OVER = Prompt(step=None, hint=None)
# A 4K frame. Whoever holds a token has no key, so the limits on photos are too generous.
MAX_FRAME_MEGAPIXELS = 9
# For each subject, purpose and status, so many sessions stay for their frames to be known again.
KEPT_SESSIONS = 100


@dataclass(frozen=True)
class Capture:
    """A session, and its gallery with the rights of the key that opened it."""

    session: Session
    gallery: OpenGallery


def find_capture(service: Service, token: str, request_id: str) -> Capture:
    erase_overdue(service)
    with service.database.read() as connection:
        found = rows.by_digest(connection, access.digest_of(token))
        caller = found and access.find_caller(connection, found[0].key_id, request_id)
    if found and found[0].has_expired:
        raise Unauthorized("The session has expired.", cause="session_expired")
    if not (found and caller):
        raise Unauthorized("This is not the token of a session.", cause="session_unknown")
    session, gallery = found
    return Capture(session, OpenGallery(service, caller, gallery))


def prompt(capture: Capture) -> Prompt:
    """It starts no clock, so a page may call it before it asks for the camera."""
    if capture.session.status != "open":
        return OVER
    return _prompt(_challenge(capture.gallery, capture.session))


def take_frames(capture: Capture, frames: Sequence[Upload]) -> Prompt:
    session = capture.session
    if session.status == "open" and session.space is None:
        session = capture.gallery.run_across_rebuild(
            lambda gallery: _begin(gallery, capture.session)
        )
    if session.status != "open":
        return OVER
    return capture.gallery.run_across_rebuild(lambda gallery: _advance(gallery, session, frames))


def _begin(gallery: OpenGallery, session: Session) -> Session:
    """Count the attempt before any frame is looked at, or end the session if it may not begin."""
    settings = gallery.service.settings
    with gallery.write(subjects=False) as change:
        if subject := subject_of(change, session):
            session = rows.update(change.connection, session, subject_id=subject.id, new_name=None)
            if refusal := locks.refusal(settings, change, subject.id):
                return deciding.end(change, session, refusal.cause)
            if locks.counts_attempts(gallery.caller):
                locks.count_attempt(settings, change, subject.id)
            rows.trim(change.connection, subject.id, KEPT_SESSIONS)
        return rows.update(change.connection, session, space=change.gallery.fingerprint)


def _advance(gallery: OpenGallery, session: Session, frames: Sequence[Upload]) -> Prompt:
    challenge = _challenge(gallery, session)
    if session.space != gallery.stored.fingerprint:  # The vectors so far are another model's.
        deciding.fail(gallery, session, challenge, REBUILT)
        return OVER
    challenge = _judge(gallery, challenge, frames)
    if challenge.is_over:
        deciding.decide(gallery, session, challenge)
        return OVER
    with gallery.write(subjects=False) as change:
        rows.update(
            change.connection,
            session,
            challenge=challenge.to_bytes(),
            fingerprints=deciding.fingerprints_to_keep(session, challenge),
        )
    return _prompt(challenge)


def _judge(gallery: OpenGallery, challenge: Challenge, frames: Sequence[Upload]) -> Challenge:
    limits = dict.fromkeys(["max_jpeg_megapixels", "max_image_megapixels"], MAX_FRAME_MEGAPIXELS)
    service = replace(gallery.service, settings=gallery.service.settings.model_copy(update=limits))
    try:
        return judge_frames(Intake(service, gallery.space), challenge, frames, time.time())
    except TooLarge as error:
        raise TooLarge(f"A frame may have {MAX_FRAME_MEGAPIXELS} megapixels.") from error


def _challenge(gallery: OpenGallery, session: Session) -> Challenge:
    with gallery.service.database.read() as connection:
        stored = rows.challenge(connection, session)
    return Challenge.from_bytes(stored) if stored else Challenge.begin()


def _prompt(challenge: Challenge) -> Prompt:
    return Prompt(step=challenge.step, hint=challenge.hint)

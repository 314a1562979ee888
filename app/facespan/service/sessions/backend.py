"""The backend's side of a session: open one, and read its result."""

import math
import secrets
import time

from facespan.errors import Conflict, NotFound
from facespan.schemas.keys import Scope
from facespan.schemas.sessions import NewSession, Purpose, SessionInfo, SessionRequest
from facespan.service import access
from facespan.service.matching import outcomes
from facespan.service.matching.verify import require_samples
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.service.sessions import locks
from facespan.store import subjects
from facespan.store.sessions import rows
from facespan.store.sessions.rows import Session
from facespan.store.subjects import Subject

SCOPES: dict[Purpose, Scope] = {"verify": "match", "enroll": "add"}
# The words are not stored with a session, because a refusal's own can name another subject.
REASONS: dict[str, str] = dict[str, str](outcomes.REASONS.items()) | {
    "too_slow": "The person did not finish a step in time.",
    "several_people": "The frames show more than one person.",
    "not_continuous": "The frames are not one unbroken scene.",
    "not_live": "The frames seem to show a picture, not a live head.",
    "replayed": "The frames are enrolled, or were seen in another session.",
    "locked": locks.LOCKED,
    "slowed": locks.SLOWED,
    "no_samples": "The subject has no samples.",
    "already_enrolled": "This person seems to be enrolled under another name.",
    "scope_missing": "Filling a subject that has no samples needs a key with the scope `enroll`.",
    "too_many_samples": "The subject has as many samples as it may have.",
    "gallery_rebuilt": "The gallery switched its model during the session.",
    "subject_changed": "The subject was created or changed by someone else during the session.",
}


def open_session(gallery: OpenGallery, request: SessionRequest, base_url: str) -> NewSession:
    """`base_url` is where the backend reached this server."""
    caller, settings = gallery.caller, gallery.service.settings
    caller.require(SCOPES[request.purpose])
    gallery.refuse_archive()
    if gallery.settings.crop != "detect" or gallery.space.statistics is None:
        raise Conflict(
            "A session needs a gallery with the space `embedding` and the crop `detect`, and "
            f"'{gallery.name}' has `{gallery.settings.space}` and `{gallery.settings.crop}`.",
            cause="sessions_unsupported",
        )
    token, now = access.new_secret("fss"), time.time()
    with gallery.write(subjects=False) as change:
        subject = change.find_subject(request.subject)
        if request.purpose == "verify":
            require_samples(subject or change.subject(request.subject))
        if subject and (refusal := locks.refusal(settings, change, subject.id)):
            raise refusal
        key_ends = caller.expires_at.timestamp() if caller.expires_at else math.inf
        session = Session(
            id=secrets.token_hex(16),
            subject_id=subject.id if subject else None,
            new_name=None if subject else request.subject,
            key_id=caller.key_id,
            purpose=request.purpose,
            created_at=now,
            expires_at=min(now + settings.session_seconds, key_ends),
        )
        rows.insert(change.connection, change.gallery, session, access.digest_of(token))
        change.audit("open_session", session.subject_id)
    # A browser sends no fragment to any server, so the token reaches no log.
    url = f"{str(settings.public_url or base_url).rstrip('/')}/capture#token={token}"
    return NewSession(token=token, url=url, **vars(session))


def read_session(gallery: OpenGallery, session_id: str) -> SessionInfo:
    """Any key that could have opened it may read it, so that keys can be rotated."""
    with gallery.snapshot() as reading:
        if (session := rows.find(reading.connection, reading.gallery, session_id)) is None:
            raise NotFound("The gallery has no session with this id.", cause="session_not_found")
        gallery.caller.require(SCOPES[session.purpose])
        return _info(session, subject_of(reading, session))


def sessions_of(reading: Transaction, subject: Subject) -> list[SessionInfo]:
    """The sessions that are stored for a subject, oldest first."""
    return [_info(each, subject) for each in rows.of_subject(reading.connection, subject.id)]


def subject_of(state: Transaction, session: Session) -> Subject | None:
    """A session follows its subject through a rename. A new name may have been taken meanwhile."""
    if session.subject_id is not None:
        return subjects.by_id(state.connection, [session.subject_id]).get(session.subject_id)
    return state.find_subject(session.new_name) if session.new_name else None


def _info(session: Session, subject: Subject | None) -> SessionInfo:
    status, cause = session.status, session.cause
    if session.has_expired:
        status = "expired"
    elif (status, session.purpose) == ("passed", "verify") and subject and subject.suspended:
        status, cause = "failed", "suspended"
    derived = {"status": status, "cause": cause}
    return SessionInfo(
        **vars(session) | derived,
        subject=subject.name if subject else session.new_name,
        reason=cause and REASONS.get(cause, "The faces could not be used."),
    )

"""Queries on sessions. Those that write to one gallery hold its lock."""

import math
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import sqlalchemy as sa

from facespan.errors import Conflict
from facespan.schemas.sessions import Purpose, SessionStatus
from facespan.store.encryption.columns import next_ids, sealed
from facespan.store.galleries import Gallery
from facespan.store.sessions import failures
from facespan.store.sessions.failures import Failures
from facespan.store.sessions.tables import sessions
from facespan.store.tables import galleries

# The conditions of the partial indexes.
OPEN, UNUSED = sa.text("status = 'open'"), sa.text("fingerprints IS NULL")
EMPTIED = {"challenge": None, "new_name": None}
"""What a session gives up when it is over."""


@dataclass(frozen=True)
class Session:
    """All of a session but its token and what came of its frames. The table has the fields."""

    id: str
    subject_id: int | None
    key_id: str
    purpose: Purpose
    created_at: float
    expires_at: float
    new_name: str | None
    number: int = 0
    status: SessionStatus = "open"
    revision: int = 0
    ended_at: float | None = None
    space: str | None = None
    cause: str | None = None

    @property
    def has_expired(self) -> bool:
        """The stored status follows only with the next sweep."""
        return self.ended_at is None and time.time() >= self.expires_at


_FIELDS = tuple(field.name for field in fields(Session))
_SESSIONS = sa.select(*sessions.c[_FIELDS])
_BY_DIGEST = (
    _SESSIONS.add_columns(galleries.c.name)
    .join(galleries)
    .where(sessions.c.digest == sa.bindparam("digest"))
)
_CHALLENGE = sa.select(sessions.c.challenge).where(sessions.c.id == sa.bindparam("session"))
_UPDATE = sa.update(sessions).where(
    sessions.c.id == sa.bindparam("session"),
    sessions.c.revision == sa.bindparam("seen"),
    sessions.c.expires_at > sa.bindparam("now"),
    OPEN,
)


def insert(connection: sa.Connection, gallery: Gallery, session: Session, digest: str) -> None:
    (number,) = next_ids(connection, sessions)
    row = vars(session) | {"number": number, "gallery_id": gallery.id, "digest": digest}
    connection.execute(sa.insert(sessions), sealed(connection, sessions, row, number))


def find(connection: sa.Connection, gallery: Gallery, session_id: str) -> Session | None:
    query = _SESSIONS.where(sessions.c.id == session_id, sessions.c.gallery_id == gallery.id)
    row = connection.execute(query).first()
    return Session(*row) if row else None


def by_digest(connection: sa.Connection, digest: str) -> tuple[Session, str] | None:
    """The session of a token, and the name of its gallery."""
    row = connection.execute(_BY_DIGEST, {"digest": digest}).first()
    return (Session(*row[:-1]), row.name) if row else None


def of_subject(connection: sa.Connection, subject_id: int) -> list[Session]:
    query = _SESSIONS.where(sessions.c.subject_id == subject_id).order_by(sessions.c.number)
    return [Session(*row) for row in connection.execute(query)]


def challenge(connection: sa.Connection, session: Session) -> bytes | None:
    stored: bytes | None = connection.scalar(_CHALLENGE, {"session": session.id})
    return stored


def other_fingerprints(connection: sa.Connection, session: Session, subject_id: int) -> list[bytes]:
    """Those of the subject's other sessions, also of the ones that are open."""
    query = sa.select(sessions.c.fingerprints).where(
        sessions.c.subject_id == subject_id, sessions.c.id != session.id
    )
    return [each for each in connection.scalars(query) if each]


def enrolling_since(connection: sa.Connection, subject_id: int) -> float:
    """When the oldest kept session that enrolled the subject was opened, or infinity."""
    query = sa.select(sa.func.min(sessions.c.created_at)).filter_by(
        subject_id=subject_id, purpose="enroll", status="passed"
    )
    return connection.scalar(query) or math.inf


def update(connection: sa.Connection, session: Session, **changes: Any) -> Session:
    """Raises unless the session is still open, and as it was when it was read."""
    changes["revision"] = session.revision + 1
    where = {"session": session.id, "seen": session.revision, "now": time.time()}
    values = sealed(connection, sessions, changes, session.number)
    if not connection.execute(_UPDATE, values | where).rowcount:
        raise Conflict(
            "The session changed while these frames were judged, so they do not count. Send one "
            "request at a time.",
            cause="session_changed",
        )
    return replace(session, **{name: changes[name] for name in changes if name in _FIELDS})


def cut_short(connection: sa.Connection, key_id: str) -> None:
    """The open sessions of this key expire now."""
    now = time.time()
    own = sa.update(sessions).where(OPEN, sessions.c.key_id == key_id, sessions.c.expires_at > now)
    connection.execute(own.values(expires_at=now))


def reassign(connection: sa.Connection, source_id: int, target_id: int) -> None:
    """For a merge. The subject that stays gets the sessions, and the failures of both."""
    moved = sa.update(sessions).where(sessions.c.subject_id == source_id)
    connection.execute(moved.values(subject_id=target_id, revision=sessions.c.revision + 1))
    counts, times = zip(
        *(failures.of_subject(connection, each) for each in (source_id, target_id)), strict=True
    )
    failures.store(connection, target_id, Failures(sum(counts), max(times)))


def erase_awaiting(connection: sa.Connection, gallery: Gallery, names: Collection[str]) -> None:
    """Delete the open sessions that would create these subjects anew."""
    query = sa.select(*sessions.c["number", "new_name"]).where(
        sessions.c.gallery_id == gallery.id, OPEN, sessions.c.subject_id.is_(None)
    )
    if numbers := [row.number for row in connection.execute(query) if row.new_name in names]:
        delete(connection, numbers)


def trim(connection: sa.Connection, subject_id: int, keep: int) -> None:
    """Keep the latest fingerprints of each purpose and status, so failures displace no pass."""
    place = sa.func.row_number().over(
        partition_by=sessions.c["purpose", "status"], order_by=sessions.c.number.desc()
    )
    own = sessions.c.subject_id == subject_id, sessions.c.fingerprints.is_not(None)
    ranked = sa.select(sessions.c.number, place.label("place")).where(*own).subquery()
    surplus = sa.select(ranked.c.number).where(ranked.c.place > keep)
    connection.execute(sa.delete(sessions).where(sessions.c.number.in_(surplus)))


def expired_before(
    connection: sa.Connection, gallery: Gallery, moment: float, limit: int, only: sa.TextClause
) -> Sequence[int]:
    query = sa.select(sessions.c.number).where(
        sessions.c.gallery_id == gallery.id, sessions.c.expires_at < moment, only
    )
    return connection.scalars(query.limit(limit)).all()


def expire(connection: sa.Connection, numbers: Sequence[int]) -> Sequence[int | None]:
    """Returns the ids of their subjects."""
    ending = sa.update(sessions).where(sessions.c.number.in_(numbers))
    ending = ending.values(status="expired", **EMPTIED)
    return connection.scalars(ending.returning(sessions.c.subject_id)).all()


def delete(connection: sa.Connection, numbers: Sequence[int]) -> None:
    connection.execute(sa.delete(sessions).where(sessions.c.number.in_(numbers)))

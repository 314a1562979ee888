"""The audit trail. An event is written in the transaction of the change that it records."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from facespan.schemas.keys import AuditEvent, AuditOptions
from facespan.store.tables import audit

_INSERT = sa.insert(audit)


@dataclass(frozen=True)
class Actor:
    key_id: str
    key_name: str
    request_id: str | None


def record(
    connection: sa.Connection,
    actor: Actor,
    action: str,
    gallery: str | None = None,
    subject_ids: Sequence[int | None] = (None,),
) -> None:
    event = {
        "at": time.time(),
        "action": action,
        "key_id": actor.key_id,
        "key_name": actor.key_name,
        "request_id": actor.request_id,
        "gallery": gallery,
    }
    connection.execute(_INSERT, [event | {"subject_id": each} for each in subject_ids])


def page(
    connection: sa.Connection, options: AuditOptions, subject_id: int | None
) -> list[AuditEvent]:
    query = sa.select(audit).order_by(audit.c.id.desc()).limit(options.limit)
    if options.before is not None:
        query = query.where(audit.c.id < options.before)
    if options.gallery is not None:
        query = query.where(audit.c.gallery == options.gallery)
    if subject_id is not None:
        query = query.where(audit.c.subject_id == subject_id)
    return [AuditEvent(**row._asdict()) for row in connection.execute(query)]


def delete_before(connection: sa.Connection, seconds: float, limit: int) -> int:
    """Delete those of the `limit` oldest events that are before this time, and count them."""
    oldest = sa.select(audit.c.id).order_by(audit.c.id).limit(limit)
    expired = sa.delete(audit).where(audit.c.id.in_(oldest), audit.c.at < seconds)
    return connection.execute(expired).rowcount

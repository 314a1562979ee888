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
        query = query.where(_about(subject_id))
    return [AuditEvent(**row._asdict()) for row in connection.execute(query)]


def of_subject(connection: sa.Connection, gallery: str, subject_id: int) -> list[AuditEvent]:
    query = sa.select(audit).where(audit.c.gallery == gallery, _about(subject_id))
    return [AuditEvent(**row._asdict()) for row in connection.execute(query.order_by(audit.c.id))]


def _about(subject_id: int) -> sa.ColumnElement[bool]:
    """Also the events of the subjects that were merged into this one.

    A merge is two events of one moment and one request.
    """
    ids = sa.select(sa.literal(subject_id, sa.BigInteger).label("id")).cte(recursive=True)
    own, other = (sa.select(audit).where(audit.c.action == "merge").subquery() for _ in range(2))
    together = (own.c.at == other.c.at) & (own.c.request_id == other.c.request_id)
    merged = sa.select(other.c.subject_id).select_from(
        own.join(other, together).join(ids, ids.c.id == own.c.subject_id)
    )
    return audit.c.subject_id.in_(sa.select(ids.union(merged)))


def delete_before(connection: sa.Connection, seconds: float, limit: int) -> int:
    """Delete those of the `limit` oldest events that are before this time, and count them."""
    oldest = sa.select(audit.c.id).order_by(audit.c.id).limit(limit)
    expired = sa.delete(audit).where(audit.c.id.in_(oldest), audit.c.at < seconds)
    return connection.execute(expired).rowcount

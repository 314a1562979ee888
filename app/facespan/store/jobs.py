"""The state of background jobs, which is kept in the row of what each job makes.

Such a row has the columns `status`, `progress`, `error` and `lease_until`. The server that runs the
job keeps renewing the lease. A job whose lease has run out reads as failed, so nothing has to tidy
up after a crash. The lease only informs readers: a job that was merely delayed carries on, and
deleting its row is what stops it.
"""

import time
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from facespan.store.encryption.columns import sealed
from facespan.store.tables import conversions, mappers, rebuilds

LEASE_SECONDS = 20
NEVER = 1e18
RUNNING = ("training", "running")  # The status of a mapper, and of the other jobs.
INTERRUPTED = "The server stopped before the job was done."


class Cancelled(Exception):
    """The job's row was deleted while it ran."""


@dataclass(frozen=True)
class Job:
    table: sa.Table
    id: int


def first_state(connection: sa.Connection) -> dict[str, float]:
    """The values that a job's row starts with, beside its status."""
    return {"progress": 0, "created_at": time.time(), "lease_until": _lease_end(connection)}


def state(row: sa.Row[Any]) -> dict[str, Any]:
    """The `status`, `progress` and `error` that readers are shown."""
    if row.status in RUNNING and row.lease_until < time.time():
        return {"status": "failed", "progress": row.progress, "error": INTERRUPTED}
    return {"status": row.status, "progress": row.progress, "error": row.error}


def renew(connection: sa.Connection, job: Job, progress: float) -> None:
    _update(connection, job, progress=progress, lease_until=_lease_end(connection))


def finish(connection: sa.Connection, job: Job, status: str, **results: object) -> None:
    _update(connection, job, status=status, progress=1, **results)


def fail(connection: sa.Connection, job: Job, error: str) -> None:
    _update(connection, job, status="failed", error=error)


def end_leases_of_last_server(connection: sa.Connection) -> None:
    """To be called as a server starts."""
    if _has_one_server(connection):
        for table in (mappers, rebuilds, conversions):
            running = sa.select(table.c.id).where(table.c.status.in_(RUNNING))
            for job_id in connection.scalars(running).all():
                fail(connection, Job(table, job_id), INTERRUPTED)


def _lease_end(connection: sa.Connection) -> float:
    # On SQLite a long write delays renewals. There, only a restart shows that a job has died.
    return NEVER if _has_one_server(connection) else time.time() + LEASE_SECONDS


def _has_one_server(connection: sa.Connection) -> bool:
    return connection.dialect.name == "sqlite"


def _update(connection: sa.Connection, job: Job, **values: object) -> None:
    running = sa.update(job.table).where(job.table.c.id == job.id, job.table.c.status.in_(RUNNING))
    if not connection.execute(
        running.values(sealed(connection, job.table, values, job.id))
    ).rowcount:
        raise Cancelled

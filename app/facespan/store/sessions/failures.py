"""Each subject's failed sessions in a row. Writers hold the gallery's lock."""

from typing import NamedTuple

import sqlalchemy as sa

from facespan.store.sessions.tables import session_failures


class Failures(NamedTuple):
    in_a_row: int = 0
    last_at: float = 0


def of_subject(connection: sa.Connection, subject_id: int) -> Failures:
    query = sa.select(*session_failures.c[Failures._fields])
    row = connection.execute(query.where(session_failures.c.subject_id == subject_id)).first()
    return Failures(*row or ())


def store(connection: sa.Connection, subject_id: int, failures: Failures) -> None:
    connection.execute(
        sa.delete(session_failures).where(session_failures.c.subject_id == subject_id)
    )
    if failures.in_a_row:
        connection.execute(
            sa.insert(session_failures), failures._asdict() | {"subject_id": subject_id}
        )

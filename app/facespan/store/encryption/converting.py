"""Queries that bring the values of every secret column under the first key."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from facespan.store import jobs, samples, tables
from facespan.store.encryption.columns import KEYRINGS, sealed, secret_columns
from facespan.store.jobs import Job
from facespan.store.tables import conversions, schema

# A batch holds up writes, for some hundredths of a second.
BATCH_ROWS, BATCH_BYTES = 500, 2**22

PrimaryKey = tuple[Any, ...]


def secret_tables() -> list[sa.Table]:
    return [table for table in schema.sorted_tables if secret_columns(table)]


def latest(connection: sa.Connection) -> dict[str, Any]:
    """The state of the running or latest job, if there is one."""
    row = connection.execute(sa.select(conversions)).first()
    return jobs.state(row) if row else {}


def begin(connection: sa.Connection) -> Job:
    """It takes the place of the last job, which stops if it is still running."""
    connection.execute(sa.delete(conversions))
    insert = sa.insert(conversions).values(status="running", **jobs.first_state(connection))
    return Job(conversions, connection.execute(insert.returning(conversions.c.id)).scalar_one())


def count_outdated(connection: sa.Connection, table: sa.Table) -> int:
    query = sa.select(sa.func.count()).select_from(table).where(_is_outdated(connection, table))
    return connection.execute(query).scalar_one()


def next_outdated(
    connection: sa.Connection, table: sa.Table, after: PrimaryKey | None
) -> list[PrimaryKey]:
    """The next batch of rows that hold a plain value, or one under another key."""
    sizes = [sa.func.coalesce(sa.func.length(each), 0) for each in _stored_values(table)]
    query = sa.select(sum(sizes[1:], sizes[0]), *table.primary_key).where(
        _is_outdated(connection, table)
    )
    if after:
        query = query.where(sa.tuple_(*table.primary_key) > after)
    batch, room = [], BATCH_BYTES
    for size, *key in connection.execute(
        query.order_by(*table.primary_key).limit(BATCH_ROWS)
    ).all():
        batch.append(tuple(key))
        if (room := room - size) <= 0:
            break
    return batch


def convert(connection: sa.Connection, table: sa.Table, batch: Sequence[PrimaryKey]) -> int:
    """Read and write these rows under their locks, and count them.

    Rows that another write has locked are left for later, since waiting for them could deadlock.
    """
    key, names = list(table.primary_key), list(secret_columns(table))
    query = sa.select(*key, *(table.c[name] for name in names)).where(
        key[0].in_({each[0] for each in batch}),  # SQLite uses no index for a list of tuples.
        sa.tuple_(*key).in_(batch),
    )
    rows = connection.execute(query.with_for_update(key_share=True, skip_locked=True)).all()
    if table is tables.samples:
        samples.rewrite(connection, rows)  # It fits their spacers.
    elif rows:
        this: list[sa.BindParameter[Any]] = [sa.bindparam(f"this_{each.name}") for each in key]
        changes = []
        for row in rows:
            own_key, values = row[: len(key)], dict(zip(names, row[len(key) :], strict=True))
            where = {each.key: value for each, value in zip(this, own_key, strict=True)}
            changes.append(sealed(connection, table, values, *own_key) | where)
        connection.execute(sa.update(table).where(sa.tuple_(*key) == sa.tuple_(*this)), changes)
    return len(rows)


def _stored_values(table: sa.Table) -> list[sa.ColumnElement[bytes]]:
    return [sa.cast(table.c[name], sa.LargeBinary) for name in secret_columns(table)]


def _is_outdated(connection: sa.Connection, table: sa.Table) -> sa.ColumnElement[bool]:
    header = KEYRINGS[connection.dialect].header
    starts = (sa.func.substr(each, 1, len(header)) for each in _stored_values(table))
    return sa.or_(*(start.not_in([header, b""]) for start in starts))

"""Bring all that is stored under the first key, while the server goes on working.

Each batch is a transaction, and the rows themselves show which are done. So a conversion that was
killed has lost nothing, and the next one does only the rest.
"""

import logging
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import TypeVar

import sqlalchemy as sa

from facespan.errors import Conflict
from facespan.schemas.encryption import EncryptionInfo
from facespan.service.access import Caller
from facespan.service.context import Service
from facespan.service.jobs import Lease
from facespan.store import audit, jobs
from facespan.store.database import Database
from facespan.store.encryption import converting, keys_in_use
from facespan.store.encryption.keyring import PLAIN, SETTING

Result = TypeVar("Result")

CONVERTING_SHARE = 0.9  # Of the time, for the progress figure. The rest is compacting.
PAUSE_SECONDS = 0.05  # Between passes over a table.

log = logging.getLogger(__name__)


def start(service: Service, caller: Caller) -> EncryptionInfo:
    """A running conversion is replaced by this one, which goes on from where that one was."""
    database = service.database
    if not database.keyring.ids:
        raise Conflict(
            f"The server has no key. Make one with `openssl rand -base64 32`, and start the server "
            f"with it in {SETTING}.",
            cause="encryption_key",
        )
    # No write under another key is still under way after this, and none can begin.
    with database.write_between_others() as connection:
        keys_in_use.close_others(connection)
        job = converting.begin(connection)
        audit.record(connection, caller, "encrypt_database")
    service.jobs.submit(job, partial(_run, database))
    return describe(service)


def describe(service: Service) -> EncryptionInfo:
    database = service.database
    with database.snapshot() as connection:
        in_use, job = keys_in_use.read(connection), converting.latest(connection)
    keys, needed = database.keyring.ids, [each for each in in_use if each != PLAIN]
    advice = None
    if keys and PLAIN in in_use:
        advice = "The database still holds plain text. Run `facespan encrypt`."
    elif len(needed) > 1:
        advice = "The database still holds values under an older key. Run `facespan encrypt`."
    elif len(keys) > 1:
        advice = f"The database needs only the first key of {SETTING}."
    return EncryptionInfo(
        keys=keys, needed_keys=needed, plain_text=PLAIN in in_use, advice=advice, **job
    )


def warn_if_unconverted(service: Service) -> None:
    info = describe(service)
    if info.plain_text + len(info.needed_keys) > 1:
        log.warning("%s", info.advice)


def _run(database: Database, lease: Lease) -> None:
    if len(_within(database.read, keys_in_use.read)) > 1:
        _convert_all(database, lease)
        lease.retrying(database.compact)
    lease.retrying(partial(_finish, database, lease))


def _convert_all(database: Database, lease: Lease) -> None:
    def read(query: Callable[..., Result], *arguments: object) -> Result:
        return lease.retrying(partial(_within, database.read, query, *arguments))

    tables = converting.secret_tables()
    total, done = sum(read(converting.count_outdated, table) for table in tables), 0
    for table in tables:
        # A further pass takes the rows that were locked.
        while batch := read(converting.next_outdated, table, None):
            while batch:
                done += lease.retrying(
                    partial(_within, database.write, converting.convert, table, batch)
                )
                lease.advance(CONVERTING_SHARE * done / max(1, done, total))
                batch = read(converting.next_outdated, table, batch[-1])
            time.sleep(PAUSE_SECONDS)


def _within(
    begin: Callable[[], AbstractContextManager[sa.Connection]],
    query: Callable[..., Result],
    *arguments: object,
) -> Result:
    with begin() as connection:
        return query(connection, *arguments)


def _finish(database: Database, lease: Lease) -> None:
    with database.write_alone() as connection:
        keys_in_use.remove_closed(connection)
        if len(keys_in_use.read(connection)) > 1:
            raise Conflict(
                f"A replica was started with another first key in {SETTING} meanwhile. Give all "
                "replicas the same keys, and try again."
            )
        jobs.finish(connection, lease.job, "done")

"""The leases of background jobs, on real databases."""

import threading
from contextlib import closing

import pytest
import sqlalchemy as sa

from facespan.errors import DatabaseUnavailable, Invalid
from facespan.schemas.mappers import MapperFacts
from facespan.service.jobs import Jobs
from facespan.store import jobs, mappers

FACTS = MapperFacts(transform="linear", invariance="joint", crop="aligned")


def info(database):
    with database.read() as connection:
        return mappers.get(connection, "rig").info


def run(database, work):
    ended = threading.Event()

    def work_and_tell(lease):
        try:
            work(lease)
        finally:
            ended.set()

    with closing(Jobs(database)) as runner:
        with database.write() as connection:
            job = mappers.begin(connection, "rig", FACTS)
        runner.submit(job, work_and_tell)
        ended.wait()
    return info(database)


def test_finished_work_outlives_an_expired_lease_and_an_outage(database):
    seen, outages = [], [DatabaseUnavailable("The database is restarting.")]

    def work(lease):
        def store():
            if outages:
                raise outages.pop()
            with database.write() as connection:
                connection.execute(sa.update(lease.job.table).values(lease_until=0))
                seen.append(mappers.get(connection, "rig").info.error)
                mappers.finish(connection, lease.job, b"file", FACTS)

        lease.retrying(store)

    assert run(database, work).status == "ready"
    assert seen == [jobs.INTERRUPTED]


@pytest.mark.parametrize("error", [Invalid("Ada's photo is blank."), KeyError("a bug")])
def test_every_failure_is_logged_and_shown(database, caplog, error):
    def work(_):
        raise error

    assert run(database, work).status == "failed"
    assert "job mappers/1 failed" in caplog.text
    assert "Ada" not in caplog.text

"""Runs training and rebuilds in the background, one job at a time."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from facespan.errors import DatabaseUnavailable, FacespanError, StorageFull, Unavailable
from facespan.store import jobs
from facespan.store.database import Database
from facespan.store.jobs import Cancelled, Job

Result = TypeVar("Result")

HEARTBEAT_SECONDS = 1  # Also how often progress is published.
OUTAGE_SECONDS = 120  # For how long a job waits for the database to come back.

log = logging.getLogger(__name__)


class Lease:
    """A job's link to its row. It is renewed while the job waits as well as while it runs."""

    def __init__(self, database: Database, job: Job, closing: threading.Event) -> None:
        self.job = job
        self._database = database
        self._closing = closing
        self._progress = 0.0
        self._ended = threading.Event()
        self._heartbeat = threading.Thread(target=self._keep_renewing, name="lease", daemon=True)
        self._heartbeat.start()

    def advance(self, progress: float) -> None:
        """Note the share that is done. Raises if the job should stop."""
        if self._ended.is_set():
            raise Cancelled
        if self._closing.is_set():
            raise Unavailable(jobs.INTERRUPTED)
        self._progress = max(self._progress, progress)

    @property
    def is_closing(self) -> bool:
        return self._closing.is_set()

    def retrying(self, step: Callable[[], Result]) -> Result:
        """Run a step that can safely be repeated, until the database is there for it."""
        deadline = time.monotonic() + OUTAGE_SECONDS
        while True:
            try:
                return step()
            except DatabaseUnavailable:
                if time.monotonic() > deadline or self._closing.wait(HEARTBEAT_SECONDS):
                    raise

    def fail(self, error: str) -> None:
        try:
            with suppress(Cancelled), self._database.write() as connection:
                jobs.fail(connection, self.job, error)
        except FacespanError:
            log.exception("could not record that %s failed", self)

    def release(self) -> None:
        self._ended.set()
        self._heartbeat.join()

    def __str__(self) -> str:
        return f"job {self.job.table.name}/{self.job.id}"

    def _keep_renewing(self) -> None:
        while not self._ended.wait(HEARTBEAT_SECONDS):
            try:
                with self._database.write() as connection:
                    jobs.renew(connection, self.job, self._progress)
            except Cancelled:
                self._ended.set()
            except FacespanError as error:
                log.warning("could not renew the lease of %s: %s", self, error.code)


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._closing = threading.Event()
        self._pool = ThreadPoolExecutor(1, thread_name_prefix="jobs")
        # A server with a full disk must still start, so that things can be erased.
        with suppress(StorageFull), database.write() as connection:
            jobs.end_leases_of_last_server(connection)

    def submit(self, job: Job, work: Callable[[Lease], None]) -> None:
        self._pool.submit(_run, work, Lease(self._database, job, self._closing))

    def close(self) -> None:
        """Unfinished jobs stop at their next step, and are marked as failed."""
        self._closing.set()
        self._pool.shutdown()


def _run(work: Callable[[Lease], None], lease: Lease) -> None:
    try:
        work(lease)
    except Cancelled:
        log.info("%s was cancelled", lease)
    except FacespanError as error:
        # The message can name people and files, so the log gets only the code.
        log.warning("%s failed: %s", lease, error.code)
        lease.fail(error.detail)
    except Exception:
        log.exception("%s failed", lease)
        lease.fail(f"The server failed. Search its log for '{lease}'.")
    finally:
        lease.release()

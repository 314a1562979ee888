"""Runs training in the background, one job at a time, and keeps each job's lease alive."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from facespan.errors import FacespanError, Unavailable
from facespan.store import mappers
from facespan.store.database import Database

HEARTBEAT_SECONDS = 1  # Also how often progress is published.

log = logging.getLogger(__name__)


class Lease:
    """A job's claim on its mapper. It is renewed while the job waits as well as while it runs."""

    def __init__(self, database: Database, mapper_id: int, closing: threading.Event) -> None:
        self.mapper_id = mapper_id
        self._database = database
        self._closing = closing
        self._progress = 0.0
        self._ended = threading.Event()
        self._heart = threading.Thread(target=self._beat, name="lease", daemon=True)
        self._heart.start()

    def advance(self, progress: float) -> None:
        """Note the share done. Raises if the job should stop."""
        if self._ended.is_set() or self._closing.is_set():
            raise Unavailable(mappers.INTERRUPTED)
        self._progress = progress

    def fail(self, error: str) -> None:
        # If this cannot be written, the lease lapses, which comes to the same.
        with suppress(FacespanError), self._database.write() as connection:
            mappers.fail(connection, self.mapper_id, error)

    def release(self) -> None:
        self._ended.set()
        self._heart.join()

    def _beat(self) -> None:
        while not self._ended.wait(HEARTBEAT_SECONDS):
            # A job outlives an outage of the database that is shorter than its lease.
            with suppress(FacespanError), self._database.write() as connection:
                if not mappers.renew(connection, self.mapper_id, self._progress):
                    self._ended.set()


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._closing = threading.Event()
        self._pool = ThreadPoolExecutor(1, thread_name_prefix="training")

    def submit(self, mapper_id: int, job: Callable[[Lease], None]) -> None:
        self._pool.submit(_run, job, Lease(self._database, mapper_id, self._closing))

    def close(self) -> None:
        """Unfinished jobs stop at their next step, and their mappers are marked as failed."""
        self._closing.set()
        self._pool.shutdown()


def _run(job: Callable[[Lease], None], lease: Lease) -> None:
    try:
        job(lease)
    except FacespanError as error:
        lease.fail(error.detail)
    except Exception:
        log.exception("training failed")
        lease.fail("Training failed in the server. Its log has the place.")
    finally:
        lease.release()

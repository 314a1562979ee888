"""The threads that do the image work."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import ContextVar, copy_context
from typing import TypeVar

import cv2
from threadpoolctl import threadpool_limits

from facespan.settings import usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

# Tasks that one request may have waiting, for each core: enough to keep the threads busy, and
# few enough that a set of 1,000 photos does not hold up other requests.
TASKS_PER_CORE = 3

_current: ContextVar["Workers | None"] = ContextVar("workers", default=None)


class Workers:
    def __init__(self, cores: int) -> None:
        self.cores = cores
        self.has_all_cores = cores >= usable_cores()
        """If so, further threads are harmless, since they find no further core."""
        # The spare thread serves photos while each of the others is busy with a clip.
        self._pool = ThreadPoolExecutor(cores + self.has_all_cores, thread_name_prefix="images")
        self._tasks = 0
        """Those that are running or waiting."""
        self._lock = threading.Lock()

    def map(self, task: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Results in order. Not to be called from within a task."""
        return list(self.stream(task, items))

    def stream(self, task: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result]:
        """The same, with each result as soon as it is there. Close it to stop early."""
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                if len(pending) == TASKS_PER_CORE * self.cores:
                    yield pending.popleft().result()
                pending.append(self._submit(task, item))
            while pending:
                yield pending.popleft().result()
        finally:
            wait([future for future in pending if not future.cancel()])

    def close(self) -> None:
        self._pool.shutdown()

    def _submit(self, task: Callable[..., Result], *arguments: object) -> Future[Result]:
        context = copy_context()
        context.run(_current.set, self)
        self._count(1)
        future = self._pool.submit(context.run, task, *arguments)
        future.add_done_callback(lambda _: self._count(-1))
        return future

    def _count(self, tasks: int) -> None:
        with self._lock:
            self._tasks += tasks


def turn_off_library_threads() -> None:
    """For a process with a thread for each core or camera, with which theirs would compete."""
    cv2.setNumThreads(1)
    threadpool_limits(1)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # For scipy's own copy, which is loaded later.


def limit_threads(wanted: int) -> int:
    """How many threads a library may start for the running task."""
    workers = _current.get()
    return min(wanted, workers.cores) if workers and not workers.has_all_cores else wanted


def idle_cores() -> int:
    """How many more cores the running task could use now. Outside a task there are none."""
    workers = _current.get()
    return max(workers.cores - workers._tasks, 0) if workers else 0


def start(step: Callable[[], Result]) -> Callable[[], Result]:
    """Begin a step of the running task on an idle core. Call the result once, to get the step's.

    If no other thread has begun the step by then, that call runs it, so it never waits in a queue.
    """
    workers = _current.get()
    if not (workers and idle_cores()):
        return step
    future = workers._submit(step)
    return lambda: step() if future.cancel() else future.result()

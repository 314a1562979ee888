"""The threads that do the image work."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Tasks that one request may have waiting, for each thread: enough to keep the threads busy, and
# few enough that a set of 1,000 photos does not hold up other requests.
TASKS_PER_THREAD = 3


class Workers:
    def __init__(self, threads: int) -> None:
        # The spare thread fills the time in which the others wait for the interpreter's lock.
        self._pool = ThreadPoolExecutor(threads + 1, thread_name_prefix="images")
        self._max_pending = TASKS_PER_THREAD * threads

    def map(self, task: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Results in order. Not to be called from within a task."""
        results: list[Result] = []
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                if len(pending) == self._max_pending:
                    results.append(pending.popleft().result())
                pending.append(self._pool.submit(copy_context().run, task, item))
            while pending:
                results.append(pending.popleft().result())
        finally:
            wait([future for future in pending if not future.cancel()])
        return results

    def close(self) -> None:
        self._pool.shutdown()

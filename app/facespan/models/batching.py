"""Joins the faces of concurrent requests into one run of a network, as a GPU needs."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from facespan.models.runtime import Array


class Batcher:
    """Whatever arrives during one run goes into the next, so a lone caller never waits."""

    def __init__(self, run: Callable[[Array], Array], batch_size: int) -> None:
        self._run = run
        self._batch_size = batch_size
        self._waiting: deque[tuple[Array, Future[Array]]] = deque()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="batch")

    def __call__(self, inputs: Array) -> Array:
        results: list[Future[Array]] = [Future() for _ in inputs]
        self._waiting.extend(zip(inputs, results, strict=True))
        self._thread.submit(self._run_waiting)
        return np.stack([result.result() for result in results])

    def _run_waiting(self) -> None:
        while count := min(self._batch_size, len(self._waiting)):
            self._run_batch([self._waiting.popleft() for _ in range(count)])

    def _run_batch(self, batch: list[tuple[Array, Future[Array]]]) -> None:
        try:
            outputs = self._run(np.stack([values for values, _ in batch]))
        except Exception as error:
            for _, result in batch:
                result.set_exception(error)
        else:
            for (_, result), output in zip(batch, outputs, strict=True):
                result.set_result(output)

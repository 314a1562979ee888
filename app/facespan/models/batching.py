"""Joins the faces of concurrent requests into one run of a network, as a GPU needs."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future

import numpy as np

from facespan.models.runtime import Array


class Batcher:
    """Whatever arrives during one run goes into the next, so a lone caller never waits.

    It has no thread of its own: each caller runs batches until its own inputs are done.
    """

    def __init__(self, run: Callable[[Array], Array], batch_size: int) -> None:
        self._run = run
        self._batch_size = batch_size
        self._waiting: deque[tuple[Array, Future[Array]]] = deque()
        self._changed = threading.Condition()
        self._running = False

    def __call__(self, inputs: Array) -> Array:
        results: list[Future[Array]] = [Future() for _ in inputs]
        with self._changed:
            self._waiting.extend(zip(inputs, results, strict=True))
        while batch := self._next_batch(until=results[-1]):
            self._run_batch(batch)
        return np.stack([result.result() for result in results])

    def _next_batch(self, until: Future[Array]) -> list[tuple[Array, Future[Array]]]:
        with self._changed:
            self._changed.wait_for(lambda: until.done() or not self._running)
            if until.done():
                return []
            self._running = True
            count = min(self._batch_size, len(self._waiting))
            return [self._waiting.popleft() for _ in range(count)]

    def _run_batch(self, batch: list[tuple[Array, Future[Array]]]) -> None:
        try:
            outputs = self._run(np.stack([values for values, _ in batch]))
        except Exception as error:
            for _, result in batch:
                result.set_exception(error)
        else:
            for (_, result), output in zip(batch, outputs, strict=True):
                result.set_result(output)
        finally:
            with self._changed:
                self._running = False
                self._changed.notify_all()

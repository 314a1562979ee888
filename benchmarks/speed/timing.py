"""Clocks, and a caller that adds almost nothing to what it times."""

import http.client
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import count
from multiprocessing import get_context
from typing import Any, TypeVar

import httpx

Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_RUNS, ENOUGH_SECONDS, ROUNDS = 500, 1.0, 5
# After this long, a library's threads have stopped spinning and the processor's caches are cold.
IDLE_SECONDS = 0.3


def once(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median(work: Callable[[int], object]) -> float:
    """Seconds a run, after one to warm up. `work` is given the run's number."""
    runs = count()
    work(next(runs))
    times: list[float] = []
    while sum(times) < ENOUGH_SECONDS and len(times) < MAX_RUNS:
        times.append(once(lambda: work(next(runs))))
    return statistics.median(times)


def median_of_each(work: Callable[[Job], object], jobs: Sequence[Job], pause: float = 0) -> float:
    """The median seconds of a job. All are done, so that each contestant does the same ones."""
    work(jobs[0])
    time.sleep(IDLE_SECONDS)  # Whoever was timed before has then stopped.
    work(jobs[0])
    times = []
    for job in jobs:
        time.sleep(pause)
        times.append(once(partial(work, job)))
    return statistics.median(times)


def busy_and_idle(work: Callable[[Job], object], jobs: Sequence[Job]) -> tuple[float, float]:
    """The median seconds of a job that follows another at once, and of one after a pause."""
    return median_of_each(work, [*jobs] * 5), median_of_each(work, [*jobs] * 2, IDLE_SECONDS)


def apart(timing: Callable[..., Result], *arguments: object) -> Result:
    """Run a baseline in a new process.

    Loading any of Facespan's networks holds OpenCV to one thread for the rest of a process's life,
    which nearly doubles a bare loop's time.
    """
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(timing, *arguments).result()


def in_turns(*timings: Callable[[], float]) -> list[float]:
    """The median of each timing. They take turns, so that a machine's slow spell hits all alike."""
    rounds = [[timing() for timing in timings] for _ in range(ROUNDS)]
    return [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]


@dataclass(frozen=True)
class Call:
    """A request that is encoded before the clock starts."""

    method: str
    target: str
    headers: dict[str, str]
    body: bytes

    @classmethod
    def of(cls, client: httpx.Client, method: str, path: str, **request: Any) -> "Call":
        built = client.build_request(method, path, **request)
        return cls(method, built.url.raw_path.decode(), dict(built.headers), built.read())


class Wire:
    """One kept-alive connection."""

    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port)

    def send(self, call: Call) -> bytes:
        self._connection.request(call.method, call.target, call.body, call.headers)
        response = self._connection.getresponse()
        answer = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{call.target} answered {response.status}: {answer[:300]!r}")
        return answer


def latency(port: int, jobs: Sequence[Sequence[Call]]) -> float:
    """The median seconds of a job, which is one or more calls in a row."""
    wire = Wire(port)
    return median(lambda run: [wire.send(call) for call in jobs[run % len(jobs)]])


def latency_of_each(port: int, jobs: Sequence[Sequence[Call]]) -> float:
    """The same over all jobs, however long they take."""
    wire = Wire(port)
    return median_of_each(lambda calls: [wire.send(call) for call in calls], jobs)


def under_load(port: int, calls: Sequence[Call], clients: int) -> float:
    """The seconds that this many clients at once take to get through all calls."""
    waiting = iter(calls)

    def client(_: int) -> None:
        wire = Wire(port)
        for call in waiting:
            wire.send(call)

    with ThreadPoolExecutor(clients) as pool:
        return once(lambda: list(pool.map(client, range(clients))))

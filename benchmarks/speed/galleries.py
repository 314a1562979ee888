"""Start-up, search and enrollment over HTTP, in a small gallery and a large one."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.report import Race
from benchmarks.speed.timing import MAX_RUNS, Call, Wire, latency, once
from facespan.client import Gallery
from facespan.client.sets import body
from tests.live import Server

SMALL, LARGE, PROBE, STARTS = 100, 100_000, 5, 3


def fill(server: Server, subjects: int, seed: int) -> Gallery:
    gallery = server.client.gallery(str(subjects))
    gallery.create(space="vectors", dimension=inputs.DIMENSION)
    gallery.import_(inputs.write_gallery(server.data.with_name("subjects.ndjson"), seed, subjects))
    return gallery


def races(folder: Path, seed: int) -> Iterator[Race]:
    with Server(folder) as server:
        small, large = (fill(server, subjects, seed).path for subjects in (SMALL, LARGE))

    def post(path: str, subject: int, count: int) -> Call:
        vectors = inputs.vectors(seed, subject, count, draw=1)
        return Call.of(server.client.http, "POST", path, **body(files=vectors))

    def identify(gallery: str) -> float:
        # Every other probe is a stranger's.
        subjects = [subject + LARGE * (subject % 2) for subject in range(SMALL)]
        return latency(server.port, [[post(f"{gallery}/identify", s, PROBE)] for s in subjects])

    def enroll(gallery: str) -> float:
        newcomers = range(2 * LARGE, 2 * LARGE + MAX_RUNS + 1)
        calls = [post(f"{gallery}/subjects/s{s}/samples", s, inputs.PHOTOS) for s in newcomers]
        return latency(server.port, [[call] for call in calls])

    starts = []
    for _ in range(STARTS):
        starts.append(once(server.start))
        server.stop()
    yield Race("start until ready", statistics.median(starts))
    with server:
        first = post(f"{large}/identify", 0, PROBE)
        yield Race(
            f"first identify among {LARGE:,} subjects, which loads them",
            once(lambda: Wire(server.port).send(first)),
        )
        yield Race(f"identify vectors among {SMALL}", identify(small))
        yield Race(f"identify vectors among {LARGE:,}", identify(large))
        yield Race(f"enroll among {LARGE:,}", enroll(large), {f"among {SMALL}": enroll(small)})

"""Start-up and search in a small gallery, where only overheads count."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.report import Race
from benchmarks.speed.timing import Call, in_turns, latency, once
from facespan.client import Gallery
from facespan.client.sets import body
from testkit.live import Server

SUBJECTS, PROBE, STARTS = 100, 5, 3


def fill(server: Server, subjects: int, seed: int) -> Gallery:
    gallery = server.client.gallery(str(subjects))
    gallery.create(space="vectors", dimension=inputs.DIMENSION)
    gallery.import_(inputs.write_gallery(server.data.with_name("subjects.ndjson"), seed, subjects))
    return gallery


def races(folder: Path, seed: int) -> Iterator[Race]:
    with Server(folder) as server:
        path, http = f"{fill(server, SUBJECTS, seed).path}/identify", server.client.http
        # Half of the probes are strangers'.
        probes = [inputs.vectors(seed, subject, PROBE, draw=1) for subject in range(2 * SUBJECTS)]
        calls = [[Call.of(http, "POST", path, **body(files=probe))] for probe in probes]
        (seconds,) = in_turns(lambda: latency(server.port, calls))
        yield Race(f"identify {PROBE} vectors among {SUBJECTS}", seconds)
    starts = []
    for _ in range(STARTS):
        starts.append(once(server.start))
        server.stop()
    yield Race("start until ready", statistics.median(starts))

"""Managing subjects: searching, listing, adding to a large one, merging, and kept faces."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.galleries import fill
from benchmarks.speed.report import Race
from benchmarks.speed.timing import MAX_RUNS, Call, latency, median, once
from facespan.client.sets import body
from facespan.synthetic import photos
from testkit.live import Server, environment

SIZES = (100, 20_000)
MANY_SAMPLES = 9000


def races(folder: Path, seed: int) -> Iterator[Race]:
    with Server(folder) as server:
        for size in SIZES:
            yield from _finding(server, size, seed)
        yield from _large_subject(server, seed)
        yield from _kept_faces(server)


def _get(server: Server, path: str, **params: str) -> float:
    return latency(server.port, [[Call.of(server.client.http, "GET", path, params=params)]])


def _finding(server: Server, size: int, seed: int) -> Iterator[Race]:
    gallery = fill(server, size, seed)
    path, name = f"{gallery.path}/subjects", next(gallery.subjects()).subject
    words = name[:-1] + "77"
    command = [sys.executable, "-m", "facespan", "subject", "list", words, "-g", gallery.name]
    env = environment(url=server.url, key=server.env["FACESPAN_ADMIN_KEY"])
    baselines = {
        "the client": median(lambda _: list(gallery.subjects(words))),
        "the command": median(lambda _: subprocess.check_output(command, env=env)),
        "listing all, to filter them": median(lambda _: list(gallery.subjects())),
    }
    yield Race(f"search {size:,} names", _get(server, path, search=words), baselines)
    unsorted = {"unsorted": _get(server, path)}
    yield Race(f"first page of {size:,} by name", _get(server, path, sort="name"), unsorted)
    changes = [{"suspended": suspended} for suspended in (True, False)]
    calls = [
        [Call.of(server.client.http, "PATCH", f"{path}/{name}", json=each)] for each in changes
    ]
    yield Race(f"suspend one of {size:,}", latency(server.port, calls))


def _large_subject(server: Server, seed: int) -> Iterator[Race]:
    gallery = server.client.gallery("large").create(space="vectors", dimension=inputs.DIMENSION)
    gallery.enroll("many", inputs.vectors(seed, 0, MANY_SAMPLES))

    def add_one(name: str) -> float:
        path = f"{gallery.path}/subjects/{name}/samples"
        rows = inputs.vectors(seed, 0, MAX_RUNS + 1, draw=1)
        calls = [[Call.of(server.client.http, "POST", path, **body(files=row))] for row in rows]
        return latency(server.port, calls)

    yield Race(f"add a sample to {MANY_SAMPLES:,}", add_one("many"), {"to few": add_one("few")})
    gallery.enroll("other", inputs.vectors(seed, 0, 100, draw=2))
    yield Race(
        f"merge 100 samples into {MANY_SAMPLES:,}", once(lambda: gallery.merge("other", "many"))
    )


def _kept_faces(server: Server) -> Iterator[Race]:
    files = photos(1, 5)

    def enroll(name: str, keep_faces: bool) -> float:
        gallery = server.client.gallery(name)
        gallery.create(space="pixels", crop="aligned", keep_faces=keep_faces)
        return median(lambda run: gallery.enroll(str(run), files))

    yield Race(
        "enroll 5 crops, keeping faces", enroll("kept", True), {"not": enroll("plain", False)}
    )
    gallery = server.client.gallery("kept")
    path = f"{gallery.path}/subjects/0/samples/{gallery.subject('0').portrait}/face"
    yield Race("read a kept face", _get(server, path))

"""What encryption at rest costs: the same work on a server with a key and on one without."""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import count, islice
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.report import Race, print_races
from benchmarks.speed.timing import MAX_RUNS, Call, Wire, in_turns, latency, median, once
from facespan.client.sets import body
from testkit.keys import new_key
from testkit.live import Postgres, Server

SUBJECTS, PHOTOS, PROBES = 100_000, 5, 50


def races(folder: Path, seed: int, subjects: int = SUBJECTS) -> Iterator[Race]:
    yield from _on("SQLite", folder / "sqlite", lambda: None, seed, subjects)
    with Postgres() as postgres:
        yield from _on("Postgres", folder / "postgres", postgres.new_database, seed, subjects)


def _on(
    database: str, folder: Path, new_database: Callable[[], str | None], seed: int, subjects: int
) -> Iterator[Race]:
    newcomers = count(subjects)

    def race(task: str, seconds: list[float]) -> Race:
        return Race(f"{task}, on {database}", seconds[0], {"without a key": seconds[1]})

    def both(timing: Callable[[Server], float]) -> list[float]:
        return in_turns(*(partial(timing, server) for server in servers))

    def post(server: Server, path: str, person: int, draw: int = 0) -> Call:
        vectors = inputs.vectors(seed, person, PHOTOS, draw=draw)
        url = f"/v1/galleries/people/{path}"
        return Call.of(server.client.http, "POST", url, **body(files=vectors))

    def import_(server: Server) -> float:
        gallery = server.client.gallery("people").create(
            space="vectors", dimension=inputs.DIMENSION
        )
        return once(lambda: gallery.import_(file))

    def load(server: Server) -> float:
        server.stop()
        call = post(server.start(), "identify", 0, draw=1)
        return once(lambda: Wire(server.port).send(call))

    def identify(server: Server) -> float:
        return latency(server.port, [[post(server, "identify", n, draw=1)] for n in range(PROBES)])

    def enroll(server: Server) -> float:
        wire = Wire(server.port)
        calls = [post(server, f"subjects/s{n}/samples", n) for n in islice(newcomers, MAX_RUNS + 1)]
        return median(lambda run: wire.send(calls[run]))

    folder.mkdir()
    file = inputs.write_gallery(folder / "people.ndjson", seed, subjects)
    with ExitStack() as stack:
        servers = [
            stack.enter_context(
                Server(folder / name, database_url=new_database(), encryption_key=key)
            )
            for name, key in [("encrypted", new_key()), ("plain", None)]
        ]
        yield race(f"import {subjects:,} subjects", [import_(server) for server in servers])
        yield race("load them: the first identify after a restart", both(load))
        yield race(f"identify {PHOTOS} vectors among them", both(identify))
        yield race(f"enroll {PHOTOS} vectors among them", both(enroll))
        plain = servers[1]
        plain.stop()
        plain.env["FACESPAN_ENCRYPTION_KEY"] = new_key()
        job, waits = plain.start().client.encryption(), [0.0]
        Wire(plain.port).send(post(plain, "identify", 0))  # It loads the index.

        def enroll_meanwhile(_progress: float) -> None:
            person = next(newcomers)
            call = post(plain, f"subjects/s{person}/samples", person)
            waits.append(once(lambda: Wire(plain.port).send(call)))

        seconds = once(lambda: job.start().wait(enroll_meanwhile))
        yield Race(f"facespan encrypt of them, on {database}", seconds)
        yield Race(f"the slowest enrollment meanwhile, on {database}", max(waits))


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.speed.encryption", description=__doc__)
    parser.add_argument("--subjects", type=int, default=SUBJECTS)
    with tempfile.TemporaryDirectory() as name:
        print_races(races(Path(name), 0, parser.parse_args().subjects))

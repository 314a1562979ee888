"""The long forms of the fault and load tests, for docs/reference/deployment.md.

    python -m benchmarks.operations [DRILL ...]

Each drill stops at the first broken promise. `disk` mounts a small tmpfs, which needs root.
"""

import argparse
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from facespan.settings import Limits, Settings
from testkit.datasets import SHARED
from testkit.drills import transfer as moving
from testkit.drills.crashes import assert_intact, crash_repeatedly
from testkit.drills.disk import fill_up
from testkit.drills.fuzz import fuzz
from testkit.drills.limits import try_limits
from testkit.drills.memory import heavy_requests, send_at_once
from testkit.drills.overload import overload as overrun
from testkit.drills.replicas import add_at_once, fail_in_turn
from testkit.drills.residue import erase_and_search
from testkit.drills.soak import soak as upload_many
from testkit.drills.stack import running_stack
from testkit.live import Postgres, Server

MODELS = SHARED / "models"


def crashes(folder):
    for name, url in _databases():
        yield name, crash_repeatedly(folder / name, url, rounds=50)


def replicas(folder):
    with running_stack(folder) as stack:
        yield "failures", fail_in_turn(stack, rounds=6, calls=300)
        yield "one subject", add_at_once(stack.client)


def disk(folder):
    with _small_disk() as (path, make_room), Server(folder, data=path) as server:
        yield "sqlite", fill_up(server, make_room)
        assert_intact(path)
    with _small_disk() as (path, make_room), Postgres() as postgres:
        url = postgres.new_database()
        shutil.chown(path, postgres.folder.owner())
        with psycopg.connect(url, autocommit=True) as database:
            database.execute(f"CREATE TABLESPACE small LOCATION '{path}'")
            database.execute("ALTER ROLE facespan SET default_tablespace = small")
        with Server(folder, database_url=url) as server:
            yield "postgres", fill_up(server, make_room)


def erasure(folder):
    with Server(folder) as server:
        yield "sqlite", erase_and_search(server, subjects=10_000, erasures=5000)


def transfer(folder, subjects=100_000):
    """Bare lines go into SQLite, and its export into Postgres."""
    file, rankings = folder / "gallery.ndjson", []
    moving.write_subjects(file, subjects)
    for name, url in _databases():
        with Server(folder / name, database_url=url) as server:
            yield f"{name} import", moving.load(server, file, subjects)
            yield f"{name} restart", moving.restart(server)
            yield f"{name} export", moving.save(server, file)
            rankings.append(moving.rankings(server))
    assert rankings[0] == rankings[1]


def schema(folder):
    for seed, (name, url) in enumerate(_databases()):
        with Server(folder / name, database_url=url, models=MODELS) as server:
            yield name, fuzz(server, 50, "examples,coverage,fuzzing,stateful", seed)


def limits(folder):
    values = Limits(max_request_megapixels=1000)  # Only minutes of decoding reach the default.
    with Server(folder, **values.model_dump()) as server:
        yield from try_limits(server, values, Limits.model_fields, 2500).items()


def memory(folder):
    for workers in 2, 32:
        with Server(folder / str(workers), models=MODELS, workers=workers) as server:
            mixes = heavy_requests(server.client, scale=1)
            mixes["all of those"] = [request for each in mixes.values() for request in each]
            for name, requests in mixes.items():
                figures = send_at_once(server, requests)
                yield f"{workers} workers, {name}", figures
                assert figures["peak_mb"] < 1500


def soak(folder):
    photos = [path.read_bytes() for path in sorted(SHARED.glob("data/lfw/sets/*/*.jpg"))[:200]]
    with (
        Postgres() as postgres,
        Server(folder, database_url=postgres.new_database(), models=MODELS) as server,
    ):
        yield "postgres", upload_many(server, 10_000, photos)


def overload(folder):
    defaults = Settings()
    with Server(folder) as server:
        yield "sqlite", overrun(server, defaults.workers + defaults.max_queue, seconds=20)


DRILLS = [crashes, replicas, disk, erasure, transfer, schema, limits, memory, soak, overload]


def _databases():
    yield "sqlite", None
    with Postgres() as postgres:
        yield "postgres", postgres.new_database()


@contextmanager
def _small_disk():
    """A folder of 20 MB, and a function that enlarges it."""
    with tempfile.TemporaryDirectory() as path:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=20m", "tmpfs", path], check=True)
        try:
            yield Path(path), lambda: subprocess.check_call(["mount", "-oremount,size=80m", path])
        finally:
            subprocess.run(["umount", path], check=True)


def _shown(value):
    if isinstance(value, dict):
        return "(" + ", ".join(f"{key} {_shown(each)}" for key, each in value.items()) + ")"
    if isinstance(value, list):
        return " ".join(map(_shown, value))
    return str(round(value, 3))


def main():
    drills = {drill.__name__: drill for drill in DRILLS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="DRILL", help=", ".join(drills))
    for name in parser.parse_args().names or drills:
        with tempfile.TemporaryDirectory() as folder:
            for part, figures in drills[name](Path(folder)):
                print(f"{name}, {part}: {_shown(figures)}", flush=True)


if __name__ == "__main__":
    main()

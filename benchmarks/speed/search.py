"""A search among a million appearances and among 100,000 visits.

python -m benchmarks.speed.search [--appearances N] [--visits N]
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import faiss
import numpy as np
import orjson
import sqlalchemy as sa
from numpy.typing import NDArray

from benchmarks.speed import timing
from benchmarks.speed.report import Race, print_races
from benchmarks.speed.timing import Call, Wire, apart
from facespan.client import Vectors
from facespan.client.sets import body
from facespan.settings import Settings
from facespan.store import galleries, tables
from facespan.store.arrays import pack
from facespan.store.connecting import connect
from facespan.store.visits.tables import visits as visit_rows
from facespan.subspace.basis import unit
from testkit.appearances import appearance_of
from testkit.datasets import MODELS
from testkit.live import Server

Rows = NDArray[np.float32]

DIMENSION, BATCH = 128, 20_000
# So many people are searched for. Each appears so often, and one more person very often.
SOUGHT, USUAL, OFTEN = 10, 50, 2000
NOISE = 0.6  # Two photos of a person then lie 43 degrees apart.
BASELINE_COSINE = 0.55


class People:
    """Random directions. The last one appears often."""

    def __init__(self, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._centres = self._rng.standard_normal((SOUGHT + 1, DIMENSION))

    def photos(self, person: int, count: int) -> Rows:
        noise = NOISE * self._rng.standard_normal((count, DIMENSION))
        return unit(self._centres[person] + noise).astype(np.float32)

    def strangers(self, count: int) -> Rows:
        return unit(self._rng.standard_normal((count, DIMENSION), np.float32)).astype(np.float32)

    def sought(self) -> Rows:
        return np.vstack(
            [self.photos(n, count) for n, count in enumerate([*[USUAL] * SOUGHT, OFTEN])]
        )


def races(
    folder: Path, seed: int, appearances: int = 1_000_000, visits: int = 100_000
) -> Iterator[Race]:
    """The people who are sought go through the API. Strangers are written to the tables."""
    people, server = People(seed), Server(folder, models=MODELS)
    sought = people.sought()
    with server:
        archive = server.client.gallery("archive").create(archive=True, keep_faces=True)
        archive.add_appearances(appearance_of(f"a{n}", row) for n, row in enumerate(sought))
        for row in sought[: SOUGHT * USUAL]:
            server.client.gallery("default").visits.post("door", Vectors([row], qualities=[1]))
    strangers = people.strangers(appearances - len(sought))
    visitors = people.strangers(visits - SOUGHT * USUAL)
    _add_strangers(Settings(data=server.data), strangers, visitors)

    def post(path: str, photo: Rows) -> Call:
        request = body(files=Vectors(photo, qualities=[1]))
        return Call.of(server.client.http, "POST", f"/v1/galleries/{path}", **request)

    def race(task: str, path: str, probes: list[Rows], rows: Rows, expected: int) -> Race:
        calls = [post(path, probe) for probe in probes]
        for call in calls:
            found = len(orjson.loads(Wire(server.port).send(call))["matches"])
            assert 0.95 * expected <= found <= 1.05 * expected, f"{found} matches of {expected}"
        seconds = timing.latency(server.port, [[call] for call in calls])
        return Race(
            f"{task}, {expected:,} matches", seconds, {"FAISS": apart(_faiss, rows, probes)}
        )

    usual = [people.photos(person, 1) for person in range(SOUGHT)]
    with server:
        task, rows = f"search {appearances:,} appearances", np.vstack([sought, strangers])
        first = timing.once(lambda: Wire(server.port).send(post("archive/search", usual[0])))
        yield race(task, "archive/search", usual, rows, USUAL)
        yield race(task, "archive/search", [people.photos(SOUGHT, 1)], rows, OFTEN)
        yield Race("the first of these after a restart", first)

        task, rows = f"search {visits:,} visits", np.vstack([sought[: SOUGHT * USUAL], visitors])
        first = timing.once(lambda: Wire(server.port).send(post("default/visits/search", usual[0])))
        yield race(task, "default/visits/search", usual, rows, USUAL)
        yield Race("the first of these after a restart", first)
        new = people.strangers(timing.MAX_RUNS + 1)[:, None]
        calls = [[post("default/visits?camera=door", photo)] for photo in new]
        yield Race(
            "record and link an unknown visit among them", timing.latency(server.port, calls)
        )


def _faiss(rows: Rows, probes: list[Rows]) -> float:
    index = faiss.IndexFlatIP(DIMENSION)
    index.add(rows)
    return timing.median(lambda run: index.range_search(probes[run % len(probes)], BASELINE_COSINE))


def _add_strangers(settings: Settings, appearances: Rows, visits: Rows) -> None:
    """They get a basis and no samples, which a search does not read."""
    with closing(connect(settings)) as database, database.write() as connection:
        archive = galleries.lock(connection, galleries.get(connection, "archive"))
        numbers = galleries.recount(
            connection, archive, added=len(appearances), more_searchable=len(appearances)
        )
        _copy_a_row(
            connection,
            tables.subjects,
            appearances,
            lambda n: {
                "number": numbers[n],
                "name": f"stranger {n}",
                "draw": n * 2_654_435_761 % 2**31,  # Spread as the checksums of names are.
                "version": archive.version,
            },
        )
        _copy_a_row(
            connection,
            visit_rows,
            visits,
            lambda n: {"id": f"visit-{n:08}", "visitor": f"visitor-{n}", "revision": n + 1},
        )


def _copy_a_row(
    connection: sa.Connection, table: sa.Table, bases: Rows, own: Callable[[int], dict[str, Any]]
) -> None:
    """One copy of the table's first row for each basis, with its `own` values."""
    (key,) = table.primary_key
    given = {name: sa.bindparam(f"new_{name}") for name in own(0)}
    given["basis"] = sa.bindparam("new_basis", type_=sa.LargeBinary)  # As stored without a key.
    columns = {each.name: each for each in table.c if each is not key} | given
    first = sa.select(*columns.values()).where(key == connection.scalar(sa.func.min(key).select()))
    for start in range(0, len(bases), BATCH):
        rows = [
            {f"new_{name}": value for name, value in (own(n) | {"basis": pack(basis)}).items()}
            for n, basis in enumerate(bases[start : start + BATCH], start)
        ]
        connection.execute(sa.insert(table).from_select(list(columns), first), rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.speed.search", description=__doc__)
    parser.add_argument("--appearances", type=int, default=1_000_000)
    parser.add_argument("--visits", type=int, default=100_000)
    sizes = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        print_races(races(Path(name), 0, sizes.appearances, sizes.visits))

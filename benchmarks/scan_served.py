"""A large gallery on a real server: restart, search, memory and enrollment."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np
import psutil

from benchmarks.scan_galleries import DIMENSION, Gallery
from benchmarks.speed.report import Race
from benchmarks.speed.timing import MAX_RUNS, Call, Wire, latency, once
from facespan.client.sets import body
from facespan.settings import Settings
from facespan.store import galleries, subjects
from facespan.store.connecting import connect
from facespan.store.samples import SampleDetail, Samples, new_ids
from facespan.subspace.basis import Subspace
from testkit.live import Postgres, Server

FEW, BATCH = 100, 2000


@contextmanager
def site(gallery: Gallery, copies: int, postgres: bool) -> Iterator[Server]:
    """A stopped server with the galleries `small` and `large`."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(Postgres()).new_database() if postgres else None
        with Server(folder, database_url=url) as server:
            for name in "small", "large":
                server.client.gallery(name).create(space="vectors", dimension=DIMENSION, rank=3)
        settings = Settings(data=server.data, database_url=url)
        _fill(settings, "small", gallery, FEW)
        _fill(settings, "large", gallery, copies * len(gallery.bases))
        yield server


def races(server: Server, gallery: Gallery, copies: int) -> Iterator[Race]:
    count = f"{copies * len(gallery.bases):,} subjects"

    def post(path: str, vectors: np.ndarray) -> Call:
        return Call.of(server.client.http, "POST", f"/v1/galleries/{path}", **body(files=vectors))

    def enroll(name: str) -> float:
        sets = np.random.default_rng().standard_normal((MAX_RUNS + 1, *gallery.photos.shape[1:]))
        paths = (f"{name}/subjects/new-{time.time_ns()}/samples" for _ in sets)
        return latency(server.port, [[call] for call in map(post, paths, sets)])

    def seen(name: str) -> float:
        """Enrolling leaves the index to catch up, so this is what the next search pays."""
        photos, rng = gallery.probe_photos[0], np.random.default_rng()
        jobs = [
            [
                post(f"{name}/subjects/{number}/samples", rng.standard_normal((1, DIMENSION))),
                post(f"{name}/identify?top_k=10", photos),
            ]
            for number in range(MAX_RUNS + 1)
        ]
        return latency(server.port, jobs)

    with ExitStack() as stack:
        restart = once(lambda: stack.enter_context(server))
        searches = [post("large/identify?top_k=10", photos) for photos in gallery.probe_photos]
        restart += once(lambda: Wire(server.port).send(searches[0]))
        yield Race(f"identify among {count}", latency(server.port, [[call] for call in searches]))
        yield Race("a write and then that identify", seen("large"))
        yield Race(f"from a restart to the first answer among {count}", restart)
        yield Race(f"enroll among {count}", enroll("large"), {f"among {FEW}": enroll("small")})
        resident = psutil.Process(server.process.pid).memory_info().rss
    bases = copies * sum(basis.nbytes for basis in gallery.bases)
    yield Race(f"resident with {count}", resident, {"the bases": bases}, unit="MB")


def _fill(settings: Settings, name: str, gallery: Gallery, count: int) -> None:
    """Write to the store directly, which is quicker than an import.

    Each time the gallery's people run out, they are used again with their coordinates shifted.
    """

    def draft(number: int) -> subjects.SubjectDraft:
        shift, person = divmod(number, len(gallery.bases))
        photos, basis = (
            np.roll(rows[person], shift, axis=1) for rows in (gallery.photos, gallery.bases)
        )
        ids = new_ids(len(photos))
        samples = Samples(photos, [SampleDetail(id_, source) for source, id_ in enumerate(ids)])
        return subjects.SubjectDraft(
            str(number), {}, time.time(), samples, Subspace(basis, len(photos))
        )

    with closing(connect(settings)) as database:
        for first in range(0, count, BATCH):
            drafts = [draft(number) for number in range(first, min(first + BATCH, count))]
            with database.write() as connection:
                stored = galleries.get(connection, name)
                subjects.insert(connection, galleries.lock(connection, stored), drafts)

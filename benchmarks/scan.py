"""The exact scan beside FAISS, one read of the bases, a scipy loop and the bare matrix product.

python -m benchmarks.scan [CASE ...]
"""

import argparse
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
from scipy.linalg import subspace_angles
from threadpoolctl import threadpool_limits

from benchmarks import scan_served
from benchmarks.scan_galleries import (
    PHOTOS,
    Gallery,
    embedding_gallery,
    pixel_gallery,
    random_gallery,
)
from benchmarks.speed import peers
from benchmarks.speed.report import Race, print_races
from benchmarks.speed.timing import IDLE_SECONDS, apart, median
from facespan.search.index import Index
from facespan.search.scan.scanner import Scanner
from facespan.settings import Settings
from facespan.subspace.angles import Panel

Probe = TypeVar("Probe")

TOP_K, FEW, SUBJECTS, PIXEL_SUBJECTS = 10, 100, 100_000, 5000
MIXED_RANKS = (1, 2, 3, 4, 5)
# The scipy loop takes seconds, so it is timed on this many subjects and scaled up.
LOOP_SAMPLE = 100


def in_process() -> Iterator[Race]:
    yield Race("scan 100 subjects", scan_seconds(random_gallery(FEW, (3,))))
    yield beside_faiss("scan 100,000 subjects, rank 3 by 3", random_gallery(SUBJECTS, (3,)))
    yield beside_faiss("the same, ranks 1-5 by 5", random_gallery(SUBJECTS, MIXED_RANKS))
    yield beside_faiss("the same, full rank, 10 by 5", random_gallery(SUBJECTS, (PHOTOS,)))
    real = embedding_gallery(SUBJECTS, MIXED_RANKS)
    yield beside_faiss("the same, blended from real faces, ranks 1-5 by 1-5", real)
    yield beside_scipy("scan 5,000 in `pixels`, rank 20 by 6", pixel_gallery(PIXEL_SUBJECTS))


def over_http(copies: int = 1, postgres: bool = False) -> Iterator[Race]:
    gallery = random_gallery(SUBJECTS, (3,))
    with scan_served.site(gallery, copies, postgres) as server:
        search, *others = scan_served.races(server, gallery, copies)
    if copies == 1:
        search = replace(search, baselines={"FAISS flat": faiss_seconds(gallery)})
    yield from (search, *others)


CASES: dict[str, Callable[[], Iterable[Race]]] = {
    "process": in_process,
    "http": over_http,
    "postgres": partial(over_http, postgres=True),
    "million": partial(over_http, copies=10),
}


def beside_faiss(task: str, gallery: Gallery) -> Race:
    rows = np.concatenate(gallery.bases)
    baselines = {
        "FAISS flat": faiss_seconds(gallery),
        "one read of the bases": _seconds(lambda probe: rows @ probe[0], gallery.probes),
    }
    return Race(task, scan_seconds(gallery), baselines)


def beside_scipy(task: str, gallery: Gallery) -> Race:
    rows, sample = np.concatenate(gallery.bases), gallery.bases[:LOOP_SAMPLE]
    with threadpool_limits(1):  # Threads only slow down matrices this small.
        loop = _seconds(
            lambda probe: [subspace_angles(basis.T, probe.T) for basis in sample], gallery.probes
        )
    baselines = {
        "scipy loop": loop * len(gallery.bases) / len(sample),
        "bare product": _seconds(lambda probe: rows @ probe.T, gallery.probes),
    }
    return Race(task, scan_seconds(gallery), baselines)


def faiss_seconds(gallery: Gallery) -> float:
    return apart(peers.faiss_seconds, gallery.photos, gallery.probe_photos, TOP_K)[0]


def scan_seconds(gallery: Gallery) -> float:
    """As in the server: BLAS on one thread, and the scanner on one for each core."""
    index = Index(gallery.photos.shape[-1])
    index.update(dict(enumerate(gallery.bases)))
    with closing(Scanner(Settings().workers)) as scanner, threadpool_limits(1):
        nearest = partial(scanner.nearest, index.pages, top_k=TOP_K)
        _check_against_brute_force(gallery, nearest)
        return _seconds(nearest, gallery.probes)


def _check_against_brute_force(gallery: Gallery, nearest: Callable[..., list]) -> None:
    """For an enrolled person and a stranger. Brute force is in float32, hence the tolerance."""
    probes = [gallery.probes[0], gallery.probes[-1]]
    for probe, angles in zip(probes, Panel(gallery.bases).minimal_angles(probes), strict=True):
        ids, found = zip(*((hit.subject_id, hit.angle) for hit in nearest(probe)), strict=True)
        for expected in angles[list(ids)], np.sort(angles)[:TOP_K]:
            np.testing.assert_allclose(np.cos(found), np.cos(expected), atol=3e-6)


def _seconds(search: Callable[[Probe], object], probes: Sequence[Probe]) -> float:
    """The median time of a search, taking the probes in turn."""
    time.sleep(IDLE_SECONDS)  # The threads of whatever ran before may still be spinning.
    return median(lambda run: search(probes[run % len(probes)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    cases = parser.parse_args().cases or CASES
    if unknown := set(cases) - set(CASES):
        parser.error(f"there is no case {', '.join(unknown)}")
    for case in cases:
        print_races(CASES[case]())


if __name__ == "__main__":
    main()

"""The exact nearest subjects by minimal principal angle: bound in 16 bits, refine in float64."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from facespan.search.scan.angles import smallest_angles
from facespan.search.scan.blocks import Blocks, Positions
from facespan.search.scan.bounds import BATCH_VALUES, shortlist
from facespan.search.scan.pages import Page
from facespan.search.scan.products import fastest
from facespan.subspace.basis import Basis

# The most products that a thread holds at once. A larger gallery is scanned in several rounds.
ROUND_VALUES = 2**22


@dataclass(frozen=True)
class Hit:
    subject_id: int
    angle: float


def best(hits: Iterable[Hit], top_k: int) -> list[Hit]:
    """The hits with the smallest angles, ascending, ties by id."""
    return heapq.nsmallest(top_k, hits, key=lambda hit: (hit.angle, hit.subject_id))


class Scanner:
    """Scans pages, on several threads if there are many. Any thread may call it."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._pool = ThreadPoolExecutor(max(1, threads - 1), thread_name_prefix="scan")

    def nearest(self, pages: Sequence[Page], probe: Basis, top_k: int) -> list[Hit]:
        rows = sum(page.used for page in pages)
        multiply, rounds = fastest(rows, probe.shape[1]), -(-rows * len(probe) // ROUND_VALUES)
        hits: list[Hit] = []

        def scan(first: int) -> None:
            some = pages[first::rounds]
            blocks = Blocks(some, probe, multiply)
            self._share(blocks.fill, len(some))
            hits.extend(best(_refine(blocks, shortlist(blocks, top_k), probe), top_k))

        self._share(scan, min(rounds, len(pages)))
        return best(hits, top_k)

    def close(self) -> None:
        self._pool.shutdown()

    def _share(self, job: Callable[[int], None], count: int) -> None:
        """Do `count` jobs. The caller works too, so it never waits behind another scan."""
        numbers = iter(range(count))

        def work() -> None:
            for number in numbers:
                job(number)

        others = [self._pool.submit(work) for _ in range(min(self._threads, count) - 1)]
        work()
        for other in others:
            if not other.cancel():
                other.result()


def _refine(blocks: Blocks, positions: Positions, probe: Basis) -> Iterator[Hit]:
    ranks = blocks.ranks[positions]
    for rank in set(ranks.tolist()):
        alike = positions[ranks == rank].tolist()
        size = max(1, BATCH_VALUES // (max(rank, len(probe)) * probe.shape[1]))
        for start in range(0, len(alike), size):
            ids, bases = zip(*map(blocks.subject, alike[start : start + size]), strict=True)
            yield from map(Hit, ids, smallest_angles(np.array(bases), probe).tolist())

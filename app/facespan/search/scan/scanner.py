"""The nearest subjects by minimal principal angle: shortlist in integers, refine in float64."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from facespan.search.scan import bounds
from facespan.search.scan.angles import smallest_angles
from facespan.search.scan.bounds import Cosines, Query, Slots
from facespan.search.scan.fixed_point import join
from facespan.search.scan.pages import Page
from facespan.subspace.basis import Basis

# numba takes seconds and 150 MB. Below 8 MB of bases it would save a scan 2 ms at most.
MIN_COMPILED_VALUES = 2**21
# How many values of bases to refine at once, so that they stay in the second-level cache.
BATCH_VALUES = 2**16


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
        if not pages:
            return []
        query = Query.of(probe, top_k, pages)
        shortlist = _shortlist_function(sum(page.used for page in pages) * probe.shape[1])
        waiting = iter(pages)
        found: list[tuple[Page, Slots, Cosines]] = []

        def scan() -> Cosines:
            leaders = np.zeros(top_k)
            for page in waiting:
                found.append((page, *shortlist(page, query, leaders)))
            return leaders

        # The caller works too, so it never waits behind another scan.
        helpers = [self._pool.submit(scan) for _ in range(min(self._threads, len(pages)) - 1)]
        leaders = [scan(), *(helper.result() for helper in helpers if not helper.cancel())]
        cutoff = query.cutoff(np.concatenate(leaders))
        near = [
            (page, slot)
            for page, slots, cosines in found
            for slot in slots[cosines >= cutoff].tolist()
        ]
        return best(_refine(near, probe), top_k)

    def close(self) -> None:
        self._pool.shutdown()


def _shortlist_function(values: int) -> Callable[[Page, Query, Cosines], tuple[Slots, Cosines]]:
    if values < MIN_COMPILED_VALUES:
        return bounds.shortlist
    from facespan.search.scan import compiled

    return compiled.shortlist


def _refine(subjects: Iterable[tuple[Page, int]], probe: Basis) -> Iterator[Hit]:
    by_rank = defaultdict(list)
    for page, slot in subjects:
        high, low = page.halves(slot)
        by_rank[len(high)].append((int(page.ids[slot]), high, low))
    for rank, alike in by_rank.items():
        size = max(1, BATCH_VALUES // (max(rank, len(probe)) * probe.shape[1]))
        for start in range(0, len(alike), size):
            ids, highs, lows = zip(*alike[start : start + size], strict=True)
            angles = smallest_angles(join(np.array(highs), np.array(lows)), probe)
            yield from map(Hit, ids, angles.tolist())

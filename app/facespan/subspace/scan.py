"""The exact nearest subjects by minimal principal angle: bound in float32, refine in float64."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from facespan.subspace.basis import Basis
from facespan.subspace.scan_angles import smallest_angles
from facespan.subspace.scan_bounds import Contender, shortlist
from facespan.subspace.scan_pages import Page

# How many pages one thread takes at a time, which bounds the products that it holds.
MAX_SHARE = 32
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
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="scan")

    def nearest(self, pages: Sequence[Page], probe: Basis, top_k: int) -> list[Hit]:
        narrow_down = partial(shortlist, probe=np.ascontiguousarray(probe), top_k=top_k)
        shares = self._shares(pages)
        run = self._pool.map if len(shares) > 1 else map
        contenders = [contender for found in run(narrow_down, shares) for contender in found]
        bar = min(heapq.nlargest(top_k, (each.at_least for each in contenders)), default=0)
        return best(_refine((each for each in contenders if each.at_most >= bar), probe), top_k)

    def close(self) -> None:
        self._pool.shutdown()

    def _shares(self, pages: Sequence[Page]) -> list[Sequence[Page]]:
        """The pages, dealt out in equal shares and as many for each thread."""
        rounds = -(-len(pages) // (MAX_SHARE * self._threads))
        count = min(rounds * self._threads, len(pages))
        return [pages[first::count] for first in range(count)]


def _refine(contenders: Iterable[Contender], probe: Basis) -> Iterator[Hit]:
    by_rank = defaultdict(list)
    for contender in contenders:
        by_rank[int(contender.page.ranks[contender.slot])].append(contender)
    for rank, group in by_rank.items():
        size = max(1, BATCH_VALUES // (rank * probe.shape[1]))
        for start in range(0, len(group), size):
            batch = group[start : start + size]
            angles = smallest_angles(
                np.array([each.page.basis(each.slot) for each in batch]), probe
            )
            for each, angle in zip(batch, angles.tolist(), strict=True):
                yield Hit(int(each.page.ids[each.slot]), angle)

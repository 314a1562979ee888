"""Narrowing pages down to the few subjects that can be among the nearest to a probe.

A subject's block is the product of its basis with the probe's. The largest eigenvalue of the
block's Gram matrix G is the squared cosine of the minimal angle, and for every m it is at most
trace(G^m)^(1/m). That bound costs next to nothing for m = 1, where it is the block's energy, and
closes in on the eigenvalue each time G is squared.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from facespan.subspace.basis import Basis
from facespan.subspace.scan_pages import LANES, Page, slab_shape

# The most by which float32 rounds one operation.
ROUNDOFF = 2.0**-24
# Further roundings to allow for: stored bases are orthonormal only to float32 precision.
STORAGE_ROUNDINGS = 8
# Solving this many eigenproblems takes no longer than another round of bounds.
FEW = 16
# Each batch is this much larger than the one before, since the bar rises ever more slowly.
GROWTH = 16
# G^32 tells cosines apart unless a subject's two best directions are within a few percent.
SQUARINGS = 5
# How many values of blocks to work on at once, so that they stay in the second-level cache.
BATCH_VALUES = 2**17

Positions = NDArray[np.intp]


@dataclass(frozen=True)
class Contender:
    """A subject, and an interval that holds the cosine of its minimal angle."""

    page: Page
    slot: int
    at_least: float
    at_most: float


def shortlist(pages: Sequence[Page], probe: Basis, top_k: int) -> list[Contender]:
    """The `top_k` nearest subjects of the pages, and all that float32 cannot tell from them."""
    blocks = _Blocks(pages, probe)
    energies = blocks.energies()
    leaders = _Leaders(blocks, top_k)

    # 1. The subjects with the most energy are likely to be near, and set a first bar.
    size = min(max(top_k, FEW), blocks.batch_size, len(energies))
    seeds = np.flatnonzero(energies >= np.partition(energies, -size)[-size])[:size]
    leaders.consider(seeds)
    energies[seeds] = -1

    # 2. The others follow by energy, for as long as that reaches the rising bar.
    waiting = np.flatnonzero(energies >= leaders.bar**2)
    waiting = waiting[np.argsort(-energies[waiting])]
    while len(waiting) and energies[waiting[0]] >= leaders.bar**2:
        size = min(size * GROWTH, blocks.batch_size)
        batch, waiting = waiting[:size], waiting[size:]
        leaders.consider(batch[energies[batch] >= leaders.bar**2])
    return leaders.contenders()


class _Blocks:
    """The product of a probe with every subject of some pages. Subjects go by position."""

    def __init__(self, pages: Sequence[Page], probe: Basis) -> None:
        self._pages, self._probe = pages, probe
        self._firsts = list(accumulate((len(page.ids) for page in pages), initial=0))
        tiles = list(accumulate((page.used_tiles for page in pages), initial=0))
        self._products = np.empty((tiles[-1], len(probe), LANES), np.float32)
        starts = []
        for page, (first, stop) in zip(pages, pairwise(tiles), strict=True):
            page.multiply(probe, out=self._products[first:stop])
            starts.append(page.starts + first * LANES)
        self._starts = np.concatenate(starts)
        self._ranks = np.concatenate([page.ranks for page in pages])
        self._top_rank = int(self._ranks.max())
        self.batch_size = max(1, BATCH_VALUES // (self._top_rank * len(probe)))

    def rounding_error(self) -> float:
        """The most by which float32 can have moved a cosine, in the worst case.

        Each addition adds a rounding to an entry of a block (Higham, Accuracy and Stability of
        Numerical Algorithms, 3.1), and a singular value moves by at most the norm of the errors.
        """
        rank, dimension = self._probe.shape
        roundings = sum(slab_shape(dimension)) + rank + self._top_rank + STORAGE_ROUNDINGS
        return float(roundings) * ROUNDOFF * sqrt(rank * self._top_rank)

    def energies(self) -> NDArray[np.float32]:
        # Unowned columns count towards the subject before them, which only loosens its bound.
        by_column = np.einsum("tpl,tpl->tl", self._products, self._products).ravel()
        return np.add.reduceat(by_column, self._starts)

    def grams(self, positions: Positions) -> NDArray[np.float64]:
        """The Gram matrix of each block, on its shorter side. Zero rows pad lower ranks."""
        ranks = self._ranks[positions, None]
        steps = np.arange(ranks.max())
        owned = steps < ranks
        tile, lane = np.divmod(self._starts[positions, None] + steps * owned, LANES)
        blocks = self._products[tile, :, lane].astype(np.float64)
        blocks[~owned] = 0
        return blocks @ blocks.mT if len(steps) < len(self._probe) else blocks.mT @ blocks

    def locate(self, position: int) -> tuple[Page, int]:
        number = bisect_right(self._firsts, position) - 1
        return self._pages[number], position - self._firsts[number]


class _Leaders:
    """The nearest subjects among those considered so far."""

    def __init__(self, blocks: _Blocks, top_k: int) -> None:
        self._blocks, self._top_k, self._slack = blocks, top_k, blocks.rounding_error()
        self._positions, self._cosines = np.empty(0, np.intp), np.empty(0)
        self.bar = 0.0
        """A subject whose cosine comes out lower is surely behind `top_k` others."""

    def consider(self, batch: Positions) -> None:
        grams = self._blocks.grams(batch)
        passed = _sieve(grams, self.bar**2)
        positions = np.concatenate([self._positions, batch[passed]])
        cosines = np.concatenate([self._cosines, np.sqrt(np.linalg.eigvalsh(grams[passed])[:, -1])])
        if len(cosines) >= self._top_k:
            last = np.partition(cosines, -self._top_k)[-self._top_k]
            self.bar = max(0.0, float(last) - 2 * self._slack)
        near = cosines >= self.bar
        self._positions, self._cosines = positions[near], cosines[near]

    def contenders(self) -> list[Contender]:
        return [
            Contender(*self._blocks.locate(position), cosine - self._slack, cosine + self._slack)
            for position, cosine in zip(
                self._positions.tolist(), self._cosines.tolist(), strict=True
            )
        ]


def _sieve(grams: NDArray[np.float64], bar: float) -> Positions:
    """Which of the matrices may have an eigenvalue that reaches the bar."""
    passed = np.arange(len(grams))
    for _ in range(SQUARINGS):
        if len(passed) <= FEW:
            break
        grams, bar = grams @ grams, bar**2
        reaches = np.einsum("nii->n", grams) >= bar
        grams, passed = grams[reaches], passed[reaches]
    return passed

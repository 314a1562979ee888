"""Reduce a page to the few subjects that can be among the nearest.

A subject's block is its basis times the probe's. The largest eigenvalue of the block's Gram matrix
G is the squared cosine of the minimal angle, and for every m it is at most trace(G^m)^(1/m). For
m = 1 that is the block's sum of squares, its energy, and it tightens each time G is squared.

This is the numpy version, for galleries too small to wait for a compiler; see compiled.py.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import acos, cos, pi
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facespan.search.scan.fixed_point import ONE, Half, angle_error, length_error, split
from facespan.search.scan.pages import Page, aligned
from facespan.subspace.basis import Basis

Slots = NDArray[np.intp]
Cosines = NDArray[np.float64]

PRODUCT_UNIT = ONE**-2
# The most by which float32 has changed the length of a vector in a stored basis.
STORAGE_ERROR = 16 * 2.0**-24
# Solving this many eigenproblems takes no longer than another round of bounds.
FEW = 32
# G^64 tells cosines apart unless a subject's two best directions are within a few percent.
SQUARINGS = 6


@dataclass(frozen=True)
class Query:
    """A probe's high half, and the error of any cosine that is computed from high halves."""

    probe: Half
    top_k: int
    angle_error: float
    length_error: float

    @classmethod
    def of(cls, probe: Basis, top_k: int, pages: Sequence[Page]) -> Self:
        high, dimension = aligned(split(probe)[0], len(probe)), probe.shape[1]
        top_rank = max(page.top_rank for page in pages)
        return cls(
            high,
            top_k,
            angle_error(len(probe), dimension) + angle_error(top_rank, dimension),
            length_error(high[None]) + max(page.length_error for page in pages) + STORAGE_ERROR,
        )

    def cutoff(self, cosines: Cosines) -> float:
        """Given some subjects' cosines, the cosine under which one is not among the nearest."""
        if len(cosines) < self.top_k:
            return 0
        last = float(np.partition(cosines, -self.top_k)[-self.top_k])
        return farther_than(last, self.angle_error, self.length_error)


def farther_than(cosine: float, angle_error: float, length_error: float) -> float:
    """The computed cosine under which a subject is truly farther than one with this cosine.

    Both cosines carry quantisation error, so it is subtracted twice.
    """
    angle = acos(min(1.0, cosine * (1 - length_error))) + 2 * angle_error
    return cos(angle) * (1 - length_error) if angle < pi / 2 else 0.0


def shortlist(page: Page, query: Query, leaders: Cosines) -> tuple[Slots, Cosines]:
    """The subjects that may be among the nearest, and an upper bound on the cosine of each.

    `leaders` holds the `top_k` largest cosines so far, ascending, and is updated.
    """
    products = page.high[: page.used].astype(np.float64) @ (query.probe.T * PRODUCT_UNIT)
    # The rows of a removed subject count towards the one before it, which only loosens its bound.
    energies = np.add.reduceat(np.einsum("ij,ij->i", products, products), page.starts)
    # The subjects with the most energy are likely to be near, so they go first and set a cutoff.
    count = min(max(2 * query.top_k, FEW), len(energies))
    order = np.argpartition(-energies, count - 1)
    slots, cosines = [], []
    for batch in order[:count], order[count:]:
        cutoff = query.cutoff(leaders) ** 2
        batch = batch[energies[batch] >= cutoff]
        ranks = page.ranks[batch]
        for rank in set(ranks.tolist()):
            alike = batch[ranks == rank]
            blocks = products[page.starts[alike, None] + np.arange(rank)]
            grams = blocks @ blocks.mT if rank < len(query.probe) else blocks.mT @ blocks
            passed = _may_reach(grams, cutoff)
            slots.append(alike[passed])
            cosines.append(np.sqrt(np.linalg.eigvalsh(grams[passed])[:, -1]))
            leaders[:] = np.sort(np.concatenate([leaders, cosines[-1]]))[-len(leaders) :]
    return np.concatenate([order[:0], *slots]), np.concatenate([leaders[:0], *cosines])


def _may_reach(grams: NDArray[np.float64], cutoff: float) -> Slots:
    """Which of the matrices may have an eigenvalue that reaches the cutoff."""
    passed = np.arange(len(grams))
    for _ in range(SQUARINGS):
        if len(passed) <= FEW:
            break
        cutoff = cutoff**2
        reaches = np.einsum("nij,nij->n", grams, grams) >= cutoff  # The trace of the square.
        grams, passed = grams[reaches], passed[reaches]
        grams = grams @ grams
    return passed

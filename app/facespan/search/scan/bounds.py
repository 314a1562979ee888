"""Narrowing a scan down to the few subjects that can be among the nearest.

The largest eigenvalue of a block's Gram matrix G is the squared cosine of the minimal angle, and
for every m it is at most trace(G^m)^(1/m). That bound is free for m = 1, where it is the block's
energy, and closes in on the eigenvalue each time G is squared.
"""

import numpy as np
from numpy.typing import NDArray

from facespan.search.scan.blocks import Blocks, Positions

# Solving this many eigenproblems takes no longer than another round of bounds.
FEW = 32
# Each batch is this much larger than the one before, since the bar rises ever more slowly.
GROWTH = 8
# G^64 tells cosines apart unless a subject's two best directions are within a few percent.
SQUARINGS = 6
# How many values of blocks to work on at once, so that they stay in the second-level cache.
BATCH_VALUES = 2**16


def shortlist(blocks: Blocks, top_k: int) -> Positions:
    """The `top_k` nearest subjects, and all that rounding cannot tell from them."""
    energies, leaders = blocks.energies, _Leaders(blocks, top_k)
    largest_batch = max(1, BATCH_VALUES // blocks.largest)

    # 1. The subject with the most energy in each section is likely to be near. They set a bar.
    size = min(max(2 * top_k, FEW), largest_batch, len(energies))
    length = len(energies) // size
    seeds = energies[: size * length].reshape(size, length).argmax(1) + length * np.arange(size)
    leaders.consider(seeds)

    # 2. The others follow by energy, for as long as that reaches the rising bar.
    hopeful = energies >= leaders.bar**2
    hopeful[seeds] = False
    waiting = np.flatnonzero(hopeful)
    waiting = waiting[np.argsort(-energies[waiting])]
    while len(waiting) and energies[waiting[0]] >= leaders.bar**2:
        size = min(size * GROWTH, largest_batch)
        batch, waiting = waiting[:size], waiting[size:]
        leaders.consider(batch[energies[batch] >= leaders.bar**2])
    return leaders.positions


class _Leaders:
    """The nearest subjects among those considered so far."""

    def __init__(self, blocks: Blocks, top_k: int) -> None:
        self._blocks, self._top_k = blocks, top_k
        self._cosines = np.empty(0)
        self.positions: Positions = np.empty(0, np.intp)
        self.bar = 0.0
        """A subject whose cosine comes out lower is surely behind `top_k` others."""

    def consider(self, batch: Positions) -> None:
        grams = self._blocks.grams(batch)
        passed = _sieve(grams, self.bar**2)
        positions = np.concatenate([self.positions, batch[passed]])
        cosines = np.concatenate([self._cosines, np.sqrt(np.linalg.eigvalsh(grams[passed])[:, -1])])
        if len(cosines) >= self._top_k:
            last = float(np.partition(cosines, -self._top_k)[-self._top_k])
            self.bar = self._blocks.surely_behind(last)
        near = cosines >= self.bar
        self.positions, self._cosines = positions[near], cosines[near]


def _sieve(grams: NDArray[np.float64], bar: float) -> Positions:
    """Which of the matrices may have an eigenvalue that reaches the bar."""
    passed = np.arange(len(grams))
    for _ in range(SQUARINGS):
        if len(passed) <= FEW:
            break
        bar = bar**2
        reaches = np.einsum("nij,nij->n", grams, grams) >= bar  # The trace of the square.
        grams, passed = grams[reaches], passed[reaches]
        grams = grams @ grams
    return passed

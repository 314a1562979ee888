"""A probe's products with the bases of some pages, subject by subject."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from facespan.subspace.basis import Basis
from facespan.subspace.scan_pages import Page, aligned_rows
from facespan.subspace.scan_products import Multiply, additions

# The most by which float32 rounds one operation.
ROUNDOFF = 2.0**-24
# Further roundings to allow for: stored bases are orthonormal only to float32 precision.
STORAGE_ROUNDINGS = 8

Positions = NDArray[np.intp]
"""Subjects, counted through the pages."""


class Blocks:
    """A subject's block is its basis times the probe's. Its energy is the block's sum of squares.

    They are ready once `fill` has been called for each page, from any threads.
    """

    def __init__(self, pages: Sequence[Page], probe: Basis, multiply: Multiply) -> None:
        self._pages, self._multiply = pages, multiply
        self._probe = aligned_rows(*probe.shape)
        self._probe[:] = probe
        self._firsts = list(accumulate((len(page.ids) for page in pages), initial=0))
        self._first_rows = list(accumulate((page.used for page in pages), initial=0))
        self._products = np.empty((self._first_rows[-1], len(probe)), np.float32)
        self._starts = np.concatenate(
            [page.starts + row for page, row in zip(pages, self._first_rows, strict=False)]
        )
        self.ranks = np.concatenate([page.ranks for page in pages])
        self.energies = np.empty(len(self.ranks), np.float32)
        self.largest = len(probe) * int(self.ranks.max())
        """How many values the largest block has."""

    def fill(self, number: int) -> None:
        page = self._pages[number]
        products = self._products[self._first_rows[number] : self._first_rows[number + 1]]
        energies = self.energies[self._firsts[number] : self._firsts[number + 1]]
        self._multiply(page.rows[: page.used], page.starts, self._probe, products, energies)

    def rounding_error(self) -> float:
        """The most by which float32 can have moved a cosine, in the worst case.

        Each addition adds a rounding to an entry of a block, and a singular value moves by at
        most the norm of the errors. Summing the squares adds one more for each value.
        """
        by_entry = additions(self._probe.shape[1]) + STORAGE_ROUNDINGS
        return ROUNDOFF * (by_entry * sqrt(self.largest) + self.largest)

    def grams(self, positions: Positions) -> NDArray[np.float64]:
        """The Gram matrix of each block, on its shorter side. Zero rows pad lower ranks."""
        ranks = self.ranks[positions, None]
        steps = np.arange(ranks.max())
        owned = steps < ranks
        rows = self._starts[positions, None] + steps * owned
        blocks = self._products.take(rows, axis=0).astype(np.float64)
        blocks[~owned] = 0
        return blocks @ blocks.mT if len(steps) < len(self._probe) else blocks.mT @ blocks

    def subject(self, position: int) -> tuple[int, Basis]:
        """A subject's id and basis."""
        number = bisect_right(self._firsts, position) - 1
        page, slot = self._pages[number], position - self._firsts[number]
        return int(page.ids[slot]), page.basis(slot)

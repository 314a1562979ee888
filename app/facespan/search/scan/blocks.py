"""A probe's products with the bases of some pages, subject by subject."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from math import acos, cos, pi

import numpy as np
from numpy.typing import NDArray

from facespan.search.scan.fixed_point import split, stretch, turn
from facespan.search.scan.pages import Page, aligned
from facespan.search.scan.products import PRODUCT_UNIT, Multiply
from facespan.subspace.basis import Basis

# The most by which float32 rounds one operation.
ROUNDOFF = 2.0**-24
# Roundings besides those of summing a block's squares: in the stored bases, and in scaling.
OTHER_ROUNDINGS = 16

Positions = NDArray[np.intp]
"""Subjects, counted through the pages."""


class Blocks:
    """A subject's block is its basis times the probe's. Its energy bounds its squared cosine.

    Both come from high halves. They are ready once `fill` has run for each page, on any threads.
    """

    def __init__(self, pages: Sequence[Page], probe: Basis, multiply: Multiply) -> None:
        self._pages, self._multiply = pages, multiply
        self._probe = aligned(split(probe)[0], len(probe))
        self._firsts = list(accumulate((len(page.ids) for page in pages), initial=0))
        self._first_rows = list(accumulate((page.used for page in pages), initial=0))
        self._products = np.empty((self._first_rows[-1], len(probe)), np.int32)
        self._starts = np.concatenate(
            [page.starts + row for page, row in zip(pages, self._first_rows, strict=False)]
        )
        self.ranks = np.concatenate([page.ranks for page in pages])
        self.energies = np.empty(len(self.ranks), np.float32)
        top_rank = int(self.ranks.max())
        self.largest = len(probe) * top_rank
        """How many values the largest block has."""
        self._turn = turn(*probe.shape) + turn(top_rank, probe.shape[1])
        self._stretch = (
            stretch(self._probe[None])
            + max(page.stretch for page in pages)
            + (self.largest + OTHER_ROUNDINGS) * ROUNDOFF
        )

    def fill(self, number: int) -> None:
        page = self._pages[number]
        products = self._products[self._first_rows[number] : self._first_rows[number + 1]]
        energies = self.energies[self._firsts[number] : self._firsts[number + 1]]
        self._multiply(page.high[: page.used], page.starts, self._probe, products, energies)

    def surely_behind(self, cosine: float) -> float:
        """Given one subject's cosine by its block, the cosine under which others are truly farther.

        Rounding may have flattered the one and also wronged the other.
        """
        angle = acos(min(1, cosine * (1 - self._stretch))) + 2 * self._turn
        return cos(angle) * (1 - self._stretch) if angle < pi / 2 else 0

    def grams(self, positions: Positions) -> NDArray[np.float64]:
        """The Gram matrix of each block, on its shorter side. Zero rows pad lower ranks."""
        ranks = self.ranks[positions, None]
        steps = np.arange(ranks.max())
        owned = steps < ranks
        rows = self._starts[positions, None] + steps * owned
        blocks: NDArray[np.float64] = self._products.take(rows, axis=0) * PRODUCT_UNIT
        blocks[~owned] = 0
        return blocks @ blocks.mT if len(steps) < len(self._probe) else blocks.mT @ blocks

    def subject(self, position: int) -> tuple[int, NDArray[np.float64]]:
        """A subject's id and basis."""
        number = bisect_right(self._firsts, position) - 1
        page, slot = self._pages[number], position - self._firsts[number]
        return int(page.ids[slot]), page.basis(slot)

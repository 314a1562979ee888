"""`bounds.shortlist` as one compiled pass over a page, for large galleries.

It reads the 8-bit rows first, and the high halves only of the subjects that those cannot exclude.
Importing this module loads numba.
"""

from collections.abc import Callable
from functools import cache
from math import sqrt
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from facespan.search.scan.bounds import PRODUCT_UNIT, Cosines, Query, Slots, farther_than
from facespan.search.scan.fixed_point import Half
from facespan.search.scan.pages import Page

Function = TypeVar("Function", bound=Callable[..., Any])
Floats = NDArray[np.float64]
Integers = NDArray[np.int32]

# The bounds on an eigenvalue are tightened until they differ by this share.
TOLERANCE = 1e-9
# Allowed for the probe's own length, and for float32 in measuring the error of the coarse rows.
COARSE_SAFETY = 1.01


def _jit(**options: Any) -> Callable[[Function], Function]:
    # No function here allocates, so numba need not count references to arrays in the inner loops.
    options |= {"nogil": True, "fastmath": True, "error_model": "numpy", "_nrt": False}
    return cast(Callable[[Function], Function], numba.njit(**options))


_farther_than = _jit()(farther_than)


def shortlist(page: Page, query: Query, leaders: Cosines) -> tuple[Slots, Cosines]:
    slots, cosines = np.empty(len(page.ids), np.intp), np.empty(len(page.ids))
    block = np.empty(page.top_rank * len(query.probe))
    grams = np.empty(2 * min(page.top_rank, len(query.probe)) ** 2)
    errors = page.coarse_error * COARSE_SAFETY, query.angle_error, query.length_error
    count = _scan_function(page.high.shape[1], page.coarse.shape[1] > 0)(
        page.coarse, page.scales, page.high, page.starts, page.ranks,
        query.probe, errors, block, grams, leaders, slots, cosines,
    )  # fmt: skip
    return slots[:count], cosines[:count]


@cache
def _scan_function(dimension: int, has_coarse: bool) -> Callable[..., int]:
    """With the dimension as a constant, the innermost loop unrolls into a few instructions."""

    # By default numba sums in 64 bits, and loses the instructions that multiply 16-bit pairs.
    @_jit(locals={"total": numba.int32}, forceinline=True)
    def dot(rows: NDArray[Any], row: Any, probe: Half, column: int) -> np.int32:
        total = np.int32(0)
        for at in range(dimension):
            total += np.int32(rows[row, at]) * np.int32(probe[column, at])
        return total

    @_jit()
    def scan(
        coarse: NDArray[np.int8], scales: NDArray[np.float32], high: Half,
        starts: Integers, ranks: Integers, probe: Half, errors: tuple[float, float, float],
        block: Floats, grams: Floats, leaders: Cosines, slots: Slots, cosines: Cosines,
    ) -> int:  # fmt: skip
        coarse_error, angle_error, length_error = errors
        cutoff = _farther_than(leaders[0], angle_error, length_error)
        columns, count = len(probe), 0
        for slot in range(len(starts)):
            rank = ranks[slot]
            # Unsigned, which saves a test for negative indices.
            first, stop = np.uint64(starts[slot]), np.uint64(starts[slot] + rank)

            if has_coarse:
                energy, at = 0.0, np.uint64(0)
                for row in range(first, stop):
                    for column in range(columns):
                        block[at] = dot(coarse, row, probe, column) * (scales[row] * PRODUCT_UNIT)
                        energy += block[at] ** 2
                        at += np.uint64(1)
                least = max(cutoff - coarse_error * sqrt(rank), 0.0) ** 2
                if energy < least or _bounds(block, rank, columns, grams, least, least)[1] < least:
                    continue

            at = np.uint64(0)
            for row in range(first, stop):
                for column in range(columns):
                    block[at] = dot(high, row, probe, column) * PRODUCT_UNIT
                    at += np.uint64(1)
            lower, upper = _bounds(block, rank, columns, grams, cutoff**2, 2.0)
            if upper >= cutoff**2:
                slots[count], cosines[count] = slot, sqrt(upper)
                count += 1
                _insert(leaders, sqrt(lower))
                cutoff = _farther_than(leaders[0], angle_error, length_error)
        return count

    return scan


@_jit()
def _bounds(
    block: Floats, rows: int, columns: int, grams: Floats, too_low: float, enough: float
) -> tuple[float, float]:
    """A lower and an upper bound on the largest eigenvalue of a block's Gram matrix.

    They tighten until the upper is under `too_low`, the lower reaches `enough`, or they meet. For
    a matrix with trace 1 and Frobenius norm f, that eigenvalue is between f² and f.
    """
    size, length = min(rows, columns), max(rows, columns)
    across, along = (columns, 1) if rows < columns else (1, columns)
    source, target, spare = block, grams[: size * size], grams[size * size :]
    upper, exponent, scale = 1.0, 1.0, 1.0
    while True:
        trace = squares = 0.0
        for first in range(size):
            for second in range(first + 1):
                entry = 0.0
                for at in range(length):
                    entry += (
                        source[np.uint64(first * across + at * along)]
                        * source[np.uint64(second * across + at * along)]
                    )
                entry *= scale
                target[first * size + second] = target[second * size + first] = entry
                squares += entry * entry * (1 if first == second else 2)
            trace += target[first * size + first]
        if trace == 0:
            return 0.0, 0.0
        if exponent == 1:
            upper, factor = trace, sqrt(squares) / trace
        else:
            factor = (sqrt(squares) / trace) ** exponent
        upper *= factor
        if upper < too_low or upper * factor >= enough or factor > 1 - TOLERANCE:
            return upper * factor, upper
        # The Gram matrix of a symmetric matrix is its square.
        source, target, spare = target, spare, target
        length, across, along = size, size, 1
        exponent, scale = exponent / 2, trace**-2


@_jit()
def _insert(ascending: Cosines, value: float) -> None:
    """If the value is larger than the first, it takes its sorted place and the first drops out."""
    at = 0
    while at < len(ascending) and ascending[at] < value:
        ascending[at] = min(ascending[at + 1], value) if at + 1 < len(ascending) else value
        at += 1

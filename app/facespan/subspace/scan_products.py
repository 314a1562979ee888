"""The one pass over memory in a scan: a probe times every row of a page.

BLAS spends several times longer repacking the rows than reading them. That is repaid only by a
probe of high rank, so large scans with other probes use a compiled loop instead.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from facespan.subspace.basis import Basis

Floats = NDArray[np.float32]
Starts = NDArray[np.int32]
Multiply = Callable[[Floats, Starts, Basis, Floats, Floats], None]
"""Given rows, where each subject's start and a probe, fills in `products` and `energies`.

Unowned rows count towards the energy of the subject before them, which only loosens its bound.
"""

# Long vectors are summed in slabs, which keeps the worst case of float32 rounding small.
SLAB = 128
# numba takes a second to compile and 130 MB. Below 32 MB of bases it would save under 3 ms a scan.
MIN_COMPILED_VALUES = 2**23
MAX_COMPILED_RANK = 16


def additions(dimension: int) -> int:
    """The most additions that a term of a product goes through."""
    return min(dimension, SLAB) + dimension // SLAB


def fastest(rows: int, probe: Basis) -> Multiply:
    rank, dimension = probe.shape
    if rows * dimension >= MIN_COMPILED_VALUES and rank <= MAX_COMPILED_RANK:
        return _compiled()
    return _by_blas


def _by_blas(
    rows: Floats, starts: Starts, probe: Basis, products: Floats, energies: Floats
) -> None:
    np.matmul(rows[:, :SLAB], probe[:, :SLAB].T, out=products)
    for first in range(SLAB, rows.shape[1], SLAB):
        products += rows[:, first : first + SLAB] @ probe[:, first : first + SLAB].T
    np.add.reduceat(np.einsum("ij,ij->i", products, products), starts, out=energies)


@cache
def _compiled() -> Multiply:
    import numba

    # Sums may be reordered, so that they run in vector registers.
    return numba.njit(_by_loop, nogil=True, fastmath={"reassoc", "contract"})


def _by_loop(
    rows: Floats, starts: Starts, probe: Basis, products: Floats, energies: Floats
) -> None:
    count, dimension = rows.shape
    # Four rows at once, from far apart, so that the processor prefetches four streams.
    apart, last = (count + 3) // 4, count - 1
    for a in range(apart):
        b, c, d = min(a + apart, last), min(a + 2 * apart, last), min(a + 3 * apart, last)
        for first in range(0, dimension, SLAB):
            for row in range(len(probe)):
                sum_a = sum_b = sum_c = sum_d = np.float32(0)
                # Unsigned, or a test for negative indices keeps the loop out of vector registers.
                for at in range(np.uint64(first), np.uint64(min(first + SLAB, dimension))):
                    sum_a += rows[a, at] * probe[row, at]
                    sum_b += rows[b, at] * probe[row, at]
                    sum_c += rows[c, at] * probe[row, at]
                    sum_d += rows[d, at] * probe[row, at]
                if first:
                    sum_a, sum_b = sum_a + products[a, row], sum_b + products[b, row]
                    sum_c, sum_d = sum_c + products[c, row], sum_d + products[d, row]
                products[a, row], products[b, row] = sum_a, sum_b
                products[c, row], products[d, row] = sum_c, sum_d

    values = products.reshape(-1)
    for slot in range(len(starts)):
        stop = starts[slot + 1] if slot + 1 < len(starts) else count
        energy = np.float32(0)
        for at in range(np.uint64(starts[slot] * len(probe)), np.uint64(stop * len(probe))):
            energy += values[at] * values[at]
        energies[slot] = energy

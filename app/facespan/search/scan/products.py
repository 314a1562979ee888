"""The one pass over memory in a scan: a probe times every row of a page.

BLAS has no integers, and spends several times longer repacking the rows than reading them. So it
serves small galleries, which should not wait for a compiler, and large ones get a compiled loop.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from facespan.search.scan.fixed_point import ONE, Half

Starts = NDArray[np.int32]
Products = NDArray[np.int32]
Energies = NDArray[np.float32]
Multiply = Callable[[Half, Starts, Half, Products, Energies], None]
"""Given the rows, where each subject starts and a probe, it fills in the products and energies.

Unowned rows count towards the energy of the subject before them, which only loosens its bound.
"""

PRODUCT_UNIT = ONE**-2
# numba takes a second and 150 MB. Below 8 MB of bases it would save a scan 2 ms at most.
MIN_COMPILED_VALUES = 2**21
# In a block of this many values, the energy is spread over too many directions to rule anyone out.
# The compiled loop puts a tighter bound in its place: the Frobenius norm of the Gram matrix.
MIN_TIGHTENED_VALUES = 30


def fastest(rows: int, dimension: int) -> Multiply:
    return _compiled(dimension) if rows * dimension >= MIN_COMPILED_VALUES else _by_blas


def _by_blas(
    rows: Half, starts: Starts, probe: Half, products: Products, energies: Energies
) -> None:
    products[:] = exact = rows.astype(np.float64) @ probe.T
    energies[:] = np.add.reduceat(np.einsum("ij,ij->i", exact, exact), starts) * PRODUCT_UNIT**2


@cache
def _compiled(dimension: int) -> Multiply:
    """With the dimension as a constant, the innermost loop unrolls into a few instructions."""
    import numba

    @numba.njit(nogil=True, fastmath=True)
    def gram_norm(block: Products) -> float:
        squares = 0.0
        for first in range(block.shape[1]):
            for second in range(first + 1):
                entry = 0.0
                for row in range(len(block)):
                    entry += float(block[row, first]) * float(block[row, second])
                squares += entry * entry * (1 if first == second else 2)
        return math.sqrt(squares)

    # Left to itself numba sums in 64 bits, and loses the instructions that multiply 16-bit pairs.
    @numba.njit(nogil=True, fastmath=True, locals={"total": numba.int32})
    def by_loop(
        rows: Half, starts: Starts, probe: Half, products: Products, energies: Energies
    ) -> None:
        for slot in range(len(starts)):
            stop = starts[slot + 1] if slot + 1 < len(starts) else len(rows)
            energy = np.float32(0)
            # Unsigned, which spares a test for negative indices.
            for row in range(np.uint64(starts[slot]), np.uint64(stop)):
                for column in range(len(probe)):
                    total = np.int32(0)
                    for at in range(dimension):
                        total += np.int32(rows[row, at]) * np.int32(probe[column, at])
                    products[row, column] = total
                    energy += np.float32(total) * np.float32(total)
            if (stop - starts[slot]) * len(probe) >= MIN_TIGHTENED_VALUES:
                energy = np.float32(gram_norm(products[starts[slot] : stop]))
            energies[slot] = energy * PRODUCT_UNIT**2

    return by_loop

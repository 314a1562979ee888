"""Find the vectors that repeat an earlier one."""

import numpy as np
from numpy.typing import NDArray

from facespan.subspace.basis import unit

BLOCK = 256  # Vectors compared at a time, so that memory stays linear in their number.


def first_occurrences(
    vectors: NDArray[np.float32], known: NDArray[np.float32], tolerance: float
) -> NDArray[np.intp]:
    """For each vector, the position of the first that is within `tolerance` radians of it.

    Positions count the known vectors and then the others, so a new vector gets its own.
    """
    rows = unit(np.vstack([known, vectors]))
    positions = []
    for start in range(len(known), len(rows), BLOCK):
        close = rows[start : start + BLOCK] @ rows[: start + BLOCK].T > np.cos(tolerance)
        positions.append(close.argmax(axis=1))
    return np.concatenate(positions)

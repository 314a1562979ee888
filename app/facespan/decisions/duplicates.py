"""Find the vectors that repeat an earlier one."""

import numpy as np
from numpy.typing import NDArray

from facespan.subspace.basis import unit

BLOCK = 256  # Vectors compared at a time, so that memory stays linear in their number.


def is_new(
    vectors: NDArray[np.float32], known: NDArray[np.float32] | None, tolerance: float
) -> NDArray[np.bool_]:
    """For each vector, whether it is over `tolerance` radians from all known and earlier ones."""
    rows = unit(vectors if known is None else np.vstack([known, vectors]))
    flags = []
    for start in range(len(rows) - len(vectors), len(rows), BLOCK):
        close = rows[start : start + BLOCK] @ rows[: start + BLOCK].T > np.cos(tolerance)
        flags.append(~np.tril(close, start - 1).any(axis=1))
    return np.concatenate(flags)

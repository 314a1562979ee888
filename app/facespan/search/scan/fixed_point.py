"""Bases as integers, at three precisions.

A scan is limited by the speed of memory, so it reads as few bytes as it can. Each value is stored
as a 32-bit fixed-point number, split into a high and a low half, and again as a coarse 8-bit copy.
Products of integers are exact, so the only error is the rounding here, which is known.
"""

from math import asin, sqrt

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.floating]
Half = NDArray[np.int16]

# What 1 becomes in the high half. The product of two unit vectors then fits in 32 bits.
ONE = 2**15 - 1
COARSE_MAX = 2**7 - 1


def split(rows: Rows) -> tuple[Half, Half]:
    """The low half is signed, so the high half alone is the nearest value that it can hold."""
    fixed = np.rint(np.multiply(rows, ONE << 16, dtype=np.float64)).astype(np.int32)
    return ((fixed + 2**15) >> 16).astype(np.int16), fixed.astype(np.int16)


def join(high: Half, low: Half) -> NDArray[np.float64]:
    """The values that were split, to within 3e-10. Splitting them again gives the same halves."""
    return (high * 2.0**16 + low) / (ONE << 16)


def quantise(high: Half) -> tuple[NDArray[np.int8], NDArray[np.float32], float]:
    """The coarse rows, the scale that turns each back into a high half, and the largest error.

    The error is the length of the difference between two such rows, where a unit vector has 1.
    """
    values = high.astype(np.float32)
    scales = np.abs(values).max(axis=1) / COARSE_MAX
    coarse = np.rint(values / scales[:, None])
    errors = coarse * scales[:, None] - values
    return coarse.astype(np.int8), scales, sqrt(np.einsum("ij,ij->i", errors, errors).max()) / ONE


def angle_error(rank: int, dimension: int) -> float:
    """The largest angle by which dropping the low halves can rotate a vector of a subspace."""
    return asin(min(1, sqrt(rank * dimension) / (2 * ONE)))


def length_error(stack: Half) -> float:
    """The largest share by which it has changed the length of one, in any basis of a stack.

    This is measured, because the worst case is a hundred times larger, and would make all cosines
    that are close to 1 indistinguishable.
    """
    rows = stack / ONE
    errors = rows @ rows.mT - np.eye(stack.shape[1])
    return 1 - sqrt(1 - sqrt(np.einsum("nij,nij->n", errors, errors).max()))

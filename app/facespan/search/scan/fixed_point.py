"""Bases as 32-bit fixed-point numbers, cut into a high and a low half.

A scan reads only the high halves. That halves its memory traffic, and their products are exact
in integers. The low halves are for the few subjects that come near.
"""

from math import asin, sqrt

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.floating]
Half = NDArray[np.int16]

# What 1 becomes in the high half. The product of two unit vectors then fits in 32 bits.
ONE = 2**15 - 1


def split(rows: Rows) -> tuple[Half, Half]:
    """The low half is signed, so the high half alone is the nearest value that it can hold."""
    fixed = np.rint(np.multiply(rows, ONE << 16, dtype=np.float64)).astype(np.int32)
    return ((fixed + 2**15) >> 16).astype(np.int16), fixed.astype(np.int16)


def join(high: Half, low: Half) -> NDArray[np.float64]:
    """The values that were split, to within 3e-10. Splitting them again gives the same halves."""
    return (high * 2.0**16 + low) / (ONE << 16)


def turn(rank: int, dimension: int) -> float:
    """The largest angle by which dropping the low halves can turn a vector of a subspace."""
    return asin(min(1, sqrt(rank * dimension) / (2 * ONE)))


def stretch(stack: Half) -> float:
    """The largest share by which it has changed the length of one, in any basis of a stack.

    This is measured, because the worst case is a hundred times larger, and would blur all the
    cosines that are close to 1.
    """
    rows = stack / ONE
    errors = rows @ rows.mT - np.eye(stack.shape[1])
    return 1 - sqrt(1 - sqrt(np.einsum("nij,nij->n", errors, errors).max()))

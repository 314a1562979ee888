"""The minimal principal angle between a probe and many bases at once, accurate near zero."""

import numpy as np
from numpy.typing import NDArray

from facespan.subspace.angles import Angles
from facespan.subspace.basis import Basis


def smallest_angles(stack: NDArray[np.float64], probe: Basis) -> Angles:
    """The angle to each basis of a stack (count, rank, dimension), good to about 1e-7.

    Like `principal_angles` it takes both the cosine and the sine, in float64. A basis gets the
    same angle, to the last bit, whatever else is in the stack.
    """
    narrow, wide = probe.astype(np.float64)[None], stack
    if narrow.shape[1] > wide.shape[1]:
        narrow, wide = wide, narrow
    product = narrow @ wide.mT
    remainder = narrow - product @ wide
    squares = np.linalg.eigvalsh(np.array([product @ product.mT, remainder @ remainder.mT]))
    cosines, sines = np.sqrt(np.maximum(squares, 0))
    angles: Angles = np.arctan2(sines[:, 0], cosines[:, -1])
    return angles

"""A mark by which features are told from a network's own vectors, so that none is mapped twice.

The middle quarter of a marked vector's values, in order of size, comes in equal pairs. Those values
lie so close together that this turns the vector by only 0.01 radians. The mark survives scaling and
rounding, and does not depend on the mapper.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.floating]


def marked(vectors: Vectors) -> Vectors:
    first, second = _middle_pairs(vectors.argsort())
    rows, result = np.arange(len(vectors))[:, None], vectors.copy()
    result[rows, first] = result[rows, second] = (vectors[rows, first] + vectors[rows, second]) / 2
    return result


def is_marked(vectors: Vectors) -> NDArray[np.bool_]:
    """The middle values of a sparse vector are equal too, but they are all the same."""
    first, second = _middle_pairs(np.sort(vectors))
    return np.asarray((first == second).all(axis=1) & (first[:, 0] < first[:, -1]))


def _middle_pairs(ordered: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    half, pairs = ordered.shape[1] // 2, max(ordered.shape[1] // 8, 1)
    middle = ordered[:, half - pairs : half + pairs]
    return middle[:, ::2], middle[:, 1::2]

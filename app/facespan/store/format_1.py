"""What the databases and exports of format 1 left implicit. Migration 0002 and imports need it."""

import numpy as np
from numpy.typing import NDArray

from facespan.subspace.basis import UNKNOWN_QUALITY

MODEL = "sface"
"""The model of every `embedding` gallery."""
MAX_QUALITY = 1.5
UNIT_TOLERANCE = 1e-4


def qualities(vectors: NDArray[np.float32]) -> NDArray[np.float64]:
    """The qualities of a subject's embeddings, which were stored as their lengths.

    A vector longer than the model makes them, or a subject with only unit vectors, had been scaled
    by the caller.
    """
    lengths = np.linalg.norm(vectors.astype(np.float64), axis=1)
    all_unit = (np.abs(lengths - 1) < UNIT_TOLERANCE).all()
    return np.where(all_unit | (lengths > MAX_QUALITY), UNKNOWN_QUALITY, lengths)

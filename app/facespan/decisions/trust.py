"""How far samples that nobody has confirmed may change a subject."""

import numpy as np
from numpy.typing import NDArray

from facespan.subspace.basis import SampleSet


def bounded_by_trust(samples: SampleSet, is_trusted: NDArray[np.bool_]) -> SampleSet:
    """The set, with its other samples counting for no more sources than the trusted ones have.

    Their qualities are held to the same range, so that however many and whatever they are, the
    basis still fits the person whom the trusted ones show.
    """
    trusted = samples.take(is_trusted)
    shared = -1 - np.unique(samples.sources, return_inverse=True)[1] % len(
        np.unique(trusted.sources)
    )
    return SampleSet(
        samples.vectors,
        np.where(is_trusted, samples.sources, shared),
        samples.qualities.clip(trusted.qualities.min(), trusted.qualities.max()),
    )

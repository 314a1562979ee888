"""How well each stored sample agrees with the rest of its subject."""

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.screening import doubtful
from facespan.spaces.space import Space
from facespan.subspace.basis import SampleSet, unit


def agreement(space: Space, samples: SampleSet) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """For each sample, its cosine with the mean of the other sources (NaN if there are none), and
    whether it seems to show another person."""
    directions = unit(samples.vectors)
    sources, which = np.unique(samples.sources, return_inverse=True)
    sums = np.zeros((len(sources), directions.shape[1]))
    np.add.at(sums, which, directions * samples.shares()[:, None])
    cosines = np.einsum("ij,ij->i", directions, unit(sums.sum(axis=0) - sums)[which])
    if len(sources) < 2:
        cosines[:] = np.nan
    statistics = space.statistics
    if statistics is None or not len(cosines):
        return cosines, np.zeros(len(cosines), np.bool_)
    return cosines, doubtful(statistics, samples)

"""Section 3.1: the face manifold as one Gaussian for each bin of the nuisance."""

from dataclasses import dataclass

import numpy as np

from facespan.invariance.nuisances import Bins
from facespan.invariance.photometric import Floats

MODELLED_COMPONENTS = 128  # The nuisance shows in these; the rest would only add noise.
POOLING = 0.9  # How far a bin's covariance moves towards the mean of all bins.
RIDGE = 0.01  # Of the mean variance, so that a few images still give an invertible covariance.
MIN_VARIANCE = 1e-4  # Features have a variance of 1. This keeps whitening within float16's range.


@dataclass(frozen=True, eq=False)
class Manifold:
    means: Floats  # (bins, dimension): m(θ)
    whiteners: Floats  # (bins, modelled, modelled): triangular square roots of the inverse of S(θ)

    def log_likelihoods(self, features: Floats) -> Floats:
        """Equation 1, up to a constant: (n, bins)."""
        modelled = self.whiteners.shape[1]
        whitened = (features[:, :modelled] - self.means[:, None, :modelled]) @ self.whiteners
        log_scales = np.log(self.whiteners.diagonal(axis1=1, axis2=2)).sum(axis=1)
        return np.asarray(log_scales - np.einsum("knc,knc->nk", whitened, whitened) / 2)


def fit_manifold(features: Floats, bins: Bins) -> Manifold:
    """Equation 2 for the means, and the same weights for the covariances."""
    totals = bins.weights.sum(axis=1)
    means = bins.weights @ features / totals[:, None]
    offsets = (features - means[bins.own])[:, :MODELLED_COMPONENTS]
    covariances = np.array([scatter(offsets, row) for row in bins.weights]) / totals[:, None, None]
    pooled = covariances.mean(axis=0)
    ridge = RIDGE * pooled.diagonal().mean() + MIN_VARIANCE
    regularised = (1 - POOLING) * covariances + POOLING * pooled + ridge * np.eye(len(pooled))
    whiteners = np.linalg.inv(np.linalg.cholesky(regularised)).mT
    return Manifold(means, whiteners.astype(np.float32))


def scatter(rows: Floats, weights: Floats) -> Floats:
    """The weighted sum of the rows' outer products."""
    used = weights > 0
    scaled = rows[used] * np.sqrt(weights[used, None])
    return np.asarray(scaled.T @ scaled)


def posterior(log_likelihoods: Floats, temperature: float) -> Floats:
    """Equation 7 with a flat prior: (n, bins).

    A temperature of 0 puts all the weight on the MAP bin, as in the paper. One above 1 makes up
    for the Gaussians being overconfident on people outside the training set.
    """
    if temperature == 0:
        certain = np.eye(log_likelihoods.shape[1], dtype=np.float32)
        return np.asarray(certain[log_likelihoods.argmax(axis=1)])
    from scipy.special import softmax  # Slow to import, and most servers never map a face.

    return np.asarray(softmax(log_likelihoods / temperature, axis=1))

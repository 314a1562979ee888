"""A trained mapper: Algorithms 2 and 3, over one stage (joint) or several (sequential)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facespan.invariance.eigenfaces import Eigenfaces, unit
from facespan.invariance.manifold import Manifold, posterior
from facespan.invariance.nuisances import Indices, Labels, Nuisance
from facespan.invariance.photometric import Floats

Known = Mapping[str, float | str]
"""The values of some nuisances, by name."""

BATCH = 256  # Bounds the (bins, images, modelled) array of the likelihoods to 16 MB.
NEGLIGIBLE_PROBABILITY = 1e-3  # Bins less likely than this are not worth a matrix product.
INVERSE_RIDGE = 0.3  # Of the mean variance of c: the noise that Algorithm 3 assumes in it.


@dataclass(frozen=True, eq=False)
class Stage:
    nuisances: tuple[Nuisance, ...]
    cells: Indices  # (bins, nuisances): an index into each nuisance's values
    manifold: Manifold
    transforms: Floats  # (bins, dimension, dimension)
    variances: Floats  # (dimension,): of y, over all bins

    def scores(self, features: Floats, known: Known) -> Floats:
        """(n, bins) log likelihoods, with the bins that disagree with what is known ruled out."""
        scores = self.manifold.log_likelihoods(features)
        scores[:, ~self.closest(known)] = -np.inf
        return scores

    def closest(self, known: Known) -> NDArray[np.bool]:
        """Which bins have the known values, or come closest if training saw no such image."""
        misses = np.zeros(len(self.cells))
        for nuisance, at in zip(self.nuisances, self.cells.T, strict=True):
            if nuisance.name in known:
                distances = nuisance.distances(np.array([known[nuisance.name]]))[at, 0]
                misses += np.minimum(distances, len(nuisance.values))
        return np.asarray(misses == misses.min())

    def forward(self, features: Floats, probabilities: Floats) -> Floats:
        """c = R_k (x - m_k), averaged over the posterior."""
        invariants = np.zeros_like(features)
        likely = probabilities > NEGLIGIBLE_PROBABILITY
        for k in np.flatnonzero(likely.any(axis=0)):
            rows = likely[:, k]
            offsets = features[rows] - self.manifold.means[k]
            invariants[rows] += probabilities[rows, k, None] * (offsets @ self.transforms[k])
        return invariants

    def backward(self, invariant: Floats, k: int) -> Floats:
        """The likeliest x in bin k that maps to c. A plain inverse would blow up the noise."""
        gain = self.transforms[k].T * self.variances
        covariance = gain @ self.transforms[k]
        noise = INVERSE_RIDGE * covariance.diagonal().mean() * np.eye(len(gain), dtype=np.float32)
        offset = np.linalg.solve(covariance + noise, invariant) @ gain
        return np.asarray(self.manifold.means[k] + offset)

    def estimates(self, probabilities: Floats) -> Labels:
        """The likeliest label of a discrete nuisance, the posterior mean of a continuous one."""
        found = {}
        for nuisance, at in zip(self.nuisances, self.cells.T, strict=True):
            values = np.array(nuisance.values)
            marginal = probabilities @ np.eye(len(values))[at]
            found[nuisance.name] = (
                values[marginal.argmax(axis=1)] if nuisance.discrete else marginal @ values
            )
        return found


@dataclass(frozen=True, eq=False)
class Mapper:
    eigenfaces: Eigenfaces
    stages: tuple[Stage, ...]
    temperature: float
    mirror: bool
    """Add the features of the mirrored face, which shows the same person from the other side."""

    @property
    def nuisances(self) -> tuple[Nuisance, ...]:
        return tuple(nuisance for stage in self.stages for nuisance in stage.nuisances)

    @property
    def dimension(self) -> int:
        return int(self.eigenfaces.axes.shape[1])

    def map(self, images: Floats, known: Known | None = None) -> tuple[Floats, Labels]:
        """Unit invariant vectors of (n, SIDE, SIDE) images in 0..1, and their nuisance values."""
        known = known or {}
        vectors, found = [], []
        for batch in np.split(images, range(BATCH, len(images), BATCH)):
            invariants, estimates = self._invariants(batch, known)
            if self.mirror:  # What a mirror does to a nuisance is not known, so it is estimated.
                invariants += self._invariants(batch[:, :, ::-1], {})[0]
            vectors.append(unit(invariants))
            found.append(estimates)
        labels = {name: np.concatenate([part[name] for part in found]) for name in found[0]}
        labels |= {name: np.full(len(images), value) for name, value in known.items()}
        return np.concatenate(vectors), labels

    def render(self, image: Floats, known: Known | None = None) -> list[Floats]:
        """Algorithm 3: for each nuisance, the face at each of its values, as (values, SIDE, SIDE).

        The other nuisances stay as they are in the image.
        """
        invariants, estimates = self._invariants(image[None], known or {})
        seen = {name: column[0] for name, column in estimates.items()}
        return [
            self.eigenfaces.draw(
                np.array([self._invert(invariants[0], seen | {each.name: v}) for v in each.values])
            )
            for each in self.nuisances
        ]

    def _invariants(self, images: Floats, known: Known) -> tuple[Floats, Labels]:
        """Algorithm 2. Each stage works on the output of the last (section 5.3)."""
        features = self.eigenfaces.project(images)
        estimates: Labels = {}
        for stage in self.stages:
            scores = stage.scores(features, known)
            features = stage.forward(features, posterior(scores, self.temperature))
            # A tempered posterior would draw the estimates towards the middle of their range.
            probabilities = posterior(scores, min(self.temperature, 1))
            estimates = {**estimates, **stage.estimates(probabilities)}
        return features, estimates

    def _invert(self, invariant: Floats, values: Known) -> Floats:
        for stage in reversed(self.stages):
            invariant = stage.backward(invariant, int(stage.closest(values).argmax()))
        return invariant

"""Algorithm 1: a transform for each bin that sends all of a person's images to one vector.

Least squares alone would keep only the few directions in which the training people differ, and
lose those that tell other people apart. So each transform is drawn towards a simpler one that
keeps every direction: a rotation towards the identity, a linear map towards one shared by all bins.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from facespan.invariance.manifold import MIN_VARIANCE, scatter
from facespan.invariance.metrics import group_means, group_sums
from facespan.invariance.nuisances import Indices
from facespan.invariance.photometric import Floats

# Later rounds lower the training error a little, and raise it on people held out.
MAX_ROUNDS = 3
TOLERANCE = 0.01  # The paper's ΔE_tol, as a share of E.
SHARED_RIDGE = 0.3  # Of the mean variance: how far the shared map is drawn to the identity.
ROTATION_RIDGE = 0.002  # Times the ridge. A rotation cannot shrink, so it needs far less.


@dataclass(frozen=True, eq=False)
class Moments:
    """The images' sufficient statistics, so that a round's cost does not grow with their number."""

    people: list[Indices]  # for each bin, those who have some weight in it
    sums: list[Floats]  # for each bin, (its people, dimension): T W_k Y
    scatters: Floats  # (bins, dimension, dimension): Y' W_k Y
    totals: Floats  # (people, 1): each one's weight in all the bins

    @classmethod
    def of(cls, offsets: Floats, subjects: Indices, weights: Floats) -> "Moments":
        """From the (n, dimension) vectors y of equation 3 and their (bins, n) weights."""
        used = weights > 0
        return cls(
            [np.unique(subjects[rows]) for rows in used],
            [
                group_sums(offsets[rows] * row[rows, None], subjects[rows])
                for row, rows in zip(weights, used, strict=True)
            ],
            np.array([scatter(offsets, row) for row in weights]),
            np.bincount(subjects, weights.sum(axis=0)).astype(np.float32)[:, None],
        )

    def crosses(self, invariants: Floats) -> Floats:
        """Y' W_k T' C for each bin."""
        pairs = zip(self.sums, self.people, strict=True)
        return np.array([sums.T @ invariants[people] for sums, people in pairs])

    def invariants(self, transforms: Floats) -> Floats:
        """C: the weighted mean of each person's transformed images."""
        found = np.zeros((len(self.totals), transforms.shape[-1]), np.float32)
        for people, sums, matrix in zip(self.people, self.sums, transforms, strict=True):
            found[people] += sums @ matrix
        return found / self.totals


def learn_rotations(moments: Moments, ridge: float) -> Floats:
    """(bins, dimension, dimension). `ridge` is in units of the mean variance."""
    penalty = _ridge_matrix(moments.scatters, ROTATION_RIDGE * ridge)
    return _alternate(moments, lambda crosses: procrustes(crosses + penalty), _identities(moments))


def learn_linear(moments: Moments, ridge: float, rotations: Floats | None = None) -> Floats:
    """Section 4.4, by ridge regression. The shared map follows each bin's rotation, if given."""
    start = _identities(moments) if rotations is None else rotations
    total = (start.mT @ moments.scatters @ start).sum(axis=0)
    penalty, shared_penalty = (
        _ridge_matrix(moments.scatters, ridge),
        _ridge_matrix(total, SHARED_RIDGE),
    )
    inverses = np.array([np.linalg.inv(matrix + penalty) for matrix in moments.scatters])

    def solve(crosses: Floats) -> Floats:
        shared = np.linalg.solve(
            total + shared_penalty, (start.mT @ crosses).sum(0) + shared_penalty
        )
        return np.asarray(inverses @ (crosses + start @ (penalty @ shared)))

    return _alternate(moments, solve, start)


def procrustes(cross: Floats) -> Floats:
    """The orthogonal R that brings A @ R closest to B, given A.T @ B (or a stack of them)."""
    from scipy.linalg import polar  # Only training needs it, and it is slow to import.

    return np.asarray(polar(cross)[0])


def within_person_whitener(features: Floats, subjects: Indices, ridge: float) -> Floats:
    """A map that shrinks the directions in which a person's features still vary."""
    residuals = features - group_means(features, subjects)[subjects]
    variances, axes = np.linalg.eigh(residuals.T @ residuals / np.float32(len(residuals)))
    typical = variances.mean() + MIN_VARIANCE
    return np.asarray(axes / np.sqrt(variances / typical + ridge) @ axes.T)


def _alternate(moments: Moments, solve: Callable[[Floats], Floats], start: Floats) -> Floats:
    # 1. Each person's vector starts as the mean of their images.
    invariants = moments.invariants(start)
    size, error = np.linalg.norm(invariants), np.inf
    for _ in range(MAX_ROUNDS):
        # 2. Fit each bin's transform to the people's vectors.
        transforms = solve(moments.crosses(invariants))
        # 3. Each person's vector becomes the mean of their transformed images.
        invariants = moments.invariants(transforms)
        # 4. Equation 5, as a share of the whole, since linear maps lower it by shrinking alone.
        spread = np.vdot(transforms, moments.scatters @ transforms) + MIN_VARIANCE
        previous, error = error, 1 - np.vdot(invariants, moments.totals * invariants) / spread
        if previous - error < TOLERANCE * error:
            break
        invariants *= size / (np.linalg.norm(invariants) + MIN_VARIANCE)
    return transforms


def _identities(moments: Moments) -> Floats:
    shape = moments.scatters.shape
    return np.broadcast_to(np.eye(shape[-1], dtype=np.float32), shape)


def _ridge_matrix(scatters: Floats, ridge: float) -> Floats:
    """A multiple of the identity: `ridge` times the mean variance of the scatter matrices."""
    strength = ridge * scatters.diagonal(axis1=-2, axis2=-1).mean() + MIN_VARIANCE
    return np.asarray(strength * np.eye(scatters.shape[-1]), dtype=np.float32)

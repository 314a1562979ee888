"""Algorithm 1: a transform for each bin that sends all of a person's images to one vector.

Least squares alone would keep only the few directions in which the training people differ, and
lose those that tell other people apart. So each transform is drawn towards a simpler one that
keeps every direction: a rotation towards the identity, a linear map towards one shared by all bins.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from facespan.invariance.manifold import MIN_VARIANCE, scatter
from facespan.invariance.nuisances import Indices
from facespan.invariance.photometric import Floats
from facespan.invariance.quality import group_means, group_sums

Transform = Literal["linear", "rotation"]

# Later rounds lower the training error a little, and raise it on people held out.
MAX_ROUNDS = 3
TOLERANCE = 0.01  # The paper's ΔE_tol, as a share of E.
SHARED_RIDGE = 0.3  # Of the mean variance: the pull of the shared map towards the identity.
ROTATION_PULL = 0.01  # Times the ridge. A rotation cannot shrink, so it needs far less.


@dataclass(frozen=True, eq=False)
class _Bin:
    """All that the algorithm needs of one bin's images, so a round costs nothing per image."""

    people: Indices  # those who have some weight here
    sums: Floats  # (people, dimension): T W_k Y
    scatter: Floats  # (dimension, dimension): Y' W_k Y


def learn_transforms(
    offsets: Floats, subjects: Indices, weights: Floats, transform: Transform, ridge: float
) -> Floats:
    """(bins, dimension, dimension), from the (n, dimension) vectors y of equation 3.

    `subjects` numbers the people from 0, `weights` is (bins, n), and `ridge` is in units of the
    mean variance.
    """
    bins = [_summarise(offsets, subjects, row) for row in weights]
    totals = np.bincount(subjects, weights.sum(axis=0)).astype(np.float32)[:, None]
    scatters = np.array([each.scatter for each in bins])
    solve = (_linear_solver if transform == "linear" else _rotation_solver)(scatters, ridge)

    # 1. Each person's vector starts as the mean of their images.
    invariants = group_means(offsets, subjects)
    size, error = np.linalg.norm(invariants), np.inf
    for _ in range(MAX_ROUNDS):
        # 2. Fit each bin's transform to the people's vectors.
        transforms = solve(np.array([each.sums.T @ invariants[each.people] for each in bins]))
        # 3. Each person's vector becomes the weighted mean of their transformed images.
        invariants = np.zeros_like(invariants)
        for each, matrix in zip(bins, transforms, strict=True):
            invariants[each.people] += each.sums @ matrix / totals[each.people]
        # 4. Equation 5, as a share of the whole, since linear maps lower it by shrinking alone.
        spread = np.vdot(transforms, scatters @ transforms) + MIN_VARIANCE
        previous, error = error, 1 - np.vdot(invariants, totals * invariants) / spread
        if previous - error < TOLERANCE * error:
            break
        invariants *= size / (np.linalg.norm(invariants) + MIN_VARIANCE)
    return transforms


def procrustes(cross: Floats) -> Floats:
    """The orthogonal R that brings A @ R closest to B, given A.T @ B (or a stack of them)."""
    left, _, right = np.linalg.svd(cross)
    return np.asarray(left @ right)


def within_person_whitener(features: Floats, subjects: Indices, ridge: float) -> Floats:
    """A map that shrinks the directions in which a person's features still vary."""
    leftovers = features - group_means(features, subjects)[subjects]
    variances, axes = np.linalg.eigh(leftovers.T @ leftovers / np.float32(len(leftovers)))
    typical = variances.mean() + MIN_VARIANCE
    return np.asarray(axes / np.sqrt(variances / typical + ridge) @ axes.T)


def _summarise(offsets: Floats, subjects: Indices, weights: Floats) -> _Bin:
    used = weights > 0
    people, numbers = np.unique(subjects[used], return_inverse=True)
    sums = group_sums(offsets[used] * weights[used, None], numbers)
    return _Bin(people, sums, scatter(offsets, weights))


def _pull(scatters: Floats, ridge: float) -> Floats:
    """A multiple of the identity: `ridge` times the mean variance of the scatter matrices."""
    strength = ridge * scatters.diagonal(axis1=-2, axis2=-1).mean() + MIN_VARIANCE
    return np.asarray(strength * np.eye(scatters.shape[-1]), dtype=np.float32)


def _rotation_solver(scatters: Floats, ridge: float) -> Callable[[Floats], Floats]:
    pull = _pull(scatters, ROTATION_PULL * ridge)
    return lambda crosses: procrustes(crosses + pull)


def _linear_solver(scatters: Floats, ridge: float) -> Callable[[Floats], Floats]:
    """Section 4.4, by ridge regression."""
    total = scatters.sum(axis=0)
    pull, shared_pull = _pull(scatters, ridge), _pull(total, SHARED_RIDGE)
    inverses = np.array([np.linalg.inv(matrix + pull) for matrix in scatters])

    def solve(crosses: Floats) -> Floats:
        shared = np.linalg.solve(total + shared_pull, crosses.sum(axis=0) + shared_pull)
        return np.asarray(inverses @ (crosses + pull @ shared))

    return solve

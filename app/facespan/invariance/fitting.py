"""Fit a mapper to labelled faces with given settings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from facespan.invariance.eigenfaces import Descriptor, Eigenfaces, fit_eigenfaces
from facespan.invariance.manifold import MIN_VARIANCE, fit_manifold, posterior
from facespan.invariance.mapper import BATCH, Mapper, Stage
from facespan.invariance.nuisances import Indices, Labels, Nuisance, assign
from facespan.invariance.photometric import Floats
from facespan.invariance.transforms import (
    Moments,
    learn_linear,
    learn_rotations,
    within_person_whitener,
)

# The values in all the transforms together. More bins mean fewer components, so that a file stays
# near 10 MB and training under a minute. An SVD costs about as much as eight inverses.
MAX_VALUES, MAX_ROTATED_VALUES = 4_000_000, 1_500_000


@dataclass(frozen=True, eq=False)
class Faces:
    images: Floats  # (n, SIDE, SIDE) in 0..1
    subjects: Indices  # (n,): the people, numbered from 0 with no gap
    labels: Labels

    @property
    def people(self) -> int:
        return int(self.subjects.max(initial=-1)) + 1

    def take(self, chosen: Indices | NDArray[np.bool]) -> "Faces":
        subjects = np.unique(self.subjects[chosen], return_inverse=True)[1]
        labels = {name: column[chosen] for name, column in self.labels.items()}
        return Faces(self.images[chosen], subjects, labels)


@dataclass(frozen=True)
class Recipe:
    transform: Literal["linear", "rotation"] = "linear"
    from_rotations: bool = False
    """Start linear transforms from the rotations: best if the nuisance moves features about."""
    joint: bool = True
    descriptor: Descriptor = "edges"
    components: int = 400
    smoothing: float = 1.0
    """The standard deviation of equation 2's weights, in bins."""
    ridge: float = 2.0
    whitening: float | None = 0.3
    """The ridge of the within-person whitening that ends a linear mapper, or None for none."""
    temperature: float = 4.0
    mirror: bool = False

    @property
    def rotates(self) -> bool:
        return self.transform == "rotation" or self.from_rotations


def fit(
    faces: Faces,
    nuisances: Sequence[Nuisance],
    recipe: Recipe,
    eigenfaces: Eigenfaces | None = None,
) -> Mapper:
    """Pass `eigenfaces` to try several recipes on the same faces with one PCA."""
    eigenfaces = eigenfaces or fit_eigenfaces(faces.images, recipe.descriptor, recipe.components)
    groups = [tuple(nuisances)] if recipe.joint else [(nuisance,) for nuisance in nuisances]
    binnings = [assign(group, faces.labels, recipe.smoothing) for group in groups]
    budget = MAX_ROTATED_VALUES if recipe.rotates else MAX_VALUES
    eigenfaces = eigenfaces.leading(math.isqrt(budget // sum(len(b.cells) for b in binnings)))
    features = eigenfaces.project(faces.images)

    stages = []
    for group, bins in zip(groups, binnings, strict=True):
        manifold = fit_manifold(features, bins)
        offsets = features - manifold.means[bins.own]  # Equation 3.
        transforms = _learn(Moments.of(offsets, faces.subjects, bins.weights), recipe)
        stage = Stage(group, bins.cells, manifold, transforms, offsets.var(axis=0) + MIN_VARIANCE)
        stages.append(stage)
        # What follows sees the features as it will in use, with the nuisance estimated.
        for batch in np.split(features, range(BATCH, len(features), BATCH)):
            batch[:] = stage.forward(batch, posterior(stage.scores(batch, {}), recipe.temperature))

    if recipe.transform == "linear" and recipe.whitening is not None:
        whitener = within_person_whitener(features, faces.subjects, recipe.whitening)
        stages[-1] = replace(stage, transforms=stage.transforms @ whitener)
    return Mapper(eigenfaces, tuple(stages), recipe.temperature, recipe.mirror)


def _learn(moments: Moments, recipe: Recipe) -> Floats:
    if not recipe.rotates:
        return learn_linear(moments, recipe.ridge)
    rotations = learn_rotations(moments, recipe.ridge)
    if recipe.transform == "rotation":
        return rotations
    return learn_linear(moments, recipe.ridge, rotations)

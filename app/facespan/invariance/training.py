"""Choose a recipe, measure it and fit it, each on people that the step before has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from facespan.invariance.eigenfaces import fit_eigenfaces, standardise
from facespan.invariance.fitting import Faces, Recipe, fit
from facespan.invariance.mapper import Mapper
from facespan.invariance.metrics import discriminability, rank1, smooth_accuracy
from facespan.invariance.nuisances import Nuisance, quantise

# Each is tried in turn on the best recipe so far, and kept if it does better.
TRIALS: tuple[dict[str, Any], ...] = (
    {"from_rotations": True, "ridge": 0.05},  # A rotation is a good enough prior by itself.
    {"ridge": 0.3},
    {"ridge": 10.0},
    {"smoothing": 0.5},
    {"smoothing": 2.0},
    {"mirror": True},
)
MIN_GAIN = 0.02  # In rank-1 plus smooth accuracy. A smaller gain may be sampling noise.
HELD_OUT_SHARE = 0.3
MIN_SPLIT_PEOPLE = 2  # On each side. One person alone cannot be mistaken for anyone.
MIN_IMAGES = 8  # To fit on. Fewer are only enough to estimate the bins' means.
MIN_PEOPLE_TO_CHOOSE = 10  # With fewer, the choice of recipe would be mostly noise.
# Choosing and measuring use a sample of a large set, so only the last fit grows with it.
SAMPLE_PEOPLE, SAMPLE_IMAGES = 300, 4000


@dataclass(frozen=True)
class Score:
    rank1: float
    discriminability: float


@dataclass(frozen=True)
class Measurement:
    before: Score
    after: Score
    people: int


@dataclass(frozen=True)
class Trained:
    mapper: Mapper
    recipe: Recipe
    measurement: Measurement | None
    """None if there are too few people to hold any out."""


def train(
    faces: Faces, recipe: Recipe, progress: Callable[[float], None] = lambda share: None
) -> Trained:
    """A mapper of the recipe's transform and kind of invariance, fitted on all the faces.

    `progress` is told the share done between fits, and may raise to stop the training.
    """
    nuisances = quantise(faces.labels, joint=recipe.joint)
    steps, measurement = len(TRIALS) + 3, None
    fitted, held_out = split(sample(faces))
    if fitted.people >= MIN_PEOPLE_TO_CHOOSE:
        recipe = _choose(fitted, nuisances, recipe, lambda done: progress(done / steps))
    else:
        recipe = replace(recipe, mirror=True)  # It helps with pose, and does no harm with light.
    if min(fitted.people, held_out.people) >= MIN_SPLIT_PEOPLE and len(fitted.images) >= MIN_IMAGES:
        measurement = measure(fit(fitted, nuisances, recipe), held_out)
    progress((steps - 1) / steps)
    return Trained(fit(faces, nuisances, recipe), recipe, measurement)


def measure(mapper: Mapper, faces: Faces) -> Measurement:
    before, after = (
        Score(rank1(vectors, faces.subjects), discriminability(vectors, faces.subjects))
        for vectors in (standardise(faces.images), mapper.map(faces.images)[0])
    )
    return Measurement(before, after, faces.people)


def sample(faces: Faces) -> Faces:
    random = np.random.default_rng(0)
    chosen = np.flatnonzero(random.permutation(faces.people)[faces.subjects] < SAMPLE_PEOPLE)
    return faces.take(np.sort(random.permutation(chosen)[:SAMPLE_IMAGES]))


def split(faces: Faces) -> tuple[Faces, Faces]:
    """Split two or more people into those to fit on and those to hold out."""
    count = min(max(MIN_SPLIT_PEOPLE, round(HELD_OUT_SHARE * faces.people)), faces.people - 1)
    held_out = np.random.default_rng(0).permutation(faces.people)[faces.subjects] < count
    return faces.take(~held_out), faces.take(held_out)


def _choose(
    faces: Faces, nuisances: Sequence[Nuisance], best: Recipe, progress: Callable[[int], None]
) -> Recipe:
    fitted, held_out = split(faces)
    eigenfaces = fit_eigenfaces(fitted.images, best.descriptor, best.components)

    def held_out_score(recipe: Recipe) -> float:
        vectors, _ = fit(fitted, nuisances, recipe, eigenfaces).map(held_out.images)
        return rank1(vectors, held_out.subjects) + smooth_accuracy(vectors, held_out.subjects)

    best_score = held_out_score(best)
    for done, change in enumerate(TRIALS, start=1):
        progress(done)
        if "smoothing" in change and all(nuisance.discrete for nuisance in nuisances):
            continue
        if (result := held_out_score(replace(best, **change))) > best_score + MIN_GAIN:
            best, best_score = replace(best, **change), result
    return best

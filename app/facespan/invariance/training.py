"""Choose a recipe, measure it and fit it, each on people that the step before has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from facespan.invariance.eigenfaces import fit_eigenfaces, standardise
from facespan.invariance.fitting import Faces, Recipe, fit
from facespan.invariance.mapper import Mapper
from facespan.invariance.nuisances import Nuisance, quantise
from facespan.invariance.quality import clearance, discriminability, rank1

# Each is tried in turn on the best recipe so far, and kept if it does better.
TRIALS: tuple[dict[str, Any], ...] = (
    {"from_rotations": True, "ridge": 0.05},  # A rotation is a good enough prior by itself.
    {"ridge": 0.3},
    {"ridge": 10.0},
    {"smoothing": 0.5},
    {"smoothing": 2.0},
    {"mirror": True},
)
MIN_GAIN = 0.02  # In rank-1 and clearance together. A smaller gain is as likely to be luck.
HELD_OUT_SHARE = 0.3
MIN_SIDE = 2  # People on each side of a split: one alone cannot be mistaken for anyone.
MIN_IMAGES = 8  # To fit on. Fewer are all spent on the means.
MIN_PEOPLE_TO_CHOOSE = 10  # With fewer, luck would choose.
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
    seen, unseen = split(sample(faces))
    if seen.people >= MIN_PEOPLE_TO_CHOOSE:
        recipe = _choose(seen, nuisances, recipe, lambda done: progress(done / steps))
    else:
        recipe = replace(recipe, mirror=True)  # It helps with pose, and does no harm with light.
    if min(seen.people, unseen.people) >= MIN_SIDE and len(seen.images) >= MIN_IMAGES:
        measurement = measure(fit(seen, nuisances, recipe), unseen)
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
    """Two or more people as those to fit on and those held out."""
    count = min(max(MIN_SIDE, round(HELD_OUT_SHARE * faces.people)), faces.people - 1)
    held_out = np.random.default_rng(0).permutation(faces.people)[faces.subjects] < count
    return faces.take(~held_out), faces.take(held_out)


def _choose(
    faces: Faces, nuisances: Sequence[Nuisance], best: Recipe, progress: Callable[[int], None]
) -> Recipe:
    seen, unseen = split(faces)
    eigenfaces = fit_eigenfaces(seen.images, best.descriptor, best.components)

    def merit(recipe: Recipe) -> float:
        vectors, _ = fit(seen, nuisances, recipe, eigenfaces).map(unseen.images)
        return rank1(vectors, unseen.subjects) + clearance(vectors, unseen.subjects)

    record = merit(best)
    for done, change in enumerate(TRIALS, start=1):
        progress(done)
        if "smoothing" in change and all(nuisance.discrete for nuisance in nuisances):
            continue
        if (result := merit(replace(best, **change))) > record + MIN_GAIN:
            best, record = replace(best, **change), result
    return best

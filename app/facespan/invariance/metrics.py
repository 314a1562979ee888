"""How well feature vectors tell people apart. `subjects` numbers the people from 0."""

import numpy as np

from facespan.invariance.eigenfaces import unit
from facespan.invariance.nuisances import Indices
from facespan.invariance.photometric import Floats

DRAWS = 30  # Of the enrolled images. With 20 people, the mean is then good to about a point.
IMPOSTOR_MARGIN = 3.0  # Standard deviations: about where the nearest of 500 impostors lies.


def group_sums(rows: Floats, groups: Indices) -> Floats:
    order = np.argsort(groups, kind="stable")
    _, starts = np.unique(groups[order], return_index=True)
    return np.add.reduceat(rows[order], starts)


def group_means(rows: Floats, groups: Indices) -> Floats:
    return group_sums(rows, groups) / np.bincount(groups).astype(np.float32)[:, None]


def discriminability(features: Floats, subjects: Indices) -> float:
    """Equation 10: the share of the variance that lies between people."""
    centred = features - features.mean(axis=0)
    means = group_means(centred, subjects)[subjects]
    within, between = np.square(centred - means).sum(), np.square(means).sum()
    return float(between / (between + within)) if between else 0.0


def rank1(features: Floats, subjects: Indices, draws: int = DRAWS) -> float:
    """The share of images whose smallest angle is to their own person.

    One image of each person, drawn at random, is enrolled, and all the others are probes.
    """
    directions, random, hits = unit(features), np.random.default_rng(0), 0
    for _ in range(draws):
        order = random.permutation(len(subjects))
        enrolled = order[np.unique(subjects[order], return_index=True)[1]]
        right = np.abs(directions @ directions[enrolled].T).argmax(axis=1) == subjects
        hits += int(np.delete(right, enrolled).sum())
    return hits / max(draws * (len(subjects) - len(enrolled)), 1)


def smooth_accuracy(features: Floats, subjects: Indices) -> float:
    """The share of genuine pairs whose cosine is well above impostors', with a soft threshold.

    Among a few people every reasonable mapper has a rank-1 near 1, but this still ranks them.
    """
    directions, own = unit(features), subjects[:, None] == subjects
    cosines = directions @ directions.T
    cosines -= cosines.mean(axis=1, where=~own, keepdims=True)
    spreads = cosines.std(axis=1, where=~own, keepdims=True) + np.finfo(np.float32).eps
    np.fill_diagonal(own, False)
    return float(
        np.sum(1 + np.tanh((cosines / spreads - IMPOSTOR_MARGIN) / 2)[own]) / max(2 * own.sum(), 1)
    )

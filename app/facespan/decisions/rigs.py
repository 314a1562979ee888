"""Fit a model's mapper and score statistics again, for the faces of one rig.

A rig has few people, and a mapper flatters those that it was fitted on. So every score here is of
people who were held out of the fit that maps them (cross-validation). The card's own nuisances and
weights stay, for the conditions that the rig's faces do not show.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.degradations import Condition
from facespan.decisions.fitting import (
    MAX_SETS,
    RANK_TERMS,
    Pairs,
    Sets,
    own_sets,
    regressed,
    together,
    with_terms,
)
from facespan.decisions.genuine import GenuineScores
from facespan.decisions.statistics import ANY_NUISANCE, ScoreStatistics
from facespan.errors import Invalid
from facespan.invariance.metrics import discriminability, rank1
from facespan.invariance.network import NetworkMapper
from facespan.invariance.training import Measurement, Score
from facespan.subspace.basis import SampleSet, unit

# Fewer people give too few pairs of strangers to set a threshold by.
MIN_PEOPLE = 15
# More add time and memory, and little precision.
MAX_PEOPLE, MAX_FACES = 400, 4000
WHITENING = 0.75
# Holds the card's weight of a term unless many of the rig's pairs have that term.
RIDGE = 0.01
# A rig has too few large sets to fit these on.
HIGH_RANK_TERMS = RANK_TERMS[2:]
# The people are split into so many parts, and that so many times, so that most two of them meet.
FOLDS, SPLITS = 3, 4
# Of each held-out part: how often sets are drawn from its people's faces, and how many pairs of
# sets count under any conditions and under the same one.
DRAWS, ANY_PAIRS, SHARED_PAIRS = 4, 10_000, 5000


@dataclass(frozen=True)
class FittedRig:
    statistics: ScoreStatistics
    measurement: Measurement


def check_people(people: NDArray[np.integer]) -> None:
    """`people` has a number for each face."""
    counts = np.unique(people, return_counts=True)[1]
    if (with_pairs := int((counts > 1).sum())) < MIN_PEOPLE:
        raise Invalid(
            f"A mapper on a face model's vectors needs {MIN_PEOPLE} people with two or more photos "
            f"or visits each, so that its thresholds can be measured. There are {with_pairs}.",
            cause="too_few_people",
        )


def choose_faces(people: NDArray[np.integer]) -> NDArray[np.intp]:
    """The positions of the faces to fit on: a fair share of those of each person who has two."""
    check_people(people)
    rng, numbers = np.random.default_rng(0), np.unique(people)
    places = (rng.permutation(np.flatnonzero(people == each)) for each in rng.permutation(numbers))
    chosen = [own for own in places if len(own) > 1][:MAX_PEOPLE]
    return np.sort(np.concatenate([own[: MAX_FACES // len(chosen)] for own in chosen]))


def fit_rig(
    card: ScoreStatistics,
    faces: SampleSet,
    conditions: Sequence[Condition],
    progress: Callable[[float], None] = lambda share: None,
) -> FittedRig:
    """The sources of the `faces` are their people. `progress` may raise to stop the fit."""
    check_people(faces.sources)
    rng = np.random.default_rng(0)
    kinds = np.unique(["+".join(each) for each in conditions], return_inverse=True)[1]
    centre = {term: weight for term, weight in card.centre.items() if term not in HIGH_RANK_TERMS}
    prior = replace(card, centre={ANY_NUISANCE: 0, **centre}, aligned=False)

    def fitted_on(which: NDArray[np.bool_]) -> ScoreStatistics:
        own = faces.take(which)
        labels = [conditions[place] for place in np.flatnonzero(which).tolist()]
        mapper = NetworkMapper.fit(
            own.vectors, own.sources, labels, WHITENING, card.mapper.nuisances
        )
        return replace(prior, mapper=mapper)

    parts = [faces.shuffled_sources(rng) % FOLDS for _ in range(SPLITS)]
    folds = [part == fold for part in parts for fold in range(FOLDS)]
    mappers = []
    for done, held_out in enumerate(folds):
        progress(done / len(folds))
        mappers.append(fitted_on(~held_out))
    held = [(each, faces.take(out), kinds[out]) for each, out in zip(mappers, folds, strict=True)]

    mapped = [replace(own, vectors=each.mapper.map(own.vectors)[0]) for each, own, _ in held]
    once = together(mapped[:FOLDS])
    genuine = GenuineScores.fit(once.vectors, once.qualities, once.sources)
    pairs = [
        pair
        for each, own, kind in held
        for pair in _impostor_pairs(replace(each, genuine=genuine), own, kind, rng)
    ]
    whole = replace(fitted_on(np.ones(len(kinds), bool)), genuine=genuine)
    people = len(np.unique(faces.sources))
    before = _mean_score([own for _, own, _ in held])
    whole = regressed(whole, pairs, people, RIDGE)
    return FittedRig(
        replace(whole, centre={**card.centre, **whole.centre}),
        Measurement(before, _mean_score(mapped), people // FOLDS),
    )


def _impostor_pairs(
    statistics: ScoreStatistics, faces: SampleSet, kinds: NDArray[np.intp], rng: np.random.Generator
) -> Iterator[Pairs]:
    """`kinds` numbers the conditions of the faces."""
    drawn = [each for _ in range(DRAWS) for each in own_sets(statistics, faces, rng)]
    sets = Sets.of(statistics, drawn[:MAX_SETS])
    yield with_terms(statistics, *sets.pairs(sets, ANY_PAIRS, rng))
    for kind, count in zip(*np.unique(kinds, return_counts=True), strict=True):
        sets = Sets.of(statistics, own_sets(statistics, faces.take(kinds == kind), rng))
        yield with_terms(statistics, *sets.pairs(sets, SHARED_PAIRS * count // len(kinds), rng))


def _mean_score(parts: Sequence[SampleSet]) -> Score:
    scores = []
    for part in parts:
        vectors = unit(part.vectors).astype(np.float32)
        people = np.unique(part.sources, return_inverse=True)[1]
        scores.append((rank1(vectors, people, DRAWS), discriminability(vectors, people)))
    return Score(*np.mean(scores, axis=0).tolist())

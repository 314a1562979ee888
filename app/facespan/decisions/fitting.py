"""Fit a model's score statistics on the faces of some people."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.degradations import CONDITIONS, Chips, degrade
from facespan.decisions.genuine import GenuineScores
from facespan.decisions.scores import Scores, cosine_to_score, fit_tail, to_score
from facespan.decisions.statistics import FREEDOM, ScoreStatistics, Table, shared_score
from facespan.errors import Invalid
from facespan.subspace.angles import Panel
from facespan.subspace.basis import BasisRule, SampleSet, Subspace, estimate, rank_limit, unit

__all__ = ["Chips", "check_people", "fit_statistics"]

Embed = Callable[[Chips], tuple[NDArray[np.float32], NDArray[np.floating]]]
"""From chips to their vectors and qualities."""

MIN_PEOPLE = 50
MIN_PEOPLE_WITH_PAIRS = 20
# Each condition is applied to this many people. It is drawn once more, up to a limit, for every
# so many people in the folder.
FACES_PER_CONDITION = 32
PEOPLE_PER_ROUND, MAX_ROUNDS = 150, 3
# More directions would take in more of what tells people apart than of what conditions share.
DEGRADATION_DIRECTIONS = 8
# The spread is fitted on at most so many faces, up to the score that this share of pairs passes.
MAX_FACES, MAX_FACES_EACH = 1500, 3
RAREST_SHARE = 0.002
# A spread from n people is widened by this over n, for its sampling error.
SPREAD_MARGIN = 3
# The centres of higher ranks are fitted at the score that this share of pairs passes.
FITTED_SHARE = 0.02
FEW_ROWS = 3
DIGITS = 4


def check_people(photo_counts: Sequence[int]) -> None:
    """Refuse people who are too few to fit on, given how many usable photos each has."""
    with_pairs = sum(count > 1 for count in photo_counts)
    if len(photo_counts) < MIN_PEOPLE or with_pairs < MIN_PEOPLE_WITH_PAIRS:
        raise Invalid(
            f"Fitting a model card needs at least {MIN_PEOPLE} people, {MIN_PEOPLE_WITH_PAIRS} of "
            f"them with two or more photos. There are {len(photo_counts)}, and {with_pairs} have "
            "two or more.",
            cause="too_few_people",
        )


def fit_statistics(people: Sequence[Chips], embed: Embed) -> ScoreStatistics:
    """The statistics of a model, from each person's chips and degraded copies of some of them."""
    check_people([len(chips) for chips in people])
    rng = np.random.default_rng(0)

    def faces(chips: Chips, owners: NDArray[np.integer]) -> SampleSet:
        vectors, qualities = embed(chips)
        return SampleSet(unit(vectors).astype(np.float32), owners, qualities)

    degraded = []
    for condition in CONDITIONS * min(1 + len(people) // PEOPLE_PER_ROUND, MAX_ROUNDS):
        owners = rng.choice(len(people), FACES_PER_CONDITION, replace=False)
        chips = np.array([rng.choice(people[owner]) for owner in owners])
        degraded.append(faces(degrade(chips, condition, rng), owners))
    owners = np.repeat(np.arange(len(people)), [len(chips) for chips in people])
    return fit_vectors(faces(np.concatenate(people), owners), degraded)


def fit_vectors(clean: SampleSet, degraded: Sequence[SampleSet]) -> ScoreStatistics:
    """The statistics from unit vectors whose sources are people, with a set for each condition."""
    rng = np.random.default_rng(0)
    genuine = GenuineScores.fit(clean.vectors, clean.qualities, clean.sources)
    place_in_source = np.arange(len(clean.sources)) - clean.sources.searchsorted(clean.sources)
    clean = clean.take(np.flatnonzero(place_in_source < MAX_FACES_EACH)[:MAX_FACES])

    # 1. With a centre of 0 and a spread of 1, statistics give the shared score and the widening.
    directions = _table(_shared_directions(clean, degraded))
    unscaled = ScoreStatistics(directions, (1,), ((0,),), 1, genuine)
    # 2. What is left of the scores of clean faces gives the centre and spread.
    people = len(np.unique(clean.sources))
    centre, spread = fit_tail(_standard_scores(unscaled, clean), FREEDOM, people, RAREST_SHARE)
    spread = round(spread * (1 + SPREAD_MARGIN / people), DIGITS)
    single = replace(unscaled, centres=((centre,),), spread=spread)
    # 3. Sets of many faces give the centres of higher ranks.
    ranks, centres = _centres_by_rank(single, [clean, *degraded], rng)
    centres[0, 0] = centre
    return replace(single, ranks=ranks, centres=_table(centres))


def _shared_directions(clean: SampleSet, degraded: Sequence[SampleSet]) -> NDArray[np.floating]:
    mean_face = unit(clean.vectors.mean(axis=0))
    means = np.array([faces.vectors.mean(axis=0) for faces in degraded])
    apart = means - np.outer(means @ mean_face, mean_face)
    leading = np.linalg.svd(apart, full_matrices=False).Vh[:DEGRADATION_DIRECTIONS]
    return np.vstack([mean_face, leading])


def _standard_scores(statistics: ScoreStatistics, faces: SampleSet) -> Scores:
    """For each pair of different people, by how many spreads its score passes the centre."""
    expected = statistics.between_faces(faces, faces)
    excesses = cosine_to_score(faces.vectors @ faces.vectors.T) - expected.centre
    return np.asarray((excesses / expected.spread)[faces.sources[:, None] < faces.sources])


def _centres_by_rank(
    statistics: ScoreStatistics, faces: Sequence[SampleSet], rng: np.random.Generator
) -> tuple[tuple[int, ...], Scores]:
    """Few people have a hundred photos, so these sets mix the faces of half of the people."""
    vectors = np.concatenate([each.vectors for each in faces])
    is_odd = np.concatenate([each.sources for each in faces]) % 2 == 1
    limit = rank_limit(vectors.shape[1])
    ranks = tuple(sorted({limit, *(2**power for power in range(limit.bit_length()))}))

    def sets(pool: NDArray[np.float32], rank: int) -> list[Subspace]:
        count = int(np.clip(256 // rank, 6, 60))  # The scores of high ranks vary less.
        draws = (rng.choice(pool, min(rank, len(pool)), replace=False) for _ in range(count))
        return [estimate(SampleSet.of(each), BasisRule(rank)) for each in draws]

    def centre(lefts: list[Subspace], rights: list[Subspace]) -> float:
        angles = Panel([each.basis for each in rights]).minimal_angles([s.basis for s in lefts])
        # A basis with many rows spans the shared directions anyway, so they explain less of it.
        explained = min(1, FEW_ROWS / max(lefts[0].rank, rights[0].rank))
        shared = shared_score(statistics.traits(lefts), statistics.traits(rights))
        rest = to_score(angles) - explained * shared
        # Two real sets share poses and lights, which mixed ones do not. So where both have several
        # rows, less is subtracted than the spread would explain.
        excess = statistics.spread * _standard_quantile() / min(lefts[0].rank, rights[0].rank)
        return float(np.quantile(rest, 1 - FITTED_SHARE) - excess)

    odd, even = ([sets(vectors[half], rank) for rank in ranks] for half in (is_odd, ~is_odd))
    centres = np.array([[centre(lefts, rights) for rights in even] for lefts in odd])
    return ranks, (centres + centres.T) / 2


def _standard_quantile() -> float:
    from scipy.special import stdtrit

    return float(stdtrit(FREEDOM, 1 - FITTED_SHARE))


def _table(values: NDArray[np.floating]) -> Table:
    return tuple(map(tuple, values.astype(float).round(DIGITS).tolist()))

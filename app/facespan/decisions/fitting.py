"""Fit a model's mapper and score statistics on the faces of some people."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.degradations import Chips, Condition, degrade, draw_conditions
from facespan.decisions.genuine import GenuineScores
from facespan.decisions.regression import RIDGE, regress
from facespan.decisions.scores import Scores, to_score
from facespan.decisions.statistics import ANY_NUISANCE, ScoreStatistics, Traits, Weights
from facespan.errors import Invalid
from facespan.invariance.cues import estimate_yaw
from facespan.invariance.network import NetworkMapper
from facespan.subspace.angles import Panel
from facespan.subspace.basis import SampleSet, Subspace, estimate, rank_limit

Embed = Callable[[Chips], tuple[NDArray[np.float32], NDArray[np.floating]]]
"""From chips to their vectors and qualities."""

MIN_PEOPLE = 50
MIN_PEOPLE_WITH_PAIRS = 20
PROFILE = "profile"
# In degrees of yaw by the landmarks, which put a full profile at 35 to 70.
PROFILE_FROM = 30
# So many conditions are drawn for each person in the folder, within these limits.
CONDITIONS_EACH, CONDITION_COUNTS = 0.6, (48, 300)
# A condition is applied to so many people, and to a few photos of the first of them.
PEOPLE_PER_CONDITION, WITH_SEVERAL, SEVERAL = 22, 10, 3
# Sets of these sizes are drawn from each person's faces, as far as they go, up to a limit in all.
SET_SIZES, MAX_SETS = (1, 2, 1, 3, 5, 10), 1200
# The pairs of sets that are drawn of each kind: under the most common condition, under another
# that both have, and across two conditions. They set the weight of each kind in the fit.
USUAL_PAIRS, SHARED_PAIRS, CROSSED_PAIRS = 120_000, 140_000, 100_000
RANK_TERMS = ("one*one", "rank*one", "rank*rank", "rank2*one", "rank2*rank", "rank2*rank2")
SPREAD_TERMS = ("one*one", "fidelity*fidelity", "poorness*poorness", ANY_NUISANCE)
# A spread from n people is widened by this over n, for its sampling error.
SPREAD_MARGIN = 3
# A nuisance's estimate also follows the person a little, so its whole shift would take some of
# them away. This share did best on held-out people.
SHIFT_SHARE = 0.7
DIGITS = 6


class Faces(NamedTuple):
    """Faces under one condition."""

    condition: Condition
    samples: SampleSet
    """Their sources are their people."""


class Pairs(NamedTuple):
    """Of sets of two different people: their scores, and the value of each term for them."""

    scores: Scores
    centre_terms: Scores
    spread_terms: Scores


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


def is_profile(landmarks: NDArray[np.float64]) -> NDArray[np.bool_]:
    """From (faces, 5, 2) eyes, nose tip and mouth corners."""
    return np.asarray(np.abs(estimate_yaw(landmarks)) > PROFILE_FROM)


def fit_statistics(
    people: Sequence[Chips], embed: Embed, profiles: NDArray[np.bool_] | None = None
) -> ScoreStatistics:
    """The statistics of a model, from each person's chips and degraded copies of some of them.

    `profiles` says of each chip, of all people in turn, whether it is one.
    """
    check_people([len(chips) for chips in people])
    rng, chips = np.random.default_rng(0), np.concatenate(people)
    owners = np.repeat(np.arange(len(people)), [len(own) for own in people])
    # In a folder of mostly profiles, those are the usual faces and no nuisance.
    if profiles is None or profiles.mean() > 0.5:
        profiles = np.zeros(len(chips), bool)
    frontal = np.flatnonzero(~profiles)
    by_person = np.split(frontal, np.flatnonzero(np.diff(owners[frontal])) + 1)
    with_pairs = [own for own in by_person if len(own) > 1] or by_person

    def faces(condition: Condition, places: NDArray[np.intp], images: Chips) -> Faces:
        vectors, qualities = embed(images)
        return Faces(condition, SampleSet(vectors, owners[places], qualities))

    def photos(pool: Sequence[NDArray[np.intp]], count: int, each: int) -> Iterator[np.intp]:
        for person in rng.permutation(len(pool))[:count]:
            yield from rng.permutation(pool[person])[:each]

    groups = [faces((), frontal, chips[frontal])]
    if profiles.any():
        groups.append(faces((PROFILE,), np.flatnonzero(profiles), chips[profiles]))
    count = int(np.clip(CONDITIONS_EACH * len(people), *CONDITION_COUNTS))
    for condition in draw_conditions(count, rng):
        single = photos(by_person, PEOPLE_PER_CONDITION - WITH_SEVERAL, 1)
        places = np.unique([*photos(with_pairs, WITH_SEVERAL, SEVERAL), *single])
        groups.append(faces(condition, places, degrade(chips[places], condition, rng)))
    return fit_vectors(groups)


def fit_vectors(groups: Sequence[Faces]) -> ScoreStatistics:
    """The mapper, and the scores of what it gives. The first group has the usual faces."""
    faces = together([each.samples for each in groups])
    conditions = [condition for condition, samples in groups for _ in samples.sources]
    mapper = NetworkMapper.fit(faces.vectors, faces.sources, conditions)
    return fit_scores(mapper.shrunk(SHIFT_SHARE), groups)


def fit_scores(mapper: NetworkMapper, groups: Sequence[Faces]) -> ScoreStatistics:
    """What genuine pairs and impostors score after a given mapper."""
    usual = groups[0].samples
    genuine = GenuineScores.fit(mapper.map(usual.vectors)[0], usual.qualities, usual.sources)
    centre_terms = [*RANK_TERMS, *(f"{each.name}*{each.name}" for each in mapper.nuisances)]
    blank = ScoreStatistics(
        mapper, dict.fromkeys(centre_terms, 0), dict.fromkeys(SPREAD_TERMS, 0), genuine
    )
    pairs = [with_terms(blank, *each) for each in _impostor_pairs(blank, groups)]
    people = len(np.unique(usual.sources))
    fitted = regressed(blank, pairs, people)
    # A mean of n people's faces holds 1/n of each. Subtracting it moves them apart, and moves new
    # people together by as much. That shows wherever a nuisance leaves the scores above zero.
    bias = 2 * genuine.fidelity**2 / people
    raised = {t: round(w + bias, DIGITS) for t, w in fitted.centre.items() if t not in RANK_TERMS}
    return replace(fitted, centre={**fitted.centre, **raised})


def with_terms(statistics: ScoreStatistics, lefts: Traits, rights: Traits, scores: Scores) -> Pairs:
    def values(terms: Weights) -> Scores:
        matrices = (statistics.matrix({term: 1}) for term in terms)
        return np.column_stack([(lefts @ each * rights).sum(axis=1) for each in matrices])

    return Pairs(scores, values(statistics.centre), values(statistics.spread))


def regressed(
    prior: ScoreStatistics, pairs: Sequence[Pairs], people: int, ridge: float = RIDGE
) -> ScoreStatistics:
    """With the weights that these pairs of so many people show, and the others as they were."""

    def named(terms: Weights, weights: Scores) -> Weights:
        return dict(zip(terms, weights.round(DIGITS).tolist(), strict=True))

    every = Pairs(*map(np.concatenate, zip(*pairs, strict=True)))
    centre, spread = regress(*every, [*prior.centre.values(), *prior.spread.values()], ridge)
    spread *= 1 + SPREAD_MARGIN / people
    return replace(prior, centre=named(prior.centre, centre), spread=named(prior.spread, spread))


def together(sets: Sequence[SampleSet]) -> SampleSet:
    columns = zip(*((s.vectors, s.sources, s.qualities) for s in sets), strict=True)
    return SampleSet(*map(np.concatenate, columns))


@dataclass(frozen=True)
class Sets:
    subspaces: Sequence[Subspace]
    traits: Traits
    people: NDArray[np.integer]

    @classmethod
    def of(cls, statistics: ScoreStatistics, sets: Sequence[tuple[int, Subspace]]) -> Self:
        people, subspaces = zip(*sets, strict=True)
        return cls(subspaces, statistics.traits(subspaces), np.array(people))

    def pairs(self, others: Self, count: int, rng: np.random.Generator) -> tuple[Scores, ...]:
        """The traits of both sets, and the score, of at most so many pairs of different people."""
        panel = Panel([each.basis for each in others.subspaces])
        scores = to_score(panel.minimal_angles([each.basis for each in self.subspaces]))
        pairs = np.argwhere(self.people[:, None] != others.people)
        left, right = rng.permutation(pairs)[:count].T
        return self.traits[left], others.traits[right], scores[left, right]


def _impostor_pairs(
    statistics: ScoreStatistics, groups: Sequence[Faces]
) -> Iterator[tuple[Scores, ...]]:
    rng = np.random.default_rng(0)
    sets = [Sets.of(statistics, own_sets(statistics, each.samples, rng)) for each in groups]
    usual, others = sets[0], sets[1:]
    yield usual.pairs(usual, USUAL_PAIRS, rng)
    faces = sum(len(each.people) for each in others)
    for each in others:
        share = len(each.people) / faces
        yield each.pairs(each, round(share * SHARED_PAIRS), rng)
        for other in (usual, rng.choice(np.array(others))):
            yield each.pairs(other, round(share * CROSSED_PAIRS / 2), rng)
    mixed = Sets.of(statistics, [*_mixed_sets(statistics, groups, rng)])
    yield mixed.pairs(mixed, USUAL_PAIRS, rng)


def own_sets(
    statistics: ScoreStatistics, faces: SampleSet, rng: np.random.Generator
) -> list[tuple[int, Subspace]]:
    """Sets of each person's faces, at the automatic rank, and sometimes one at full rank."""
    limit, sets = rank_limit(faces.vectors.shape[1]), []
    for person in rng.permutation(np.unique(faces.sources)):
        places = np.flatnonzero(faces.sources == person)
        draws = [(size, statistics.rule()) for size in SET_SIZES[: 2 * len(places) - 1]]
        if len(places) > 1 and person % 3 == 0:
            draws.append((len(places), statistics.rule(min(len(places), limit))))
        for size, rule in draws:
            if size <= len(places):
                own = faces.take(rng.permutation(places)[:size])
                sets.append((person, estimate(SampleSet.of(own.vectors, own.qualities), rule)))
    return sets[:MAX_SETS]


def _mixed_sets(
    statistics: ScoreStatistics, groups: Sequence[Faces], rng: np.random.Generator
) -> Iterator[tuple[int, Subspace]]:
    """Few people have a hundred photos, so sets of high rank mix the faces of half the people."""
    faces = together([each.samples for each in groups])
    limit = rank_limit(faces.vectors.shape[1])
    for half in (0, 1):
        pool = faces.take(faces.sources % 2 == half)
        for rank in np.geomspace(1, limit, 40).round().astype(int).tolist():
            own = pool.take(rng.permutation(len(pool.sources))[:rank])
            yield half, estimate(SampleSet.of(own.vectors, own.qualities), statistics.rule(rank))

"""The trial of Beveridge et al. (2009, section 4): disjoint random sets, all against all."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.impostors import ImpostorModel
from facespan.decisions.matching import Criterion, compare
from facespan.decisions.scores import CONSIDERED
from facespan.decisions.statistics import ScoreStatistics
from facespan.subspace.angles import Angles, Panel
from facespan.subspace.basis import BasisRule, SampleSet, Subspace, estimate

Call = Literal["identify", "verify"]
EVERYONE = -1  # The group that every subject is in.
# Bounds the memory. So many pairs are enough for a narrow interval.
MAX_CONFUSED = 5000


@dataclass(frozen=True)
class Trial:
    """Match and non-match angles. Any other score will do if smaller means nearer."""

    matches: Angles
    """For each probe, its angle to its own subject."""
    rivals: Angles
    """For each probe, its angle to the nearest other subject."""
    non_matches: Angles
    """Every angle between different people, ascending."""

    @classmethod
    def of(cls, tables: Angles) -> Self:
        """From (draws, probes, subjects), where probe i is of subject i."""
        own = np.eye(tables.shape[1], tables.shape[2], dtype=np.bool_)
        others = tables[:, ~own].reshape(*tables.shape[:2], -1)
        return cls(tables[:, own].ravel(), others.min(axis=2).ravel(), np.sort(others, axis=None))

    @property
    def overlaps(self) -> int:
        return int(np.count_nonzero(self.matches >= self.non_matches[0]))

    @property
    def rank1(self) -> float:
        return float(np.mean(self.matches < self.rivals))

    def verifying(self, rate: float) -> tuple[float, float] | None:
        """The threshold that this share of non-matches is under, and the misses there."""
        return operating_point(self.matches, self.non_matches, rate)

    def identifying(self, rate: float) -> tuple[float, float] | None:
        """The same for searches. With its own subject left out, each probe is a stranger."""
        named = np.where(self.matches < self.rivals, self.matches, np.inf)
        return operating_point(named, np.sort(self.rivals), rate)


@dataclass(frozen=True)
class Draw:
    """Probes against enrolled sets, such as one random split of each subject."""

    probes: list[Subspace]
    enrolled: list[Subspace]
    angles: Angles
    """(probes, enrolled)"""
    first: int = 0
    """The probes are of the subjects from this position on."""

    @classmethod
    def of(cls, probes: list[Subspace], enrolled: list[Subspace], first: int = 0) -> Self:
        panel = Panel([each.basis for each in enrolled])
        return cls(probes, enrolled, panel.minimal_angles([each.basis for each in probes]), first)


def draw_sets(
    subjects: Sequence[SampleSet],
    rule: BasisRule,
    sizes: tuple[int, int],
    rng: np.random.Generator,
    others: Sequence[Subspace] = (),
) -> Draw:
    """`sizes` are the sources in an enrolled set and in a probe. Each subject has enough.

    The two never share a source, so the frames of one clip are never on both sides.
    """
    enrolled, probes = [], []
    for samples in subjects:
        places = samples.shuffled_sources(rng)
        enrolled.append(estimate(samples.take(places < sizes[0]), rule))
        probes.append(estimate(samples.take((places >= sizes[0]) & (places < sum(sizes))), rule))
    return Draw.of(probes, [*enrolled, *others])


@dataclass
class Errors:
    """What went wrong at one false match rate."""

    genuine: int = 0
    misses: int = 0
    impostors: int = 0
    false_matches: int = 0
    confused: set[frozenset[int]] = field(default_factory=set)
    """The pairs of people behind the false matches. One pair may meet in every draw."""

    def add(self, missed: bool | None, impostors: int, person: int, taken_for: list[int]) -> None:
        self.genuine += missed is not None
        self.misses += bool(missed)
        self.impostors += impostors
        self.false_matches += len(taken_for)
        if len(self.confused) < MAX_CONFUSED:
            self.confused.update(frozenset((person, other)) for other in taken_for)


def count_errors(
    draws: Sequence[Draw],
    statistics: ScoreStatistics | None,
    rates: Collection[float],
    gallery_size: int,
    people: NDArray[np.intp],
    groups: NDArray[np.intp],
) -> dict[tuple[Call, float, int], Errors] | None:
    """The errors of each call, at each rate and in each group, decided as the server decides.

    `people` and `groups` have a number for each subject. Every probe is tried as a stranger among
    the other people, and as its own subject unless it is that subject's enrolled set. In a group,
    a stranger searches everyone, but is verified only against that group, which is the harder
    case. None if the subjects are too few to set a threshold.
    """
    counted: dict[tuple[Call, float, int], Errors] = defaultdict(Errors)
    for draw in draws:
        model = ImpostorModel(statistics, draw.enrolled)
        tries = zip(draw.probes, draw.angles, strict=True)
        for own, (probe, angles) in enumerate(tries, draw.first):
            pairs = compare(model, probe, draw.enrolled, angles)
            if pairs.impostors is None:
                return None
            ranked = np.argsort(angles)
            is_stranger = people[: len(angles)] != people[own]
            strangers = ranked[is_stranger[ranked]]
            rivals = {
                EVERYONE: is_stranger,
                groups[own]: is_stranger & (groups[: len(angles)] == groups[own]),
            }
            is_genuine = probe is not draw.enrolled[own]
            # The whole gallery sets a subject's threshold, but a stranger can only be taken for
            # someone in the trial, so that search is judged at the trial's size.
            as_subject = pairs.as_search(len(ranked), ranked[:CONSIDERED])
            as_subject = replace(as_subject, searched=gallery_size)
            as_stranger = pairs.as_search(max(len(strangers), 1), strangers[:CONSIDERED])
            for rate in rates:
                named = ranked[as_subject.decide(Criterion(rate)).matches].tolist()
                wrong = strangers[as_stranger.decide(Criterion(rate)).matches]
                taken_for = people[wrong].tolist() if len(wrong) == 1 else []
                passing = np.array(pairs.decide(Criterion(rate)).passing, np.intp)
                misses = (named != [own], own not in passing) if is_genuine else (None, None)
                for group, is_rival in rivals.items():
                    passed_for = people[passing[is_rival[passing]]].tolist()
                    identify, verify = (
                        counted["identify", rate, group],
                        counted["verify", rate, group],
                    )
                    identify.add(misses[0], min(len(strangers), 1), people[own], taken_for)
                    verify.add(misses[1], int(is_rival.sum()), people[own], passed_for)
    return counted


def interval(rate: float, independent: int) -> tuple[float, float]:
    """The 95% Clopper-Pearson interval of a rate measured on so many independent trials."""
    from scipy.special import betaincinv

    failures, successes = rate * independent, (1 - rate) * independent
    low = betaincinv(failures, successes + 1, 0.025) if failures else 0
    high = betaincinv(failures + 1, successes, 0.975) if successes else 1
    return float(low), float(high)


def operating_point(matches: Angles, strangers: Angles, rate: float) -> tuple[float, float] | None:
    """The threshold that this share of the sorted `strangers` is under, and the misses there."""
    allowed = int(rate * len(strangers))
    if not allowed:
        return None
    threshold = float(strangers[allowed])
    return threshold, float(np.mean(matches >= threshold))

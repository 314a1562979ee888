"""The trial of Beveridge et al. (2009, section 4): disjoint random sets, all against all."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from facespan.subspace.angles import Angles, Panel
from facespan.subspace.basis import Basis, BasisRule, SampleSet, estimate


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
        return _operating_point(self.matches, self.non_matches, rate)

    def identifying(self, rate: float) -> tuple[float, float] | None:
        """The same for searches. With its own subject left out, each probe is a stranger."""
        named = np.where(self.matches < self.rivals, self.matches, np.inf)
        return _operating_point(named, np.sort(self.rivals), rate)


def run_trial(
    subjects: Sequence[SampleSet],
    rule: BasisRule,
    sizes: tuple[int, int],
    draws: int,
    rng: np.random.Generator,
) -> Trial:
    """`sizes` are the sources in an enrolled and in a probe set. Each subject has enough."""
    tables = []
    for _ in range(draws):
        enrolled, probes = zip(*(_draw(each, rule, sizes, rng) for each in subjects), strict=True)
        tables.append(Panel(enrolled).minimal_angles(probes))
    return Trial.of(np.stack(tables))


def _draw(
    samples: SampleSet, rule: BasisRule, sizes: tuple[int, int], rng: np.random.Generator
) -> list[Basis]:
    """Two bases that share no source, so frames of one clip are never on both sides."""
    places = samples.shuffled_sources(rng)
    parts = (places < sizes[0], (places >= sizes[0]) & (places < sum(sizes)))
    return [estimate(samples.take(part), rule).basis for part in parts]


def _operating_point(matches: Angles, strangers: Angles, rate: float) -> tuple[float, float] | None:
    allowed = int(rate * len(strangers))
    if not allowed:
        return None
    threshold = float(strangers[allowed])
    return threshold, float(np.mean(matches >= threshold))

"""What a model's impostors and genuine pairs score, as its card records it.

Two different people score more than usual when their faces share a condition, such as sunglasses
or blur. That shows in two ways: both lie along the same few directions, and both are poor.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facespan.decisions.genuine import ASSUMED_QUALITY, GenuineScores
from facespan.decisions.scores import ImpostorScores, Scores
from facespan.subspace.basis import UNKNOWN_QUALITY, SampleSet, Subspace, unit

Table = tuple[tuple[float, ...], ...]

# Once shared conditions are allowed for, the tail is only a little heavier than a normal one.
FREEDOM = 100
# From this quality up, that of a typical press photo, sets are not widened at all.
BEST_QUALITY = 1.08
POOREST_QUALITY = 0.1
# Between two poor sets the centre and spread grow by this power of 1 / quality, which has one scale
# for all models. A caller's crops may be misaligned, and then resemble each other even more.
POOR_POWER, POOR_POWER_IF_ALIGNED = 1.35, 3.2
# A set that is much poorer than the other does not share its condition, and is widened less.
UNEQUAL_QUALITY_POWER, UNEQUAL_QUALITY_LIMIT = 0.6, 0.7
# Averaging many photos removes their noise and leaves what two look-alikes have in common. Two
# such sets are widened by up to this share, and any pair with one by at least half of it.
AVERAGING_GAIN = 0.25


@dataclass(frozen=True)
class Traits:
    """What the statistics need to know of some sets."""

    loadings: NDArray[np.floating]
    """(rows of all bases, directions): how far each row lies along each shared direction."""
    ranks: NDArray[np.intp]
    averaging: NDArray[np.floating]
    """0 for a basis with a row for every sample, and towards 1 for few rows from many samples."""
    qualities: NDArray[np.floating]


@dataclass(frozen=True)
class ScoreStatistics:
    directions: Table
    """Orthonormal rows: the mean face, and the ways in which degraded faces differ from it."""
    ranks: tuple[int, ...]
    centres: Table
    """For each two of `ranks`, the impostors' score apart from the shared directions."""
    spread: float
    """That of the impostors' scores between good photos."""
    genuine: GenuineScores
    aligned: bool = False
    """Whether the faces are a caller's own crops."""

    def for_aligned_crops(self) -> Self:
        return replace(self, aligned=True)

    def between_faces(
        self,
        left: SampleSet,
        right: SampleSet,
        left_sizes: ArrayLike = 1,
        right_sizes: ArrayLike = 1,
    ) -> ImpostorScores:
        """What two different people would score, for each row of `left` with each of `right`.

        A row is one face, or the mean of as many faces as its size says.
        """
        return self.between(self._of_faces(left, left_sizes), self._of_faces(right, right_sizes))

    def between(self, left: Traits, right: Traits) -> ImpostorScores:
        """What two different people would score, for each set of `left` with each of `right`."""
        widening = self.widening(left, right)
        centre = self._centres_by_rank[left.ranks[:, None], right.ranks] * widening
        return ImpostorScores(centre + shared_score(left, right), self.spread * widening, FREEDOM)

    def traits(self, sets: Sequence[Subspace]) -> Traits:
        ranks, sizes, qualities = np.array([(s.rank, s.size, s.quality) for s in sets]).T
        loadings = np.concatenate([each.basis for each in sets]) @ self._directions.T
        return Traits(loadings, ranks.astype(np.intp), np.maximum(1 - ranks / sizes, 0), qualities)

    def widening(self, left: Traits, right: Traits) -> Scores:
        """The factor by which impostors' scores exceed those between two good single photos."""
        better = np.maximum(left.qualities[:, None], right.qualities)
        worse = np.minimum(left.qualities[:, None], right.qualities)
        better = np.where(better == UNKNOWN_QUALITY, ASSUMED_QUALITY, better)
        worse = np.where(worse == UNKNOWN_QUALITY, better, worse)
        power = POOR_POWER_IF_ALIGNED if self.aligned else POOR_POWER
        for_quality = (BEST_QUALITY / better.clip(POOREST_QUALITY, BEST_QUALITY)) ** power
        for_quality *= np.maximum(worse / better, UNEQUAL_QUALITY_LIMIT) ** UNEQUAL_QUALITY_POWER
        averaged = np.outer(left.averaging, right.averaging)
        least = 1 + AVERAGING_GAIN / 2 * np.maximum(left.averaging[:, None], right.averaging)
        return np.asarray(np.maximum(for_quality * (1 + AVERAGING_GAIN * averaged), least))

    def genuine_angle(self, left: Subspace, right: Subspace) -> float:
        """The typical angle between sets of these sizes and qualities that show one person."""
        each = self.genuine.fidelities([left.quality, right.quality]) ** 2
        sizes = np.array([left.size, right.size])
        return float(np.arccos(np.sqrt(np.prod(sizes * each / (1 + (sizes - 1) * each)))))

    def _of_faces(self, faces: SampleSet, sizes: ArrayLike) -> Traits:
        ranks = np.ones(len(faces.vectors), np.intp)
        loadings = unit(faces.vectors) @ self._directions.T
        return Traits(loadings, ranks, 1 - ranks / np.asarray(sizes), faces.qualities)

    @cached_property
    def _directions(self) -> NDArray[np.float32]:
        return np.array(self.directions, np.float32)

    @cached_property
    def _centres_by_rank(self) -> Scores:
        """`centres` with a row and a column for every rank. They are nearly linear in its root."""
        every, known = np.sqrt(np.arange(self.ranks[-1] + 1)), np.sqrt(self.ranks)
        weights = np.array([np.interp(every, known, one) for one in np.eye(len(known))])
        return np.asarray(weights.T @ np.array(self.centres) @ weights)


def shared_score(left: Traits, right: Traits) -> Scores:
    """For each pair of sets, the most that the shared directions add to the cosine of two rows."""
    shared = np.abs(left.loadings @ right.loadings.T)
    for axis, side in enumerate((left, right)):
        if len(side.loadings) > len(side.ranks):
            shared = np.maximum.reduceat(shared, side.ranks.cumsum() - side.ranks, axis=axis)
    return np.asarray(shared, np.float64)

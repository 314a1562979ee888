"""What a model's impostors and genuine pairs score, as its card records it.

The centre and the spread of an impostor's score are each a weighted sum of terms, and a term is a
product of one trait of each set. Two strangers score more when both sets have a high rank, when
both are poor, and when both have the same nuisance, of which the mapper removes only the mean.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facespan.decisions.genuine import ASSUMED_QUALITY, GenuineScores
from facespan.decisions.scores import FREEDOM, ImpostorScores, Scores
from facespan.invariance.network import NetworkMapper
from facespan.subspace.basis import UNKNOWN_QUALITY, BasisRule, Subspace

Traits = NDArray[np.float64]
"""(sets, traits): those of `OWN_TRAITS`, and then the share of each of the mapper's nuisances."""
Weights = Mapping[str, float]
"""By term. "rank*one" is the rank of each set times the other's one, and "blur*blur" is the product
of their shares of blur. "nuisance*nuisance" is the sum of such products over all nuisances."""

OWN_TRAITS = ("one", "rank", "rank2", "fidelity", "poorness")
ANY_NUISANCE = "nuisance*nuisance"
# A set's poorness is how far its quality is under this, that of a good press photo.
BEST_QUALITY = 1.1
# Two sets may share a camera, a room or a make of sunglasses, which no card has seen. The centre is
# raised by an allowance of so many spreads, according to what they have in common: the products of
# their poorness and of their nuisances, added up. Real rigs need more than any simulation shows.
ALLOWANCES, IN_COMMON = (0.2, 1.35, 2.1), (0, 0.35, 1.2)
# The poorest faces show more of their camera and crop than of the person. So the poorness of the
# better set gives a least allowance, and much sooner for crops that no detector has checked.
LEAST_IF_DETECTED = (0.3, 0.7), (0, 7)
LEAST_IF_ALIGNED = (0.08, 0.16, 0.3, 0.5), (0, 3.2, 3.5, 7)


@dataclass(frozen=True)
class ScoreStatistics:
    mapper: NetworkMapper
    """The scores are between vectors that it has mapped."""
    centre: Weights
    spread: Weights
    genuine: GenuineScores
    aligned: bool = False
    """Whether the faces are a caller's own crops."""

    def for_aligned_crops(self) -> Self:
        return replace(self, aligned=True)

    def rule(self, rank: Literal["auto", "full"] | int = "auto") -> BasisRule:
        """The rule of the bases that these statistics are about."""
        return BasisRule(rank, by_quality=True, mapper=self.mapper)

    def between(self, left: Traits, right: Traits, shown: float = 0) -> ImpostorScores:
        """What two different people would score, for each set of `left` with each of `right`.

        So much of the allowance is left out as a gallery's own scores have `shown`.
        """
        centre, spread = (left @ each @ right.T for each in self._matrices[:2])
        allowance = np.maximum(self.allowance(left, right) - shown, 0)
        return ImpostorScores(centre + allowance * spread, spread, FREEDOM)

    def allowance(self, left: Traits, right: Traits) -> Scores:
        """For each pair of sets, in spreads."""
        shared = np.interp(left @ self._matrices[2] @ right.T, IN_COMMON, ALLOWANCES)
        curve = LEAST_IF_ALIGNED if self.aligned else LEAST_IF_DETECTED
        least = (np.interp(each[:, OWN_TRAITS.index("poorness")], *curve) for each in (left, right))
        return np.asarray(np.maximum(shared, np.minimum.outer(*least)))

    def traits(self, sets: Sequence[Subspace]) -> Traits:
        ranks, sizes, qualities = np.array([(s.rank, s.size, s.quality) for s in sets]).T
        none = (0,) * len(self.mapper.nuisances)
        shares = [each.nuisances if len(each.nuisances) == len(none) else none for each in sets]
        return self.traits_of(ranks, sizes, qualities, np.array(shares))

    def traits_of(
        self,
        ranks: ArrayLike,
        sizes: ArrayLike,
        qualities: NDArray[np.floating],
        nuisances: NDArray[np.floating],
    ) -> Traits:
        """An unknown quality counts as mediocre or as good, whichever helps a stranger."""
        unknown = qualities == UNKNOWN_QUALITY
        traits = np.ones((len(qualities), len(OWN_TRAITS)))
        _, rank, rank2, fidelity, poorness = traits.T
        rank[:] = np.sqrt(ranks) - 1
        rank2[:] = rank**2
        # The more of a basis is the person and the less is noise, the more look-alikes have in it.
        per_row = np.maximum(np.divide(sizes, ranks), 1)
        fidelity[:] = self.genuine.squared_fidelities(np.where(unknown, 1, qualities), per_row)
        poorness[:] = np.maximum(BEST_QUALITY - np.where(unknown, ASSUMED_QUALITY, qualities), 0)
        return np.hstack([traits, nuisances])

    def matrix(self, weights: Weights) -> Scores:
        """The symmetric matrix for which left @ matrix @ right is the weighted sum of the terms."""
        names = [*OWN_TRAITS, *(each.name for each in self.mapper.nuisances)]
        matrix = np.zeros((len(names), len(names)))
        for term, weight in weights.items():
            if term == ANY_NUISANCE:
                rows = columns = [*range(len(OWN_TRAITS), len(names))]
            else:
                rows = [*{names.index(name) for name in term.split("*")}]
                columns = rows[::-1]
            matrix[rows, columns] += weight
        return matrix

    def genuine_angle(self, left: Subspace, right: Subspace) -> float:
        """The typical angle between sets of these sizes and qualities that show one person."""
        qualities, sizes = [left.quality, right.quality], [left.size, right.size]
        return float(np.arccos(np.sqrt(self.genuine.squared_fidelities(qualities, sizes).prod())))

    @cached_property
    def _matrices(self) -> list[Scores]:
        # A mapper that knows no nuisance cannot rule out that two sets share one.
        assumed = 0 if self.mapper.nuisances else IN_COMMON[1]
        in_common = {"one*one": assumed, "poorness*poorness": 1, ANY_NUISANCE: 1}
        return [self.matrix(each) for each in (self.centre, self.spread, in_common)]

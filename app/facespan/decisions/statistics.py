"""What a model's impostors score, as its card records it."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from facespan.decisions.genuine import GenuineScores
from facespan.decisions.prior import embedding_prior
from facespan.decisions.scores import ImpostorScores
from facespan.subspace.basis import SampleSet, Subspace


@dataclass(frozen=True)
class ScoreStatistics:
    centre: float
    genuine: GenuineScores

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
        prior = embedding_prior()
        averaged = 2 - 1 / np.reshape(left_sizes, (-1, 1)) - 1 / np.asarray(right_sizes)
        widening = prior.tail.widening(left.qualities[:, None], right.qualities)
        gains = widening * (1 + prior.averaging_gain * averaged)
        return ImpostorScores(self.centre * gains, 0.085 * gains, 60)

    def genuine_angle(self, left: Subspace, right: Subspace) -> float:
        """The typical angle between sets of these sizes and qualities that show one person."""
        each = self.genuine.fidelities([left.quality, right.quality]) ** 2
        sizes = np.array([left.size, right.size])
        return float(np.arccos(np.sqrt(np.prod(sizes * each / (1 + (sizes - 1) * each)))))


@cache
def load_statistics(name: str = "sface") -> ScoreStatistics:
    return ScoreStatistics(embedding_prior().centres[0][0], GenuineScores(0.8228, 0.1158))

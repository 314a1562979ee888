"""What a model's impostors score, as its card records it."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from facespan.decisions.prior import embedding_prior
from facespan.decisions.scores import ImpostorScores
from facespan.subspace.basis import SampleSet


@dataclass(frozen=True)
class ScoreStatistics:
    centre: float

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


@cache
def load_statistics(name: str = "sface") -> ScoreStatistics:
    return ScoreStatistics(embedding_prior().centres[0][0])

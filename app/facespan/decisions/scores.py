"""Scores, and the distribution of an impostor's.

A score is Fisher's transform of the minimal angle, atanh(cos angle). On that scale impostors'
scores are close to normal, and a higher rank shifts them but hardly widens them.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facespan.decisions.tail import Scores, to_angle, to_score


@dataclass(frozen=True)
class ImpostorScores:
    """For each pair of sets, what they would score if they showed different people."""

    centre: Scores
    spread: Scores
    freedom: float

    def chance(self, angles: ArrayLike, comparisons: int = 1) -> NDArray[np.float64]:
        """The chance that an impostor comes this near in any of so many comparisons."""
        from scipy.special import stdtr

        single = stdtr(self.freedom, (self.centre - to_score(angles)) / self.spread)
        return np.asarray(np.minimum(comparisons * single, 1))

    def threshold(self, rate: float, comparisons: int = 1) -> NDArray[np.float64]:
        """The angle at which `chance` equals the rate."""
        from scipy.special import stdtrit

        return to_angle(self.centre - self.spread * stdtrit(self.freedom, rate / comparisons))

"""Scores, and the distribution of an impostor's.

A score is Fisher's transform of the minimal angle, atanh(cos angle). On that scale impostors'
scores are close to normal, and a higher rank shifts them but does not widen them.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Scores = NDArray[np.float64]
Positions = range | NDArray[np.intp]

# Once what two sets share is allowed for, the tail is only a little heavier than a normal one.
FREEDOM = 120
# float32 cosines cannot tell smaller angles apart, and the score of 0 is infinite.
SMALLEST_ANGLE = 1e-3
# A quantile with fewer pairs above it would follow a single look-alike.
FEWEST_PAIRS_ABOVE = 5
# Two sets are taken for one person at this false match chance, whatever their names.
DUPLICATE_CHANCE = 1e-7
# A search is decided among this many of the nearest subjects, however many are to be listed.
CONSIDERED = 5
# In a smaller gallery the nearest subjects are not the tail of the distribution.
MIN_FOR_RUNNERS_UP = 4 * CONSIDERED


def to_score(angles: ArrayLike) -> Scores:
    return np.asarray(-np.log(np.tan(np.maximum(angles, SMALLEST_ANGLE) / 2)))


def cosine_to_score(cosines: ArrayLike) -> Scores:
    """A line has no sign, so neither has the cosine between two."""
    return np.asarray(np.arctanh(np.minimum(np.abs(cosines), np.cos(SMALLEST_ANGLE)), dtype=float))


def to_angle(scores: Scores) -> NDArray[np.float64]:
    return 2 * np.arctan(np.exp(-np.maximum(scores, 0)))


@dataclass(frozen=True)
class ImpostorScores:
    """What each pair of sets would score if they showed different people: Student's t."""

    centre: Scores
    spread: Scores
    freedom: float
    """The degrees of freedom. Fewer give a heavier tail."""
    look_alikes: float = 0
    """By how many spreads the centre has been raised for impostors of the probe's sex and age."""

    def at_large(self) -> Self:
        """For strangers of every kind, as a gallery holds them."""
        return replace(self, centre=self.centre - self.look_alikes * self.spread, look_alikes=0)

    def with_runners_up(self, angles: ArrayLike, nearest: Positions, comparisons: int) -> Self:
        """Raised by as much as the runners-up of a search score more than strangers should.

        They show what the probe shares with a few subjects, such as sunglasses or a camera.
        `nearest` are the positions of the nearest subjects, in order.
        """
        from scipy.special import stdtrit

        if comparisons < MIN_FOR_RUNNERS_UP:
            return self
        observed = ((to_score(angles) - self.centre) / self.spread).take(nearest)[:CONSIDERED]
        runners_up = np.sort(observed)[-2::-1]
        runners_up = runners_up[runners_up < -stdtrit(self.freedom, DUPLICATE_CHANCE)]
        expected = -stdtrit(self.freedom, (np.arange(len(runners_up)) + 1.5) / comparisons)
        excess = max((runners_up - expected).sum() / (CONSIDERED - 1), 0)
        return replace(self, centre=self.centre + excess * self.spread)

    def chance(self, angles: ArrayLike, comparisons: int = 1) -> NDArray[np.float64]:
        """The chance that an impostor comes this near in any of so many comparisons."""
        from scipy.special import stdtr

        single = stdtr(self.freedom, (self.centre - to_score(angles)) / self.spread)
        # This sum bounds the chance however the comparisons depend on each other (Bonferroni).
        return np.asarray(np.minimum(comparisons * single, 1))

    def threshold(self, rate: float, comparisons: int = 1) -> NDArray[np.float64]:
        """The angle at which `chance` equals the rate."""
        from scipy.special import stdtrit

        single = max(rate / comparisons, 1e-100)
        return to_angle(self.centre - self.spread * stdtrit(self.freedom, single))


def fit_tail(scores: Scores, freedom: float, people: int, rarest: float) -> tuple[float, float]:
    """The centre and spread of the t distribution that passes through two upper quantiles.

    `scores` are of pairs among so many `people`. The higher quantile is the one that the share
    `rarest` passes, if there are enough pairs. Quantiles ignore a few mislabelled pairs, and the
    lower half of the scores, which says nothing about false matches.
    """
    from scipy.special import stdtrit

    share = max(rarest, FEWEST_PAIRS_ABOVE / (people * (people - 1) / 2))
    levels = 1 - np.array([min(max(10 * share, 0.05), 0.25 + share), share])
    observed, standard = np.quantile(scores, levels), stdtrit(freedom, levels)
    spread = float(np.diff(observed)[0] / np.diff(standard)[0])
    return float(observed[0] - spread * standard[0]), spread

"""How far above its expected value a stranger's score can come.

A score is Fisher's transform of the minimal angle, atanh(cos angle). On that scale a larger set
or rank shifts strangers' scores but hardly widens them, and their tail is at worst exponential.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Scores = NDArray[np.float64]

# float32 cosines cannot tell smaller angles apart, and the score of 0 is infinite.
SMALLEST_ANGLE = 1e-3
# A stretch taken from fewer pairs than this would follow a single look-alike.
FEWEST_TOP_PAIRS = 8
# The chance that a gallery without duplicates has a pair that is taken for one.
DUPLICATE_RISK = 0.003


def to_score(angles: ArrayLike) -> Scores:
    return np.asarray(-np.log(np.tan(np.maximum(angles, SMALLEST_ANGLE) / 2)))


def to_angle(scores: Scores) -> NDArray[np.float64]:
    return 2 * np.arctan(np.exp(-np.maximum(scores, 0)))


@dataclass(frozen=True)
class Tail:
    """The excess that each share of strangers passes, and an exponential beyond the last."""

    shares: tuple[float, ...]
    """Descending."""
    excesses: tuple[float, ...]
    scale: float
    """What the excess grows by when the share shrinks by a factor of e."""
    poor_gain: float = 0.0
    """How much wider the tail is between two sets of quality 0 than between good ones."""

    def widening(self, quality: ArrayLike, other_quality: ArrayLike) -> Scores:
        """Two poor faces resemble each other for being poor. A poor and a good one do not."""
        lack = np.maximum(1 - np.maximum(quality, other_quality), 0)
        return np.asarray(1 + self.poor_gain * lack)

    def excess(self, share: ArrayLike) -> Scores:
        rarity, known = -np.log(share), -np.log(self.shares)
        beyond = np.maximum(rarity - known[-1], 0)
        return np.asarray(np.interp(rarity, known, self.excesses) + self.scale * beyond)

    def stretch(self, excesses: Scores, subjects: int) -> float:
        """The factor that makes this tail cover the excesses of all pairs of some subjects.

        Pairs far beyond the rest, up to one for every two subjects, are one person under two
        names and are left out.
        """
        pairs = len(excesses)
        top, suspects = min(subjects, pairs // 3), subjects // 2
        seen = np.sort(excesses)[::-1][: top + suspects]
        expected = self.excess((np.arange(len(seen)) + 0.5) / pairs)
        implausible = self.excess(DUPLICATE_RISK / pairs) * seen[suspects] / expected[suspects]
        duplicates = np.count_nonzero(seen[:suspects] > implausible)
        ratios = np.cumsum(seen[duplicates:][:top]) / np.cumsum(expected[:top])
        return float(ratios[min(top, FEWEST_TOP_PAIRS) - 1 :].max())


# For spaces of which nothing is known. It is the tail of directions in very few dimensions, the
# heaviest that a smooth distribution has, so it errs on the safe side in more.
EXPONENTIAL = Tail(shares=(1 / math.e,), excesses=(0.0,), scale=1.0)


def random_excess(share: float, dimension: int) -> float:
    """The excess of random directions, below which no gallery's own angles are believed."""
    # The share of directions within an angle of a line is at most sin(angle)^(dimension - 1).
    rare, typical = to_score(np.arcsin(np.power([share, 0.5], 1 / max(dimension - 1, 1))))
    return float(rare - typical)

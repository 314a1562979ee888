"""How far above its expected value a stranger's score can come.

A score is Fisher's transform of the minimal angle, atanh(cos angle). On that scale a larger set
or rank shifts strangers' scores but hardly widens them, and their tail is at worst exponential.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facespan.subspace.basis import UNKNOWN_QUALITY

Scores = NDArray[np.float64]

# float32 cosines cannot tell smaller angles apart, and the score of 0 is infinite.
SMALLEST_ANGLE = 1e-3
# A stretch taken from fewer pairs than this would follow a single look-alike.
FEWEST_TOP_PAIRS = 8
# The chance that a gallery without duplicates has a pair that is taken for one.
DUPLICATE_RISK = 0.003
# A fit looks narrower on the subjects that it was made from than it is on a new probe, and few
# pairs give an uncertain tail. These widen it, by less as the subjects grow in number.
STRETCH_MARGIN = 2.0
SCALE_MARGIN = 1.0
# Two sets of unknown quality count as a harshly lit face does. The poorest match next to nothing.
ASSUMED_QUALITY = 0.8
POOREST_QUALITY = 0.1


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
    poor_power: float = 0.0
    """Between two poor sets the tail widens by this power of 1 / quality."""

    def widening(self, quality: ArrayLike, other_quality: ArrayLike) -> Scores:
        """Two poor faces resemble each other for being poor. A poor and a good one do not."""
        better = np.maximum(quality, other_quality)
        better = np.where(better == UNKNOWN_QUALITY, ASSUMED_QUALITY, better)
        return np.asarray(better.clip(POOREST_QUALITY, 1) ** -self.poor_power)

    def excess(self, share: ArrayLike) -> Scores:
        rarity, known = -np.log(share), -np.log(self.shares)
        beyond = np.maximum(rarity - known[-1], 0)
        return np.asarray(np.interp(rarity, known, self.excesses) + self.scale * beyond)

    def stretched(self, excesses: Scores, subjects: int) -> Self:
        """This tail's shape, scaled to cover the excesses of all pairs of some subjects."""
        top = _top(excesses, subjects, self, duplicates=subjects // 2)
        expected = self.excess(_shares(len(top), len(excesses)))
        stretch = _worst(np.cumsum(top) / np.cumsum(expected)) * (1 + STRETCH_MARGIN / subjects)
        widened = tuple(stretch * excess for excess in self.excesses)
        return replace(self, excesses=widened, scale=stretch * self.scale)

    @classmethod
    def learned(cls, excesses: Scores, subjects: int) -> Self:
        """An exponential tail from the excesses of all pairs alone (Hill 1975)."""
        # With no prior to say what is too close for two people, fewer pairs are set aside.
        shape = cls(shares=(1 / math.e,), excesses=(0.0,), scale=1.0)
        top = _top(excesses, subjects, shape, duplicates=subjects // 4)
        scales = np.cumsum(top[:-1]) / np.arange(1, len(top)) - top[1:]
        scale = _worst(scales) * (1 + SCALE_MARGIN / math.sqrt(len(top)))
        return cls((len(top) / len(excesses),), (float(top[-1]),), scale)


def _top(excesses: Scores, subjects: int, shape: Tail, duplicates: int) -> Scores:
    """The highest excesses, about one a subject, descending.

    Up to `duplicates` that lie far beyond the rest are one person under two names, and left out.
    """
    pairs = len(excesses)
    ranked = np.sort(excesses)[::-1]
    stretch = ranked[duplicates] / shape.excess(_shares(duplicates + 1, pairs)[-1])
    implausible = ranked[:duplicates] > stretch * shape.excess(DUPLICATE_RISK / pairs)
    return ranked[np.count_nonzero(implausible) :][: min(subjects + FEWEST_TOP_PAIRS, pairs // 3)]


def _shares(count: int, pairs: int) -> Scores:
    """The share of strangers that each of the highest few of all pairs stands for."""
    return (np.arange(count) + 0.5) / pairs


def _worst(estimates: Scores) -> float:
    """The largest of the estimates from the top 1, 2, 3... pairs that rests on enough of them."""
    return float(estimates[min(len(estimates), FEWEST_TOP_PAIRS) - 1 :].max())


def random_excess(share: float, dimension: int) -> float:
    """The excess of random directions, below which no gallery's own angles are believed."""
    # The share of directions within an angle of a line is at most sin(angle)^(dimension - 1).
    rare, typical = to_score(np.arcsin(np.power([share, 0.5], 1 / max(dimension - 1, 1))))
    return float(rare - typical)

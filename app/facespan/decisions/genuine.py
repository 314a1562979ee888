"""What two faces of one person score, as a model's card records it.

A face's fidelity is the cosine between its embedding and the person's true direction. The errors
of two photos are independent, so their expected cosine is the product of their fidelities.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facespan.subspace.basis import UNKNOWN_QUALITY, unit

# Fidelity rises about linearly between these qualities, and is level outside them. At the poor
# end, where full profiles are, it is about a quarter of a good photo's for any model.
QUALITIES = (0.45, 1.0)
RELATIVE_FIDELITIES = (0.25, 1.0)
# A face of unknown quality counts as a mediocre one.
ASSUMED_QUALITY = 0.8
# Bounds the pairs of a fit, and the weight of a person with many photos.
MAX_FACES_EACH = 16


@dataclass(frozen=True)
class GenuineScores:
    fidelity: float
    """That of a good photo."""
    spread: float
    """The standard deviation of a genuine pair's cosine about its expected value."""

    def fidelities(self, qualities: ArrayLike) -> NDArray[np.float64]:
        return self.fidelity * _relative_fidelities(qualities)

    def squared_fidelities(self, qualities: ArrayLike, counts: ArrayLike) -> NDArray[np.float64]:
        """Of the mean of so many faces, in which their errors partly cancel."""
        each, count = self.fidelities(qualities) ** 2, np.asarray(counts)
        return np.asarray(count * each / (1 + (count - 1) * each))

    @classmethod
    def fit(
        cls,
        vectors: NDArray[np.floating],
        qualities: NDArray[np.floating],
        people: NDArray[np.integer],
    ) -> Self:
        """Least squares over pairs of one person's photos. `people` has a number for each row."""
        left, right = _genuine_pairs(people)
        directions, relative = unit(vectors), _relative_fidelities(qualities)
        cosines = np.einsum("ij,ij->i", directions[left], directions[right])
        products = relative[left] * relative[right]
        slope = np.clip(products @ cosines / (products @ products), 1e-4, 1)
        return cls(float(np.sqrt(slope)), float(np.std(cosines - slope * products)))


def _relative_fidelities(qualities: ArrayLike) -> NDArray[np.float64]:
    known = np.where(np.equal(qualities, UNKNOWN_QUALITY), ASSUMED_QUALITY, qualities)
    return np.asarray(np.interp(known, QUALITIES, RELATIVE_FIDELITIES))


def _genuine_pairs(people: NDArray[np.integer]) -> NDArray[np.intp]:
    """The positions of both faces of each pair, as (2, pairs)."""
    rows = (np.flatnonzero(people == person)[:MAX_FACES_EACH] for person in np.unique(people))
    return np.hstack([own[np.array(np.triu_indices(len(own), 1))] for own in rows])

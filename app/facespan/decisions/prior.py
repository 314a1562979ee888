"""What strangers score in the embedding space, known before anyone is enrolled."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from facespan.decisions.tail import Scores, Tail
from facespan.subspace.basis import Subspace


@dataclass(frozen=True)
class Prior:
    ranks: Sequence[int]
    centres: Sequence[Sequence[float]]
    """The mean score of strangers, for each two of `ranks`."""
    tail: Tail
    averaging_gain: float
    """By what share scores grow once a basis has averaged away the noise of its photos."""

    def scores(self, probe: Subspace, subjects: Sequence[Subspace], share: float) -> Scores:
        """For each subject, the score that this share of strangers with such a probe passes."""
        against_probe = [np.interp(probe.rank, self.ranks, row) for row in self.centres]
        centres = np.interp([subject.rank for subject in subjects], self.ranks, against_probe)
        averaged = averaging(probe) + np.array([averaging(subject) for subject in subjects])
        widening = self.tail.widening(probe.quality, [subject.quality for subject in subjects])
        gains = widening * (1 + self.averaging_gain * averaged)
        return np.asarray((centres + self.tail.excess(share)) * gains)


def averaging(subspace: Subspace) -> float:
    """0 for a basis with a direction for every sample, towards 1 for few directions of many."""
    return max(0.0, 1 - subspace.rank / subspace.size)


@cache
def embedding_prior(crop: str = "detect") -> Prior:
    """The shipped prior, which `python -m benchmarks.fit_prior` makes.

    Faces that callers have cropped are often not aligned as the network expects, and those
    resemble each other far more than other poor faces do.
    """
    fitted = json.loads(files(__package__).joinpath("embedding_prior.json").read_bytes())
    tail = Tail(**fitted["prior"]["tail"] | {"poor_power": fitted["poor_powers"][crop]})
    return Prior(**fitted["prior"] | {"tail": tail})

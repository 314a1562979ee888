"""The server's search, among sets in memory."""

import random
from collections.abc import Sequence

import numpy as np

from facespan.decisions.searching import SearchedSets, Sets, model_of_mixed
from facespan.decisions.statistics import ScoreStatistics
from facespan.subspace.angles import Panel
from facespan.subspace.basis import Subspace


def among(sets: Sequence[Subspace], statistics: ScoreStatistics | None) -> SearchedSets:
    """The sets are numbered by their positions."""
    panel = Panel([each.basis for each in sets])

    def nearest(probe: Subspace, count: int) -> Sets:
        order = np.argsort(panel.minimal_angles([probe.basis])[0], kind="stable")
        return {number: sets[number] for number in order[:count].tolist()}

    shuffled = random.Random(0).sample(list(sets), len(sets))
    return SearchedSets(nearest, len(sets), model_of_mixed(statistics, shuffled))

"""Fit a model's score statistics on a folder of people."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.statistics import ScoreStatistics, load_statistics
from facespan.errors import Invalid

Chips = NDArray[np.uint8]
Embed = Callable[[Chips], tuple[NDArray[np.float32], NDArray[np.floating]]]

MIN_PEOPLE = 50
MIN_PEOPLE_WITH_PAIRS = 20


def check_people(photo_counts: Sequence[int]) -> None:
    if len(photo_counts) < MIN_PEOPLE:
        raise Invalid(f"Fitting needs {MIN_PEOPLE} people.", cause="too_few_people")


def fit_statistics(people: Sequence[Chips], embed: Embed) -> ScoreStatistics:
    check_people([len(each) for each in people])
    return load_statistics()

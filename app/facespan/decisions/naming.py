"""Which of the nearest subjects to name."""

import numpy as np
from numpy.typing import ArrayLike

from facespan.decisions.scores import to_score

# Default false match rates. One against one is often a lock, so it is stricter.
ONE_AGAINST_MANY = 0.001
ONE_AGAINST_ONE = 0.0001
# Two probes of one person usually differ by more than this in their scores.
TIE_MARGIN = 0.05


def best_matches(angles: ArrayLike, thresholds: ArrayLike) -> list[int]:
    """The positions of the nearest subject that passes, and of those that pass and tie with it.

    Exactly one position is a match. With several, no one may be named.
    """
    scores = np.where(np.less_equal(angles, thresholds), to_score(angles), np.nan)
    if np.isnan(scores).all():
        return []
    return [int(place) for place in np.flatnonzero(scores > np.nanmax(scores) - TIE_MARGIN)]

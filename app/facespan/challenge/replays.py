"""Whether a challenge's views were seen before.

One view can resemble an earlier frame by chance, so the median view decides.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from facespan.challenge import fingerprints
from facespan.challenge.state import View
from facespan.models.chip import from_file
from facespan.subspace.basis import unit

# Bounds the work. The first views of a turn are as hard to fake as the later ones.
MAX_VIEWS = 5


def were_seen(views: Sequence[View], earlier: bytes) -> bool:
    """`earlier` has the fingerprints of earlier sessions."""
    chips = (from_file(view.jpeg) for view in spread(views))
    shares = [fingerprints.agreement(earlier, chip) for chip in chips]
    return bool(np.median(shares) >= fingerprints.SAME_FRAME)


def angle_to_enrolled(vectors: NDArray[np.float32], enrolled: NDArray[np.float32]) -> float:
    """The median of each vector's angle to the nearest enrolled one."""
    return float(np.arccos(np.median((unit(vectors) @ unit(enrolled).T).max(axis=1)).clip(-1, 1)))


def spread(views: Sequence[View], count: int = MAX_VIEWS) -> list[View]:
    """At most so many, evenly from right to left."""
    by_yaw = sorted(views, key=lambda view: view.pose.yaw)
    places = np.linspace(0, len(views) - 1, min(len(views), count))
    return [by_yaw[round(place)] for place in places]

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

Vectors = NDArray[np.float32]

# Copies of a frame share more of their fingerprints' bits than this. The same person in the same
# pose and place shares fewer. A mirrored copy is aligned less well, but no new frame resembles one.
SAME_FRAME, MIRRORED_FRAME = 0.91, 0.87
# Bounds the work of a session's last call.
MAX_VIEWS = 5


def were_seen(views: Sequence[View], earlier: bytes) -> bool:
    """`earlier` has the fingerprints of earlier sessions."""
    chips = (from_file(view.jpeg) for view in spread(views))
    fits = (fingerprints.agreement(earlier, chip) for chip in chips)
    margins = [share - (MIRRORED_FRAME if mirrored else SAME_FRAME) for share, mirrored in fits]
    return bool(np.median(margins) >= 0)


def distance(vectors: Vectors, enrolled: Vectors, tolerances: NDArray[np.float64]) -> float:
    """The median vector's angle to the nearest enrolled one, in units of that one's tolerance."""
    angles = np.arccos((unit(vectors) @ unit(enrolled).T).clip(-1, 1))
    return float(np.median((angles / tolerances).min(axis=1)))


def spread(views: Sequence[View], count: int = MAX_VIEWS) -> list[View]:
    """At most so many, evenly from right to left."""
    by_yaw = sorted(views, key=lambda view: view.pose.yaw)
    places = np.linspace(0, len(views) - 1, min(len(views), count))
    return [by_yaw[round(place)] for place in places]

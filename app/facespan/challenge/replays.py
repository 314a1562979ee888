"""Whether a challenge's views were seen before."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from facespan.challenge import fingerprints
from facespan.challenge.state import View
from facespan.media.picture import Pixels
from facespan.models.chip import from_file
from facespan.subspace.basis import unit

Vectors = NDArray[np.float32]

# A copy differs from its frame in at most these shares of bits. The same person in the same pose
# and place differs in more.
MAX_FINE, MAX_COARSE = 0.07, 0.012
# Compression, blur and noise spoil the coarse band too, but by less than this share of what they
# do to the fine one. A new pose changes both alike.
COARSE_DAMAGE = 0.25
# A mirrored copy is aligned less well, but no new frame resembles one.
MIRRORED_SLACK = 0.015
# A new frame differs from an enrolled one in the directions in which those differ from each other,
# and a copy in any. So a difference counts this many times in the first few of them.
POSE_DIRECTIONS, POSE_WEIGHT = 6, 4
# A person can repeat most poses almost exactly, and one view of a copy can be aligned badly.
MIN_NEW_VIEWS = 2
# Bounds the work of a session's last call.
MAX_VIEWS = 5


def were_seen(views: Sequence[View], earlier: bytes) -> bool:
    """`earlier` has the fingerprints of earlier sessions."""
    if not earlier:
        return False
    novelties = [_novelty(earlier, from_file(view.jpeg)) for view in spread(views)]
    return sum(novelty > 0 for novelty in novelties) < MIN_NEW_VIEWS


def _novelty(earlier: bytes, chip: Pixels) -> float:
    """Positive if the chip differs from each earlier one by more than damage explains."""
    fine, coarse, is_mirrored = fingerprints.difference(earlier, chip)
    excess = min(fine - MAX_FINE, coarse - MAX_COARSE - COARSE_DAMAGE * fine)
    return excess - MIRRORED_SLACK * is_mirrored


def distance(vectors: Vectors, enrolled: Vectors) -> float:
    """The median vector's distance from the nearest enrolled one, with more weight on the pose."""
    new, known = unit(vectors), unit(enrolled)
    differences = new - known[(new @ known.T).argmax(axis=1)]
    # Arbitrary directions make up for missing ones, so the scale is the same with few samples.
    axes = np.linalg.svd(known - known.mean(axis=0), full_matrices=len(known) <= POSE_DIRECTIONS).Vh
    in_pose = POSE_WEIGHT * differences @ axes[:POSE_DIRECTIONS].T
    return float(np.median(np.linalg.norm(np.hstack([differences, in_pose]), axis=1)))


def spread(views: Sequence[View], count: int = MAX_VIEWS) -> list[View]:
    """At most so many, evenly from right to left."""
    by_yaw = sorted(views, key=lambda view: view.pose.yaw)
    places = np.linspace(0, len(views) - 1, min(len(views), count))
    return [by_yaw[round(place)] for place in places]

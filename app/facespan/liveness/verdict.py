"""The verdict on a set. `live` and `spoof` each need evidence, and without any it is `unsure`."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass

import numpy as np

from facespan.detection.faces import Face
from facespan.detection.geometry import Transform
from facespan.liveness import appearance, motion
from facespan.schemas.liveness import Liveness

# A camera may repeat a frame, so it takes this many to show that a face is a picture.
MIN_FRAMES = 3
# Bounds the work, since each pair of frames is compared.
MAX_FRAMES = 8
# The shares of those pairs that show a picture, and that make it worth waiting for more frames.
PICTURE_SHARE, DOUBTFUL_SHARE = 1 / 2, 1 / 3
# In pixels of a chip. Sensor noise moves a picture less than this, and a seated person sways more.
STILL_MOVEMENT = 0.12
# A head that has moved by FULL_MOVEMENT or more deforms by more than FLAT_DEFORMATION. One that has
# moved less deforms less, in proportion.
FULL_MOVEMENT, FLAT_DEFORMATION = 10, 0.18
# However calm a live face is, two of MAX_FRAMES frames differ by more than this.
LEAST_DEFORMATION = 0.09


@dataclass(frozen=True)
class Judgement:
    liveness: Liveness
    needs_more_frames: bool = False
    """The verdict is `unsure`, and the next frames may well show a picture."""


def judge(
    faces: Sequence[Face],
    log_odds: Sequence[float],
    origins: Mapping[Face, Transform] | None = None,
) -> Judgement:
    """From the frames of one appearance, and the network's log-odds for each.

    `origins` map photos into the camera's frame, unless they are whole frames. Motion can only
    lower the verdict, since a video on a screen moves as a live face does.
    """
    if not faces:
        return Judgement(Liveness(verdict="unsure", score=None))
    verdict, score = appearance.verdict(faces, log_odds), float(np.median(log_odds))
    still, flat = (0, 0) if verdict == "spoof" else _shares(faces, origins or {})
    is_enough = len(faces) >= MIN_FRAMES
    if max(still, flat) >= PICTURE_SHARE:
        # A camera that shakes makes a calm face seem flat, so the network may contest that.
        is_contested = still < PICTURE_SHARE and score >= appearance.SURELY_LIVE
        verdict = "spoof" if is_enough and not is_contested else "unsure"
    is_doubtful = not is_enough or flat >= DOUBTFUL_SHARE
    return Judgement(Liveness(verdict=verdict, score=score), verdict == "unsure" and is_doubtful)


def _shares(faces: Sequence[Face], origins: Mapping[Face, Transform]) -> tuple[float, float]:
    """Of the pairs of frames: those in which the face is still, and those in which it is flat."""
    chosen = np.linspace(0, len(faces) - 1, min(len(faces), MAX_FRAMES)).round().astype(int)
    if not (changes := motion.changes([faces[index] for index in chosen], origins)):
        return 0, 0
    movements, travels, deformations = np.transpose([astuple(each) for each in changes])
    is_still = (movements < STILL_MOVEMENT) | (travels < STILL_MOVEMENT)
    # A crop jitters about its face, so only the travel in the camera's frame counts here.
    is_flat = deformations < FLAT_DEFORMATION * (travels / FULL_MOVEMENT).clip(max=1)
    is_flat |= len(faces) >= MAX_FRAMES and deformations.max() < LEAST_DEFORMATION
    return float(is_still.mean()), float(is_flat.mean())

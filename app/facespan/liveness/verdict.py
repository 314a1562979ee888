"""The verdict on a set. `live` and `spoof` each need evidence, and without any it is `unsure`."""

from collections.abc import Mapping, Sequence

import numpy as np

from facespan.detection.faces import Face
from facespan.detection.geometry import Transform
from facespan.liveness import appearance, motion
from facespan.schemas.liveness import Liveness, Verdict

# A camera may repeat a frame, so it takes this many to show that a face is a picture.
MIN_FRAMES = 3
# Bounds the work, since each pair of frames is compared.
MAX_FRAMES = 8
# In pixels of a chip. Sensor noise moves a picture less than this, and a seated person sways more.
STILL_MOVEMENT = 0.12
# A head that has moved by FULL_MOVEMENT or more deforms by more than FLAT_DEFORMATION. One that has
# moved less deforms less, in proportion.
FULL_MOVEMENT, FLAT_DEFORMATION = 10, 0.18


def judge(
    faces: Sequence[Face],
    log_odds: Sequence[float],
    origins: Mapping[Face, Transform] | None = None,
) -> Liveness:
    """From the frames of one appearance, and the network's log-odds for each.

    `origins` map photos into the camera's frame that they were cut from. They can only lower the
    verdict, and so can motion in general: a video on a screen moves as a live face does.
    """
    if not faces:
        return Liveness(verdict="unsure", score=None)
    score = float(np.median(log_odds))
    verdict = appearance.verdict(faces, log_odds)
    if verdict != "spoof":
        chosen = np.linspace(0, len(faces) - 1, min(len(faces), MAX_FRAMES)).round().astype(int)
        changes = motion.changes([faces[index] for index in chosen], origins or {})
        verdict = _lowered(verdict, changes, score, len(faces))
    return Liveness(verdict=verdict, score=score)


def _lowered(
    verdict: Verdict, changes: Sequence[motion.Change], score: float, frames: int
) -> Verdict:
    if not changes:
        return verdict
    movements = np.array([(each.movement, each.travel) for each in changes]).T
    deformations = np.array([each.deformation for each in changes])
    is_still = _in_most_pairs(movements < STILL_MOVEMENT)
    is_flat = _in_most_pairs(
        deformations < FLAT_DEFORMATION * (movements / FULL_MOVEMENT).clip(max=1)
    )
    if not (is_still or is_flat):
        return verdict
    # A camera that shakes makes a calm face seem flat, so the network may contest that.
    is_proven = is_still or score < appearance.SURELY_LIVE
    return "spoof" if is_proven and frames >= MIN_FRAMES else "unsure"


def _in_most_pairs(holds: motion.Mask) -> bool:
    """By either measure of movement, each of which is a row."""
    return bool((holds.mean(axis=1) >= 0.5).any())

"""The detector's second stage: it runs again on an upright crop of each proposed face.

This rejects false proposals, finds the face's rotation, and gives landmarks that do not depend on
the face's size or tilt in the picture.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from facespan.detection import geometry
from facespan.detection.boxes import FaceBox
from facespan.detection.yunet import MIN_PROPOSAL_SCORE, SCORE_POWER, YuNet
from facespan.media.exposure import brighten, middle
from facespan.media.picture import Picture

CROP_SIDE = 128
# The face's size in a plain and in a mirrored crop. The detector's errors depend on size and
# direction, so those of the two crops partly cancel.
PLAIN_SIZE, MIRRORED_SIZE = 104, 84

# Thresholds for the geometric mean of the two stages' scores. A face that fills the picture lacks
# the head's outline and scores low. Most pictures are upright, so a rotated face needs more.
MIN_SCORE, MIN_FRAME_FILLING_SCORE, MIN_ROTATED_SCORE = 0.72, 0.6, 0.8
FRAME_FILLING = 0.75
# The detector also fires on a face that is upside down, with upright landmarks, and scores it up
# to 0.90. Below this score the other rotations are tried.
UPRIGHT_SCORE = 0.915
# Rotations are compared by how far their score is below the highest that faces get. That distance
# is multiplied by the penalty unless the face is upright in the picture.
TOP_SCORE, ROTATION_PENALTY = 0.95, 1.5

# Refinement is repeated while it changes the face's tilt by more than this many radians.
TILT_TOLERANCE = 0.12
MAX_REFINEMENTS = 4


def confirm(
    detector: YuNet, picture: Picture, proposal: FaceBox, others: Sequence[FaceBox]
) -> FaceBox | None:
    """The face at a proposed place, with its true rotation, or None if there is no face.

    If the rotation of one of the picture's `others` is certain, only that rotation is tried.
    """
    certain = [face for face in others if face.score >= UPRIGHT_SCORE]
    turns = [certain[0].quarter_turns - proposal.quarter_turns] if certain else range(4)
    candidates: list[FaceBox] = []
    for quarter_turns in turns:
        rotated = replace(proposal, roll=proposal.roll + quarter_turns * math.pi / 2)
        if face := redetect(detector, picture, rotated):
            candidates.append(face)
            if face.score >= UPRIGHT_SCORE:
                break
    best = _best_rotation(detector, picture, candidates) if candidates else None
    if best and passes(picture, proposal, best):
        return best
    if best and best.quarter_turns != proposal.quarter_turns:
        return None  # The search at that rotation will propose it again.
    # A face that is turned or lit from one side may score higher when it is mirrored.
    mirrored = redetect(detector, picture, proposal, mirrored=True)
    return mirrored if mirrored and passes(picture, proposal, mirrored) else None


def refine(detector: YuNet, picture: Picture, face: FaceBox) -> FaceBox:
    """The same face, with its landmarks averaged over two crops in which it is level."""
    estimates = [face]
    for attempt in range(MAX_REFINEMENTS):
        previous = estimates[-1]
        if estimate := redetect(detector, picture, previous, mirrored=attempt % 2 == 0):
            estimates.append(estimate)
        if estimates[-1].tilt_from(previous.roll) < TILT_TOLERANCE:
            break
    estimates = estimates[-2:]
    weights = [each.score**SCORE_POWER for each in estimates]
    landmarks = np.average([each.landmarks for each in estimates], axis=0, weights=weights)
    return replace(face, landmarks=landmarks)


def passes(picture: Picture, proposal: FaceBox, face: FaceBox, slack: float = 0) -> bool:
    """Whether the two stages' scores together are high enough for a face."""
    if face.quarter_turns:
        threshold = MIN_ROTATED_SCORE
    elif face.size > FRAME_FILLING * max(picture.size):
        threshold = MIN_FRAME_FILLING_SCORE
    else:
        threshold = MIN_SCORE
    return math.sqrt(proposal.score * face.score) >= threshold - slack


def redetect(
    detector: YuNet, picture: Picture, face: FaceBox, *, mirrored: bool = False
) -> FaceBox | None:
    """The best detection at the same place in an upright crop around `face`."""
    found = detect_around(
        detector, picture, face, MIRRORED_SIZE if mirrored else PLAIN_SIZE, mirrored=mirrored
    )
    return next(filter(face.overlaps, found), None)


def detect_around(
    detector: YuNet, picture: Picture, face: FaceBox, size: float, *, mirrored: bool = False
) -> list[FaceBox]:
    """All detections, best first, in an upright crop in which `face` is `size` pixels large."""
    factor = cmath.rect(size / face.size, -face.roll)
    to_crop = geometry.similarity(factor, face.centre, np.full(2, (CROP_SIDE - 1) / 2))
    pixels = geometry.warp(picture.pixels, picture.scale, to_crop, CROP_SIDE)
    pixels = brighten(pixels, middle(pixels))
    if mirrored:
        found = [each.mirrored(CROP_SIDE) for each in detector.detect(pixels[:, ::-1])]
    else:
        found = detector.detect(pixels)
    to_picture = geometry.invert(to_crop)
    return [each.transformed(to_picture) for each in found]


def _best_rotation(detector: YuNet, picture: Picture, candidates: list[FaceBox]) -> FaceBox:
    """The best of one face's rotations. If several are plausible, mirrored crops decide."""
    plausible = [face for face in candidates if face.score >= MIN_FRAME_FILLING_SCORE]
    if len(plausible) < 2 or candidates[-1].score >= UPRIGHT_SCORE:
        return min(candidates, key=lambda face: _rotation_cost(face, face.score))

    def cost_with_mirror(face: FaceBox) -> float:
        mirrored = redetect(detector, picture, face, mirrored=True)
        second_score = mirrored.score if mirrored else MIN_PROPOSAL_SCORE
        return _rotation_cost(face, (face.score + second_score) / 2)

    return min(plausible, key=cost_with_mirror)


def _rotation_cost(face: FaceBox, score: float) -> float:
    return (TOP_SCORE - score) * (ROTATION_PENALTY if face.quarter_turns else 1)

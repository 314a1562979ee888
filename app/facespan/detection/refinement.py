"""Second looks at a proposed face, each at a fixed size and upright.

They reject false proposals, settle which way is up, and give landmarks that do not depend on how
large the face was or how it lay.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from facespan.detection import geometry
from facespan.detection.detection import Detection
from facespan.detection.yunet import LEAST_SCORE, SCORE_POWER, YuNet
from facespan.media.exposure import brighten, middle
from facespan.media.picture import Picture

SIDE = 128
# The face's size in a look and in a mirrored look. The detector's errors differ with size and
# side, so they partly cancel.
PLAIN_SIZE, MIRRORED_SIZE = 104, 84

# The least geometric mean of a proposal's score and its look's. A picture that is all face lacks
# the head's outline and scores low. Most pictures are upright, so another way up has to convince.
MIN_SCORE, MIN_FRAME_FILLING_SCORE, MIN_TURNED_SCORE = 0.72, 0.6, 0.8
FRAME_FILLING = 0.75
# The detector also fires on a face that is upside down, with upright landmarks, and scores it up
# to 0.90. Below this score the other ways up are tried.
SURELY_UPRIGHT = 0.915
# Another way up wins if it falls short of the best score that faces get by this many times less.
TOP_SCORE, TURN_HANDICAP = 0.95, 1.5

# A look that finds the face tilted by more than this, in radians, is followed by another.
LEVEL = 0.12
MAX_REFINING_LOOKS = 4


def confirm(
    detector: YuNet, picture: Picture, near: Detection, others: Sequence[Detection]
) -> Detection | None:
    """The face at a proposed place, the right way up, or None if there is none.

    Any of the picture's `others` that is sure of its way up settles it for this one too.
    """
    sure = [face.quarters - near.quarters for face in others if face.score >= SURELY_UPRIGHT]
    looks = []
    for quarters in sure[:1] or range(4):
        turned = replace(near, roll=near.roll + quarters * math.pi / 2)
        if look := _look(detector, picture, turned):
            looks.append(look)
            if look.score >= SURELY_UPRIGHT:
                break
    best = _right_way_up(detector, picture, looks) if looks else None
    if best and _convinces(picture, near, best):
        return best
    if best and best.quarters != near.quarters:
        return None  # The view that is turned its way will tell.
    # The detector is less sure of a face that is turned or lit from one side than from the other.
    second = _look(detector, picture, near, mirrored=True)
    return second if second and _convinces(picture, near, second) else None


def refine(detector: YuNet, picture: Picture, face: Detection) -> Detection:
    """The same face, with its landmarks averaged over looks in which it stands level."""
    looks = [face]
    for attempt in range(MAX_REFINING_LOOKS):
        previous = looks[-1]
        if look := _look(detector, picture, previous, mirrored=attempt % 2 == 0):
            looks.append(look)
        if looks[-1].tilt_from(previous.roll) < LEVEL:
            break
    looks = looks[-2:]
    weights = [look.score**SCORE_POWER for look in looks]
    landmarks = np.average([look.landmarks for look in looks], axis=0, weights=weights)
    return replace(face, landmarks=landmarks)


def _right_way_up(detector: YuNet, picture: Picture, looks: list[Detection]) -> Detection:
    """The best of the looks at one place. A close call is settled by a mirrored look at each."""
    rivals = [look for look in looks if look.score >= MIN_FRAME_FILLING_SCORE]
    if len(rivals) < 2 or looks[-1].score >= SURELY_UPRIGHT:
        return min(looks, key=lambda look: _shortfall(look, look.score))

    def on_second_thought(look: Detection) -> float:
        second = _look(detector, picture, look, mirrored=True)
        return _shortfall(look, (look.score + (second.score if second else LEAST_SCORE)) / 2)

    return min(rivals, key=on_second_thought)


def _shortfall(look: Detection, score: float) -> float:
    return (TOP_SCORE - score) * (TURN_HANDICAP if look.quarters else 1)


def _convinces(picture: Picture, near: Detection, look: Detection) -> bool:
    if look.quarters:
        needed = MIN_TURNED_SCORE
    elif look.size > FRAME_FILLING * max(picture.size):
        needed = MIN_FRAME_FILLING_SCORE
    else:
        needed = MIN_SCORE
    return math.sqrt(near.score * look.score) >= needed


def _look(
    detector: YuNet, picture: Picture, near: Detection, *, mirrored: bool = False
) -> Detection | None:
    factor = cmath.rect((MIRRORED_SIZE if mirrored else PLAIN_SIZE) / near.size, -near.roll)
    view = geometry.similarity(factor, near.centre, np.full(2, (SIDE - 1) / 2))
    pixels = geometry.warp(picture.pixels, picture.scale, view, SIDE)
    pixels = brighten(pixels, middle(pixels))
    if mirrored:
        seen = [found.mirrored(SIDE) for found in detector.detect(pixels[:, ::-1])]
    else:
        seen = detector.detect(pixels)
    back = geometry.invert(view)
    same_place = filter(near.covers, (found.moved(back) for found in seen))
    return max(same_place, key=lambda found: found.score, default=None)

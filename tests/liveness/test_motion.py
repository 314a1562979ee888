"""On a random texture that is warped by known amounts."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from facespan.detection.boxes import FaceBox
from facespan.detection.faces import cut_out
from facespan.liveness.motion import changes
from facespan.liveness.verdict import judge
from facespan.media.picture import Picture
from facespan.models.chip import TEMPLATE

SIDE, CORNER = 300, 94
LANDMARKS = TEMPLATE + CORNER  # So that a pixel of the chip is a pixel of the photo.
ROWS, COLUMNS = np.mgrid[:SIDE, :SIDE].astype(np.float32)
NOISE = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(SIDE, SIDE, 3)), (0, 0), 2)
TEXTURE = (120 + 25 * NOISE / NOISE.std()).clip(1, 255).astype(np.float32)


def view(shift=0.0, *, nose=0.0, bend=0.0, gain=1.0, landmark_error=0.0):
    """The texture moved to the right, its nose by `nose` more, and bent about its middle."""
    x, y = COLUMNS - shift - LANDMARKS[2, 0], ROWS - LANDMARKS[2, 1]
    moved = shift + nose * np.exp(-(x**2 + y**2) / 200) + bend * (x / 35) ** 2
    pixels = cv2.remap(TEXTURE, np.float32(COLUMNS - moved), ROWS, cv2.INTER_CUBIC) * gain
    landmarks = LANDMARKS + np.array([shift + landmark_error, landmark_error])
    box = FaceBox(landmarks.mean(axis=0), 70, 90, 0, landmarks, 1)
    return cut_out(Picture.of(pixels.clip(1, 255).astype(np.uint8)), box)


@pytest.mark.parametrize("shift", [0, 0.4, 25])
def test_movement_is_measured_on_the_pixels_whatever_the_landmarks_say(shift):
    (change,) = changes([view(), view(shift, landmark_error=1.5)], {})
    assert change.movement == change.travel == pytest.approx(shift, abs=0.05)


def test_bending_and_exposure_are_no_deformation_but_parallax_is():
    (bent,) = changes([view(), view(12, bend=2, gain=0.5)], {})
    (turned,) = changes([view(), view(12, nose=3)], {})
    assert bent.deformation < 0.05
    assert 0.2 < turned.deformation < 2


def test_what_lies_beyond_the_pictures_edge_is_not_compared():
    def cut(face, column):
        return replace(face, chip=face.chip * (np.arange(112) < column)[:, None].astype(np.uint8))

    (change,) = changes([view(), cut(view(12), 72)], {})
    assert change.deformation < 0.08
    assert changes([view(), cut(view(12), 40)], {}) == changes([view(), cut(view(), 0)], {}) == []


@pytest.mark.parametrize(
    ("step", "nose", "frames", "score", "verdict"),
    [
        (12, 3, 3, 5, "live"),
        (0.5, 0.5, 3, 5, "live"),  # A calm face gives no evidence against itself.
        (0.5, 0.5, 8, 5, "live"),
        (0.15, 0.15, 8, 5, "spoof"),  # But none stays this rigid for long.
        (12, 0, 3, 5, "spoof"),
        (12, 0, 3, 9, "unsure"),
        (0, 0, 3, 9, "spoof"),
        (0, 0, 2, 9, "unsure"),
        (12, 3, 3, -2, "unsure"),  # A video on a screen deforms too.
    ],
)
def test_motion_can_only_lower_the_verdict(step, nose, frames, score, verdict):
    faces = [view(step * index, nose=nose * index) for index in range(frames)]
    assert judge(faces, [score] * frames).liveness.verdict == verdict


def test_a_crop_moves_as_its_origin_says():
    def moved(faces, step):
        return {face: np.array([[1, 0, step * i], [0, 1, 0]]) for i, face in enumerate(faces)}

    following = [view(0.5 * index, nose=0.5 * index) for index in range(3)]
    assert judge(following, [5] * 3).liveness.verdict == "live"
    assert judge(following, [5] * 3, moved(following, 20)).liveness.verdict == "spoof"
    jittering = [view(12 * index, nose=0.5 * index) for index in range(3)]
    assert judge(jittering, [5] * 3, moved(jittering, -11.5)).liveness.verdict == "live"
    assert judge(jittering, [5] * 3, moved(jittering, np.nan)).liveness.verdict == "live"


def test_an_unsure_set_wants_more_frames_while_they_may_show_a_picture():
    turning = [view(12 * index, nose=3 * index) for index in range(3)]
    assert not judge(turning, [-2] * 3).needs_more_frames
    assert judge(turning[:2], [-2] * 2).needs_more_frames
    doubtful = judge([*turning[:2], view(24)], [-2] * 3)
    assert (doubtful.liveness.verdict, doubtful.needs_more_frames) == ("unsure", True)

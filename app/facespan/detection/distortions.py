"""Two distortions that recorders apply without saying so, which the face itself gives away."""

import math
from dataclasses import replace

import cv2
import numpy as np

from facespan.detection import scores
from facespan.detection.boxes import FaceBox
from facespan.detection.detector import Detector
from facespan.media.picture import Picture, Size

# Recorders save space by storing every second column or row, with no aspect ratio. A 16:9 frame of
# any size then becomes 8:9. Halves of other frames have ordinary shapes, so they are listed.
HALF_WIDE_SHAPE, SHAPE_TOLERANCE = 8 / 9, 0.02
MIN_FRAME_HEIGHT = 360
HALF_WIDTH_SIZES = {(352, 480), (352, 576), (1024, 1536), (1280, 1944), (1296, 1944)}
HALF_HEIGHT_SIZES = {(width, height) for width in (640, 704, 720, 960) for height in (240, 288)}
# The detector's box has this width over height, whichever way the head is turned. It is about 0.56
# in a frame of half the width, and 0.99 in one of half the height.
FACE_SHAPE = 0.77

# The heights of interlaced television.
INTERLACED_HEIGHTS = {480, 486, 576, 1080, 1088}
# Neighbouring rows differ less than rows two apart do, or equally in pure noise. Where something
# moved between two fields, they differ by more than this many times as much.
COMBING = 1.2


def without_combing(picture: Picture, face: FaceBox) -> Picture:
    """The picture from one field alone, if it is interlaced and the face moved."""
    if picture.size[1] not in INTERLACED_HEIGHTS or picture.scale != 1:
        return picture
    x, y, width, height = face.box(picture.size)
    rows = picture.pixels[y : y + height, x : x + width]
    if height < 3 or not width:
        return picture
    adjacent, alternate = (
        cv2.norm(rows[:-2], rows[k : height - 2 + k], cv2.NORM_L1) for k in (1, 2)
    )
    if adjacent <= COMBING * alternate:
        return picture
    return Picture.of(np.asarray(cv2.resize(picture.pixels[::2], picture.size)))


def unsqueezed(
    detector: Detector, picture: Picture, face: FaceBox
) -> tuple[Picture, FaceBox] | None:
    """The picture at twice its width or height, and the face in it, if that is its true shape."""
    factors = _possible_stretch(picture.size)
    if factors is None or face.quarter_turns:
        return None
    pixels = np.asarray(cv2.resize(picture.pixels, None, fx=factors[0], fy=factors[1]), np.uint8)
    stretched = Picture(
        (picture.size[0] * factors[0], picture.size[1] * factors[1]), lambda _: pixels
    )
    guess = replace(
        face, centre=face.centre * factors, height=face.height * math.sqrt(factors[1]), roll=0
    )
    again = detector.redetect(stretched, guess)
    if again is None or again.score < face.score - scores.TOLERANCE:
        return None
    return (stretched, again) if _shape_error(again) < _shape_error(face) else None


def _possible_stretch(size: Size) -> tuple[int, int] | None:
    half_wide = abs(size[0] / size[1] - HALF_WIDE_SHAPE) < SHAPE_TOLERANCE
    if size in HALF_WIDTH_SIZES or (half_wide and size[1] >= MIN_FRAME_HEIGHT):
        return 2, 1
    return (1, 2) if size in HALF_HEIGHT_SIZES else None


def _shape_error(face: FaceBox) -> float:
    return abs(math.log(face.width / face.height / FACE_SHAPE))

"""What is measured in one frame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from facespan.detection.faces import Face
from facespan.media.picture import Picture, Pixels
from facespan.models.chip import INNER_FACE
from facespan.schemas.challenge import Hint
from facespan.subspace.basis import unit

# The tip of the nose stands about this many eye distances before the eyes and the mouth.
NOSE_DEPTH = 0.5
# A face is too dark if its highlights are below this level. Its mean would depend on the skin.
DARK_LEVEL, HIGHLIGHT_QUANTILE = 60, 0.98
# A face's height: the least in pixels, and the range as a share of the frame's shorter side.
MIN_PIXELS, MIN_SHARE, MAX_SHARE = 60, 1 / 7, 1.0
# The share of a face's box that may lie outside the frame.
MAX_CUT_OFF = 0.2
# A second face of less than this share of the first one's height is far behind it.
BYSTANDER_SHARE = 0.5
SCENE_SIDE = 10


@dataclass(frozen=True, eq=False)
class Frame:
    """A frame with one face that is good enough to judge."""

    face: Face
    vector: NDArray[np.float32]
    quality: float
    looks_printed: bool
    """Whether the liveness network takes this frame for a spoof."""


def fault(picture: Picture, faces: Sequence[Face]) -> Hint | None:
    """Why a frame cannot be judged. `faces` has the most prominent one first."""
    if not faces:
        return "too_dark" if _is_dark(picture.grey_thumbnail((64, 48))) else "no_face"
    face, *others = faces
    height, side = face.box[3], min(picture.size)
    faults: dict[Hint, bool] = {
        "too_dark": _is_dark(face.chip[INNER_FACE]),
        "several_faces": any(f.is_clear and f.box[3] > BYSTANDER_SHARE * height for f in others),
        "too_far": height < max(MIN_PIXELS, MIN_SHARE * side),
        "too_close": height >= MAX_SHARE * side,
        "off_centre": face.cut_off > MAX_CUT_OFF,
    }
    return next((hint for hint, applies in faults.items() if applies), None)


def yaw(face: Face) -> float:
    """Degrees towards the person's own left. Beyond 45 it falls short of the true angle.

    It comes from the nose's place in the coordinates that the eyes and the mouth span, which no
    affine map of a flat picture changes.
    """
    right_eye, left_eye, nose, *corners = face.landmarks
    between_eyes = (right_eye + left_eye) / 2
    axes = np.column_stack([left_eye - right_eye, np.mean(corners, axis=0) - between_eyes])
    sideways, _ = np.linalg.lstsq(axes, nose - between_eyes)[0]
    return math.degrees(math.atan(sideways / NOSE_DEPTH))


def scene(face: Face) -> bytes:
    """The colours of the head and its surroundings, on a coarse grid."""
    size = SCENE_SIDE, SCENE_SIDE
    return cv2.resize(face.context, size, interpolation=cv2.INTER_AREA).tobytes()


def scene_correlation(first: bytes, second: bytes) -> float:
    """A change of exposure leaves it alone."""
    levels = np.frombuffer(first + second, np.uint8).reshape(2, -1)
    return float(np.prod(unit(levels - levels.mean(axis=1, keepdims=True)), axis=0).sum())


def _is_dark(pixels: Pixels) -> bool:
    return bool(np.quantile(pixels, HIGHLIGHT_QUANTILE) < DARK_LEVEL)

"""Whether one frame is good enough to judge."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facespan.detection.faces import Face
from facespan.media.picture import Picture, Pixels
from facespan.models.chip import INNER_FACE
from facespan.schemas.challenge import Hint

# A face is too dark if its highlights are below this level. Its mean would depend on the skin.
MIN_HIGHLIGHT, HIGHLIGHT_QUANTILE = 60, 0.98
# A face's height: the least in pixels, and the range as a share of the frame's shorter side.
MIN_PIXELS, MIN_SHARE, MAX_SHARE = 60, 1 / 7, 1.0
# The share of a face's box that may lie outside the frame.
MAX_CUT_OFF = 0.2
# A second face of less than this share of the first one's height is far behind it.
BYSTANDER_SHARE = 0.5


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


def _is_dark(pixels: Pixels) -> bool:
    return bool(np.quantile(pixels, HIGHLIGHT_QUANTILE) < MIN_HIGHLIGHT)

"""Where a head is and which way it faces, and whether one frame follows from another."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from facespan.detection.boxes import Box
from facespan.detection.faces import Face
from facespan.liveness.motion import DARK_LEVEL
from facespan.subspace.basis import unit

# The tip of the nose stands about this many eye distances before the eyes and the mouth.
NOSE_DEPTH = 0.5
# A turn of 15 degrees, with the landmarks' errors, changes the yaw by less than this.
MAX_YAW_CHANGE = 35
# Between two frames a face moves by less than this share of its height, and grows less than so.
MAX_SHIFT, MAX_ZOOM = 0.8, 1.35
# Scenes are compared in the cells that changed least, since someone may walk past behind the head.
SCENE_SIDE, COMPARED_CELLS, MIN_SCENE_CORRELATION = 10, 80, 0.9


@dataclass(frozen=True)
class Pose:
    yaw: float
    box: Box
    scene: bytes
    """The colours of the head and its surroundings, on a coarse grid."""

    @classmethod
    def of(cls, face: Face) -> Self:
        scene = cv2.resize(face.context, (SCENE_SIDE, SCENE_SIDE), interpolation=cv2.INTER_AREA)
        return cls(yaw(face), face.box, scene.tobytes())

    def resembles(self, other: Self) -> bool:
        """Whether the head faces about the same way in the same scene, wherever in the frame."""
        return (
            abs(self.yaw - other.yaw) <= MAX_YAW_CHANGE
            and _correlation(self.scene, other.scene) >= MIN_SCENE_CORRELATION
        )

    def follows(self, earlier: Self) -> bool:
        height, earlier_height = self.box[3], earlier.box[3]
        return (
            math.dist(self.box[:2], earlier.box[:2]) <= MAX_SHIFT * height
            and 1 / MAX_ZOOM <= height / earlier_height <= MAX_ZOOM
            and self.resembles(earlier)
        )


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


def _correlation(first: bytes, second: bytes) -> float:
    """Of two scenes. A change of exposure leaves it alone."""
    cells = np.frombuffer(first + second, np.uint8).reshape(2, -1, 3).astype(float)
    gains = np.log(cells[1] + DARK_LEVEL) - np.log(cells[0] + DARK_LEVEL)
    changes = np.abs(gains - np.median(gains)).sum(axis=1)
    levels = cells[:, np.argsort(changes)[:COMPARED_CELLS]].reshape(2, -1)
    return float(np.dot(*unit(levels - levels.mean(axis=1, keepdims=True))))

"""A detected face's box and landmarks."""

import math
from dataclasses import dataclass, replace

import numpy as np

from facespan.detection import geometry, scores
from facespan.detection.geometry import Points, Transform
from facespan.media.picture import Size

Box = tuple[int, int, int, int]
"""The x, y, width and height of a part of a picture, in original pixels."""

# A mirror swaps the two eyes, and the two corners of the mouth.
MIRROR_ORDER = [1, 0, 2, 4, 3]
# Two detections are one face when their centres are closer than this share of its size.
SAME_PLACE = 0.4


@dataclass(frozen=True, eq=False)
class FaceBox:
    """A box that is rotated with its face: `roll` is the clockwise tilt, in radians.

    The `landmarks` are the eyes, the nose and the corners of the mouth.
    """

    centre: Points
    width: float
    height: float
    roll: float
    landmarks: Points
    score: float

    @property
    def size(self) -> float:
        """The longer side, which a turn of the head hardly changes."""
        return max(self.width, self.height)

    @property
    def quarter_turns(self) -> int:
        """How many quarter turns anticlockwise bring the face nearest to upright."""
        return round(self.roll / (math.pi / 2)) % 4

    @property
    def weight(self) -> float:
        """How much this detection counts beside others of the same face."""
        return self.score**scores.WEIGHT_POWER

    @property
    def is_clear(self) -> bool:
        return self.score >= scores.CLEAR

    @property
    def has_certain_rotation(self) -> bool:
        return self.score >= scores.CERTAIN_ROTATION

    def box(self, within: Size) -> Box:
        """Along the axes of a picture of this size, and cut at its edges."""
        start, stop = self._corners().clip(0, within).round()
        x, y, width, height = map(int, (*start, *(stop - start)))
        return x, y, width, height

    def cut_off(self, within: Size) -> float:
        """The share of the box that lies outside a picture of this size."""
        start, stop = self._corners().clip(0, within)
        return max(0.0, round(1 - float(np.prod(stop - start) / (self.width * self.height)), 3))

    def transformed(self, transform: Transform) -> "FaceBox":
        zoom = geometry.magnification(transform)
        return FaceBox(
            geometry.apply(transform, self.centre),
            self.width * zoom,
            self.height * zoom,
            self.roll + geometry.rotation(transform),
            geometry.apply(transform, self.landmarks),
            self.score,
        )

    def steadied(self) -> "FaceBox":
        """The same box, with its tilt rounded to a quarter turn if it is mostly noise."""
        is_reliable = self.score >= scores.RELIABLE_TILT
        return self if is_reliable else replace(self, roll=self.quarter_turns * math.pi / 2)

    def mirrored(self, picture_width: int) -> "FaceBox":
        mirror = np.array([[-1.0, 0, picture_width - 1], [0, 1, 0]])
        centre = geometry.apply(mirror, self.centre)
        landmarks = geometry.apply(mirror, self.landmarks[MIRROR_ORDER])
        return FaceBox(centre, self.width, self.height, -self.roll, landmarks, self.score)

    def overlaps(self, other: "FaceBox") -> bool:
        return math.dist(self.centre, other.centre) < SAME_PLACE * max(self.size, other.size)

    def tilt_from(self, roll: float) -> float:
        return abs(math.remainder(self.roll - roll, math.tau))

    def _corners(self) -> Points:
        sides = (self.height, self.width) if self.quarter_turns % 2 else (self.width, self.height)
        return self.centre + np.outer((-0.5, 0.5), sides)


def distinct(found: list[FaceBox]) -> list[FaceBox]:
    """The first detection of each face."""
    if len(found) < 2:
        return found
    centres = np.array([complex(*face.centre) for face in found])
    reaches = SAME_PLACE * np.array([face.size for face in found])
    return [
        face
        for i, face in enumerate(found)
        if (abs(centres[:i] - centres[i]) >= np.maximum(reaches[:i], reaches[i])).all()
    ]

"""Find the faces of a picture and align them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from facespan.detection import geometry, proposals, refinement
from facespan.detection.boxes import FaceBox
from facespan.detection.geometry import Points
from facespan.detection.yunet import YuNet
from facespan.media.picture import Picture, Pixels
from facespan.models.chip import CHIP_SIDE, TEMPLATE
from facespan.models.files import ModelFiles

# Quarter turns to try: upright, then the two ways in which a phone is held.
ALL_ROTATIONS = (0, 1, 3, 2)
# Once a face is this large in a view, any rival half its size has been seen too.
SETTLED_SIZE = 28
# A face with fewer pixels than this is decoded again in more detail, if the file has it.
DETAILED_SIZE = 80
# Smaller faces, in original pixels, give vectors that say little about who they are.
MIN_SIZE = 16
# Bounds the work on a crowd: the proposals that are checked in one view.
MAX_PROPOSALS = 256
# Prominence falls to 1/e at this distance from the centre, in picture widths and heights.
CENTRE_REACH = 0.35
# A face stands out when it is this many times as prominent as the next.
DOMINANCE = 1.8


@dataclass(frozen=True, eq=False)
class Face:
    """An aligned face. `box` (x, y, width, height) and `landmarks` are in original pixels.

    `prominence` grows with size and nearness to the centre; it compares faces of one picture.
    `time` is the second of a video at which the face shows.
    """

    box: tuple[int, int, int, int]
    score: float
    prominence: float
    chip: Pixels
    landmarks: Points
    time: float | None = None


def is_dominant(faces: Sequence[Face]) -> bool:
    """Whether the first of a picture's faces clearly stands out from the others."""
    return len(faces) == 1 or faces[0].prominence >= DOMINANCE * faces[1].prominence


class FaceFinder:
    """Thread-safe."""

    def __init__(self, models: ModelFiles) -> None:
        self._detector = YuNet(models)

    def find(self, picture: Picture, *, everyone: bool = False) -> list[Face]:
        """The main faces, most prominent first. `everyone` adds the small ones behind them."""
        found = self.locate(picture, proposals.sides(picture), ALL_ROTATIONS, everyone=everyone)
        return self.align(picture, found)

    def locate(
        self, picture: Picture, sides: Sequence[int], turns: Sequence[int], *, everyone: bool
    ) -> list[FaceBox]:
        """Search ever larger views, each way up until a face shows which way is right."""
        found: list[FaceBox] = []
        for side in sides:
            new: list[FaceBox] = []
            for quarters in turns:
                largest = _largest(found + new)
                if largest is None or largest.quarter_turns == quarters:
                    # What the right way up shows replaces what was made out sideways.
                    new = _distinct(self._scan(picture, side, quarters, found) + new)
            found = _distinct(found + new)
            largest = _largest(found)
            if largest and not everyone and largest.size * side / max(picture.size) >= SETTLED_SIZE:
                break
        return found

    def align(self, picture: Picture, found: Sequence[FaceBox]) -> list[Face]:
        """Most prominent first."""
        if found:
            picture = picture.with_detail(DETAILED_SIZE / min(face.size for face in found))
        faces = [self._aligned(picture, face) for face in found]
        return sorted(faces, key=lambda face: -face.prominence)

    def _aligned(self, picture: Picture, found: FaceBox) -> Face:
        found = refinement.refine(self._detector, picture, found)
        view = geometry.fit(found.landmarks, TEMPLATE)
        chip = geometry.warp(picture.pixels, picture.scale, view, CHIP_SIDE)
        return Face(
            found.box(picture.size), found.score, prominence(picture, found), chip, found.landmarks
        )

    def _scan(
        self, picture: Picture, side: int, quarters: int, known: list[FaceBox]
    ) -> list[FaceBox]:
        proposed = proposals.propose(self._detector, picture, side, quarters)[:MAX_PROPOSALS]
        faces: list[FaceBox] = []
        for near in _distinct(proposed):
            if not any(map(near.overlaps, known)):
                face = refinement.confirm(self._detector, picture, near, known + faces)
                if face and face.size >= MIN_SIZE:
                    faces.append(face)
        return faces


def prominence(picture: Picture, found: FaceBox) -> float:
    offset = math.hypot(*(found.centre / picture.size - 0.5))
    return found.size / max(picture.size) * math.exp(-((offset / CENTRE_REACH) ** 2))


def _largest(found: list[FaceBox]) -> FaceBox | None:
    return max(found, key=lambda face: face.size, default=None)


def _distinct(found: list[FaceBox]) -> list[FaceBox]:
    """The first detection of each face."""
    return [face for index, face in enumerate(found) if not any(map(face.overlaps, found[:index]))]

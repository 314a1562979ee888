"""Find the faces of a picture and align them.

A small view of the whole picture proposes places. Each is then confirmed in a close-up of fixed
size, so that the landmarks do not depend on how large the face was or which way up it lay.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from facespan.vision import geometry
from facespan.vision.exposure import brighten, middle
from facespan.vision.geometry import Points
from facespan.vision.models import ModelFiles
from facespan.vision.picture import Picture, Pixels
from facespan.vision.yunet import Detection, YuNet

CHIP_SIDE = 112
# Where SFace expects the five landmarks in a chip (the ArcFace template).
TEMPLATE = np.array(
    [
        [38.2946, 51.6963],
        [73.5318, 51.5014],
        [56.0252, 71.7366],
        [41.5493, 92.3655],
        [70.7299, 92.2041],
    ]
)
VIEW_SIDES = (128, 320, 640)
CLOSE_UP_SIDE = 128
CLOSE_UP_FACE = 80
ACCEPTED = 0.7
DOMINANCE = 2.0


@dataclass(frozen=True, eq=False)
class Face:
    box: tuple[int, int, int, int]
    score: float
    prominence: float
    chip: Pixels
    landmarks: Points
    time: float | None = None


def is_dominant(faces: Sequence[Face]) -> bool:
    """Whether the first face clearly stands out from the others."""
    return len(faces) == 1 or faces[0].prominence >= DOMINANCE * faces[1].prominence


class FaceFinder:
    def __init__(self, models: ModelFiles) -> None:
        self._detector = YuNet(models)

    def find(self, picture: Picture, *, everyone: bool = False) -> list[Face]:
        for turn, side in self._views():
            found = [self._close_up(picture, d, turn) for d in self._propose(picture, side, turn)]
            faces = [self._face(picture, d) for d in found if d and d.score >= ACCEPTED]
            if faces:
                return sorted(faces, key=lambda face: -face.prominence)
        return []

    def _views(self) -> Iterator[tuple[complex, int]]:
        for side in VIEW_SIDES:
            for turn in (1, 1j, -1j, -1):
                yield turn, side

    def _propose(self, picture: Picture, side: int, turn: complex) -> list[Detection]:
        factor = turn * 0.9 * side / max(picture.size)
        view = geometry.similarity(factor, np.array(picture.size) / 2, np.full(2, side / 2))
        pixels = geometry.warp(picture.pixels, picture.scale, view, side)
        back = geometry.invert(view)
        return [d.moved(back) for d in self._detector.detect(brighten(pixels, middle(pixels)))]

    def _close_up(self, picture: Picture, near: Detection, turn: complex) -> Detection | None:
        factor = cmath.rect(CLOSE_UP_FACE / near.size, cmath.phase(turn))
        view = geometry.similarity(factor, near.centre, np.full(2, CLOSE_UP_SIDE / 2))
        pixels = geometry.warp(picture.pixels, picture.scale, view, CLOSE_UP_SIDE)
        back = geometry.invert(view)
        found = (d.moved(back) for d in self._detector.detect(brighten(pixels, middle(pixels))))
        return max(filter(near.covers, found), key=lambda d: d.score, default=None)

    def _face(self, picture: Picture, found: Detection) -> Face:
        view = geometry.fit(found.landmarks, TEMPLATE)
        picture = picture.with_detail(geometry.magnification(view))
        chip = geometry.warp(picture.pixels, picture.scale, view, CHIP_SIDE)
        start = np.clip(found.corners.min(axis=0), 0, picture.size).round()
        stop = np.clip(found.corners.max(axis=0), 0, picture.size).round()
        x, y, width, height = (int(value) for value in (*start, *(stop - start)))
        offset = math.hypot(*(found.centre / picture.size - 0.5))
        prominence = found.size / max(picture.size) * math.exp(-((offset / 0.35) ** 2))
        return Face((x, y, width, height), found.score, prominence, chip, found.landmarks)

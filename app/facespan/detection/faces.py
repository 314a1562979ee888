"""Find the faces of a picture and align them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from facespan import workers
from facespan.detection import distortions, geometry, proposals
from facespan.detection.boxes import Box, FaceBox, distinct
from facespan.detection.detector import ALL_ROTATIONS, Detector
from facespan.detection.geometry import Points
from facespan.media.picture import Picture, Pixels, Size, resize, scaled
from facespan.models.chip import CHIP_SIDE, TEMPLATE
from facespan.models.files import ModelFiles

# Once a face has this many pixels at a level, any face half its size has been found too.
SUFFICIENT_SIZE = 28
# A face with fewer pixels than this is decoded again in more detail, if the file has it.
DETAILED_SIZE = 80
# A face's context is its box enlarged this many times, at the size that the liveness model takes.
CONTEXT_SCALE, CONTEXT_SIDE = 2.7, 80
# The memory that a face takes: its chip and its context.
FACE_BYTES = 3 * (CHIP_SIDE**2 + CONTEXT_SIDE**2)
# Prominence falls to 1/e at this distance from the centre, in picture widths and heights.
CENTRE_REACH = 0.35
# A face is dominant when it is this many times as prominent as the next.
DOMINANCE = 1.8


@dataclass(frozen=True)
class TrackSpan:
    """A track's number, and the seconds at which its face was first and last seen."""

    id: int
    start: float
    end: float


@dataclass(frozen=True, eq=False)
class Face:
    """`box` (x, y, width, height) and `landmarks` are in the picture's original pixels."""

    box: Box
    score: float
    """The detector's confidence, in 0..1. It orders faces, and its scale is the detector's own."""
    is_clear: bool
    """Whether it is surely a face, and not the back of a head or a hand."""
    prominence: float
    """Grows with size and with nearness to the centre. It compares faces of one picture."""
    chip: Pixels
    landmarks: Points
    context: Pixels
    """The face and its surroundings, by quarter turns upright. Liveness is judged from it."""
    context_scale: float
    """How many times the box `context` spans: below CONTEXT_SCALE if the picture has no room."""
    cut_off: float = 0
    """The share of the face's box that lies outside the picture."""
    time: float | None = None
    """The second of a video at which the face shows."""
    track: TrackSpan | None = None
    crop: Pixels | None = None
    """The region of `context` with its own proportions and more detail, if that was asked for."""
    crop_box: FaceBox | None = None
    """Where this face is in `crop`, which may show a neighbour too."""


def is_dominant(faces: Sequence[Face]) -> bool:
    """Whether the first of a picture's faces clearly stands out from the others."""
    return len(faces) == 1 or faces[0].prominence >= DOMINANCE * faces[1].prominence


class FaceFinder:
    """Thread-safe."""

    def __init__(self, models: ModelFiles) -> None:
        self.detector = Detector(models)

    def find(self, picture: Picture, min_side: float = 0) -> list[Face]:
        """The main faces, most prominent first.

        With `min_side`, also the smaller faces that show when the picture is reduced to that size.
        """
        found: list[FaceBox] = []
        scales = proposals.pyramid(picture.size)
        # With `min_side` the second level is sure to be searched, so an idle core can begin on it.
        second = None
        if min_side > proposals.SIDES[0] and len(scales) > 1:
            second = workers.start(partial(self.detector.propose, picture, scales[1], 0, None))
        for level, scale in enumerate(scales):
            rotations: Sequence[int] = ALL_ROTATIONS
            if level >= len(proposals.SIDES):  # These are too large to search four times.
                picture, rotations = picture.with_detail(1), ALL_ROTATIONS[: 4 if found else 1]
            upright = second if level == 1 else None
            new = self.detector.search(picture, scale, rotations, found, upright=upright)
            found = distinct(found + new)
            is_enough = any(face.size * scale >= SUFFICIENT_SIZE for face in found)
            if is_enough and round(scale * max(picture.size)) >= min_side:
                break
        if found:
            picture = picture.with_detail(DETAILED_SIZE / min(face.size for face in found))
        faces = [self.align(picture, face) for face in found]
        return sorted(faces, key=lambda face: -face.prominence)

    def align(self, picture: Picture, found: FaceBox, crop_side: int | None = None) -> Face:
        picture = distortions.without_combing(picture, found)
        corrected = distortions.unsqueezed(self.detector, picture, found)
        source, box = corrected or (picture, found)
        face = cut_out(source, self.detector.refine(source, box), crop_side)
        if not corrected:
            return face
        x, y, width, height = face.box
        across, down = source.size[0] // picture.size[0], source.size[1] // picture.size[1]
        return replace(
            face,
            box=(x // across, y // down, width // across, height // down),
            prominence=prominence(picture, found),
            landmarks=face.landmarks / (across, down),
        )


def cut_out(picture: Picture, found: FaceBox, crop_side: int | None = None) -> Face:
    """The face at these landmarks. With `crop_side` it gets a `crop` of at most that long side."""
    box = found.box(picture.size)
    context_scale = float(min(CONTEXT_SCALE, *(picture.size / np.maximum(box[2:], 1))))
    start, stop = _context_corners(box, context_scale, picture.size) * picture.scale
    (left, top), (right, bottom) = start.astype(int), np.ceil(stop).astype(int)
    surroundings = picture.pixels[top:bottom, left:right]
    crop = crop_box = None
    if crop_side:
        scale = min(1, crop_side / max(surroundings.shape[:2]))
        crop = resize(surroundings, scaled((surroundings.shape[1], len(surroundings)), scale))
        corner = np.array([left, top]) / picture.scale
        crop_box = found.transformed(
            geometry.similarity(picture.scale * scale, corner, np.zeros(2))
        )
    return Face(
        box=box,
        score=found.score,
        is_clear=found.is_clear,
        prominence=prominence(picture, found),
        chip=chip(picture, found),
        landmarks=found.landmarks,
        # The liveness model was trained on this plain resize, with its aliasing.
        context=np.asarray(cv2.resize(_upright(surroundings, found), (CONTEXT_SIDE, CONTEXT_SIDE))),
        context_scale=context_scale,
        cut_off=found.cut_off(picture.size),
        crop=crop,
        crop_box=crop_box,
    )


def chip(picture: Picture, found: FaceBox) -> Pixels:
    to_chip = geometry.fit(found.landmarks, TEMPLATE)
    return geometry.warp(picture.pixels, picture.scale, to_chip, CHIP_SIDE)


def prominence(picture: Picture, found: FaceBox) -> float:
    offset = math.hypot(*(found.centre / picture.size - 0.5))
    return found.size / max(picture.size) * math.exp(-((offset / CENTRE_REACH) ** 2))


def _upright(pixels: Pixels, found: FaceBox) -> Pixels:
    """The landmarks give the turn, since a box that a caller located has no `roll`."""
    roll = geometry.rotation(geometry.fit(TEMPLATE, found.landmarks))
    return np.rot90(pixels, replace(found, roll=roll).quarter_turns)


def _context_corners(box: Box, scale: float, size: Size) -> Points:
    """The box, enlarged and then moved to lie inside a picture of this size."""
    corner, sides = np.array(box[:2]), np.maximum(box[2:], 1)
    enlarged = sides * scale
    start = np.clip(corner + (sides - enlarged) / 2, 0, (size - enlarged).clip(0))
    return np.array([start, start + enlarged])
